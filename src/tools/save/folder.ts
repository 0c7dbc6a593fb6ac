// The folder of a copy. A file in it is ours only while it has the text that our journal says we wrote.

import { Database, type SQLiteError } from "bun:sqlite";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { ScoutError } from "../../base/errors.ts";
import { NAME } from "../../base/product.ts";

const OWN_FOLDER = `.${NAME}`;
const JOURNAL = "files.ndjson";
const DRAFT = "draft";
const LOCK = "lock";
const HELD_CODES = process.platform === "win32" ? ["EBUSY", "EPERM", "EACCES"] : ["EBUSY"];
const PAUSES_MS = [10, 40, 150, 300, 500, 1000, 3000];

/** The journal may have been edited, so a path in it must be one that stays in the folder. */
const savedFile = z.object({
  path: z.string().regex(/^[^./\\:\0][^/\\:\0]*(?:\/[^./\\:\0][^/\\:\0]*)*$/),
  digest: z.string(),
  /** When the page was last saved: whether the site had a sitemap, whether that listed it, and its `likenessOf`. */
  page: z
    .object({
      url: z.string(),
      title: z.string(),
      hadSitemap: z.boolean().optional(),
      isListed: z.boolean().optional(),
      likeness: z.number().optional(),
    })
    .optional(),
});

export type SavedFile = z.infer<typeof savedFile>;

function refusal(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message);
}

/** Gives the system's errors a cause and a remedy. */
export function asFolderError(error: unknown, root: string): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const remedy = code === "ENOSPC" ? "Free some room" : "Check that it is a folder that you may write to";
  return refusal(`The copy in ${root} cannot be written (${code}). ${remedy}, and run the command again.`);
}

function entryAt(path: string): fs.Stats | undefined {
  return fs.lstatSync(path, { throwIfNoEntry: false });
}

/** Git and editors change line ends, and that does not count as an edit. */
function withUnixLines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** On Windows, a virus scanner or an indexer holds a new file for a moment. */
function withRetries(change: () => void): void {
  for (const pauseMs of PAUSES_MS) {
    try {
      change();
      return;
    } catch (error) {
      if (!HELD_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      Bun.sleepSync(pauseMs);
    }
  }
  change();
}

/** The system releases SQLite's lock when a process is killed, whereas a plain lock file would stay. */
function lock(path: string, root: string): Database {
  const db = new Database(path, { create: true });
  try {
    db.run("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return db;
  } catch (error) {
    db.close();
    const { code, message } = error as SQLiteError;
    if (code === "SQLITE_BUSY") throw refusal(`Another run is saving into ${root}. Wait for it to end.`);
    throw refusal(`${path} cannot be locked (${message}). Remove that file, and run the command again.`);
  }
}

/** A line that a kill has cut short is passed over: its file had not been touched yet. */
function linesOf(journal: string): SavedFile[] {
  const lines = entryAt(journal) ? fs.readFileSync(journal, "utf8").split("\n") : [];
  return lines.flatMap((line) => savedFile.safeParse(Bun.JSONL.parseChunk(line).values[0]).data ?? []);
}

export class CopyFolder implements Disposable {
  readonly root: string;
  /** Our files, by path. */
  readonly files = new Map<string, SavedFile>();
  /** Files that we once wrote and that someone has changed since. They are that person's now. */
  readonly edited: string[] = [];
  readonly #lock: Database;

  /** Refuses a place that cannot hold a copy before any request is made. It creates nothing. */
  static checkPlace(root: string): void {
    let place = resolve(root);
    while (!fs.existsSync(place) && dirname(place) !== place) place = dirname(place);
    if (!fs.statSync(place).isDirectory()) throw refusal(`${place} is a file. Give a folder for the copy.`);
    if (!fs.existsSync(root) && entryAt(root))
      throw refusal(`${root} is a link that leads nowhere. Give a folder for the copy.`);
    fs.accessSync(place, fs.constants.W_OK);
  }

  static existsAt(root: string): boolean {
    return fs.existsSync(join(root, OWN_FOLDER, JOURNAL));
  }

  constructor(root: string) {
    this.root = root;
    const own = join(root, OWN_FOLDER);
    fs.mkdirSync(root, { recursive: true });
    if (!entryAt(own)) fs.mkdirSync(own, { recursive: true });
    const isPlain = (name: string): boolean => entryAt(this.#own(name))?.isFile() ?? true;
    if (!entryAt(own)?.isDirectory() || ![JOURNAL, DRAFT, LOCK].every(isPlain))
      throw refusal(`${own} is where a copy lists its files, but something else is there. Move it away.`);
    this.#lock = lock(this.#own(LOCK), root);
    // A killed run's draft may since have been hard-linked into a backup.
    fs.rmSync(this.#own(DRAFT), { force: true });
    for (const [path, versions] of Map.groupBy(linesOf(this.#own(JOURNAL)), (file) => file.path)) {
      const digests = this.#digestsAt(path);
      const file = versions.findLast(({ digest }) => digests.includes(digest));
      if (file) this.files.set(path, file);
      else if (digests.length > 0) this.edited.push(path);
    }
    this.#compact();
  }

  /** What stands in a folder of the copy, ours or not. */
  entriesIn(folder: string): fs.Dirent[] {
    const path = join(this.root, folder);
    return fs.existsSync(path) ? fs.readdirSync(path, { withFileTypes: true }) : [];
  }

  read(path: string): string {
    return withUnixLines(fs.readFileSync(join(this.root, path), "utf8"));
  }

  /** A file appears whole or not at all, and the journal is written first. `taken` means that the file there is not ours. */
  async write(
    path: string,
    text: Iterable<string> | AsyncIterable<string>,
    page?: SavedFile["page"],
  ): Promise<"written" | "unchanged" | "taken"> {
    const file = { path, digest: await this.#draft(text), page };
    if (!this.#isFreeOrOurs(path)) return "taken";
    const target = join(this.root, path);
    if (this.files.get(path)?.digest === file.digest && entryAt(target)) {
      this.files.set(path, file);
      return "unchanged";
    }
    this.#moveIn(this.#own(DRAFT), file);
    return "written";
  }

  rename(file: SavedFile, path: string): void {
    if (!this.#isFreeOrOurs(file.path) || !this.#isFreeOrOurs(path)) return;
    this.#moveIn(join(this.root, file.path), { ...file, path });
    this.files.delete(file.path);
  }

  #moveIn(source: string, file: SavedFile): void {
    const target = join(this.root, file.path);
    withRetries(() => fs.appendFileSync(this.#own(JOURNAL), `${JSON.stringify(file)}\n`));
    fs.mkdirSync(dirname(target), { recursive: true });
    withRetries(() => fs.renameSync(source, target));
    this.files.set(file.path, file);
  }

  /** Folders that this leaves empty go too. */
  remove(path: string): void {
    if (this.#isFreeOrOurs(path)) {
      withRetries(() => fs.rmSync(join(this.root, path), { force: true }));
      for (let folder = dirname(path); folder !== "." && this.entriesIn(folder).length === 0; folder = dirname(folder))
        withRetries(() => fs.rmdirSync(join(this.root, folder)));
    }
    this.files.delete(path);
  }

  /** Ends a run that has gone well. */
  finish(): void {
    this.#compact();
  }

  [Symbol.dispose](): void {
    withRetries(() => fs.rmSync(this.#own(DRAFT), { force: true }));
    this.#lock.close();
  }

  #own(name: string): string {
    return join(this.root, OWN_FOLDER, name);
  }

  async #draft(text: Iterable<string> | AsyncIterable<string>): Promise<string> {
    const hasher = new Bun.SHA256();
    const draft = fs.openSync(this.#own(DRAFT), "w");
    try {
      for await (const piece of text) {
        const lines = withUnixLines(piece);
        fs.writeFileSync(draft, lines);
        hasher.update(lines);
      }
    } finally {
      fs.closeSync(draft);
    }
    return hasher.digest("base64url");
  }

  #compact(): void {
    const files = [...this.files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    fs.writeFileSync(this.#own(DRAFT), files.map((file) => `${JSON.stringify(file)}\n`).join(""));
    withRetries(() => fs.renameSync(this.#own(DRAFT), this.#own(JOURNAL)));
  }

  /** No link is followed on the way, since it could lead out of the copy. */
  #isReachable(path: string): boolean {
    const folder = dirname(path);
    return folder === "." || (this.#isReachable(folder) && (entryAt(join(this.root, folder))?.isDirectory() ?? true));
  }

  /** Of the file as it is, and with our line ends. */
  #digestsAt(path: string): string[] {
    const isFile = this.#isReachable(path) && entryAt(join(this.root, path))?.isFile();
    if (!isFile) return [];
    const bytes = fs.readFileSync(join(this.root, path));
    const versions = bytes.includes("\r\n") ? [bytes, withUnixLines(bytes.toString())] : [bytes];
    return versions.map((version) => Bun.SHA256.hash(version, "base64url"));
  }

  /** Asked again just before each change, since someone may be editing while we run. */
  #isFreeOrOurs(path: string): boolean {
    if (!this.#isReachable(path)) return false;
    const ours = this.files.get(path);
    return !entryAt(join(this.root, path)) || (ours !== undefined && this.#digestsAt(path).includes(ours.digest));
  }
}
