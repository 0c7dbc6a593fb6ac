// The findings that a team knows of, so that only new ones fail its build.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { decoderFor } from "../base/bytes/decode.ts";
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import { safeJson } from "../base/safe-text.ts";
import { originOf } from "../base/urls.ts";
import type { Place, Source } from "../schemas/audit.ts";
import { type Fault, MOST_PAGES_OF_A_LINK } from "./checks/faults.ts";
import type { AuditScope } from "./scope.ts";

const BaselineFile = z.object({
  version: z.literal(1),
  findings: z.array(z.object({ code: z.string(), url: z.string().optional(), page: z.string().optional() })),
});
type KnownFinding = z.infer<typeof BaselineFile>["findings"][number];

/** A style sheet's name changes with its text, so all count as one page. */
const STYLE_SHEET = /\.css(?:\?|$)/i;
/** Stands for the page of a finding that is known without one. */
const ANY_PAGE = "";

export interface BaselineCounts {
  file: string;
  /** The findings that were left out. */
  known: number;
  /** Those of the file that are gone. Only a complete audit can tell. */
  mended?: number;
  wasWritten: boolean;
}

/** The pages of each code and address. */
class FindingSet {
  readonly #pages = new Map<string, Set<string>>();

  add({ code, url = "", page = ANY_PAGE }: KnownFinding): void {
    this.#pages.getOrInsertComputed(`${code} ${url}`, () => new Set()).add(page);
  }

  pagesOf({ code, url = "" }: KnownFinding): ReadonlySet<string> | undefined {
    return this.#pages.get(`${code} ${url}`);
  }

  has(finding: KnownFinding): boolean {
    const pages = this.pagesOf(finding);
    return pages !== undefined && (!finding.page || pages.has(ANY_PAGE) || pages.has(finding.page));
  }

  sorted(): KnownFinding[] {
    return [...this.#pages.keys()].sort().flatMap((key) => {
      const [code, url] = [key.slice(0, key.indexOf(" ")), key.slice(key.indexOf(" ") + 1)];
      return [...(this.#pages.get(key) ?? [])]
        .sort()
        .map((page) => ({ code, url: url || undefined, page: page || undefined }));
    });
  }
}

function refusal(file: string, problem: string): ScoutError {
  return new ScoutError("INVALID_INPUT", `The baseline ${file} ${problem}.`, { reason: "usage" });
}

function findingsIn(file: string): KnownFinding[] {
  const remedy = `${option("update_baseline")} writes it`;
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw refusal(file, code === "ENOENT" ? `does not exist: ${remedy}` : `cannot be read (${code})`);
  }
  try {
    return BaselineFile.parse(JSON.parse(decoderFor(bytes, undefined, "xml").decode(bytes))).findings;
  } catch (error) {
    const cause = error instanceof SyntaxError ? error.message : "it is no list of findings of version 1";
    throw refusal(file, `is damaged (${cause}). Restore it, or ${remedy} anew`);
  }
}

export class Baseline {
  readonly #file: string;
  readonly #isUpdated: boolean;
  readonly #known = new FindingSet();
  readonly #found = new FindingSet();

  /** One that `isUpdated` knows every finding. */
  constructor(file: string, isUpdated: boolean) {
    this.#file = file;
    this.#isUpdated = isUpdated;
    try {
      for (const finding of findingsIn(file)) this.#known.add(finding);
    } catch (error) {
      if (!isUpdated) throw error;
    }
  }

  /** The part of a fault that is new, if any is. */
  newIn(code: string, fault: Fault & Place, scope: AuditScope): (Fault & Place) | undefined {
    const { sources, address = fault.url } = fault;
    const url = address && portableName(address, scope);
    const isNew = (page?: string): boolean => {
      const finding = { code, url, page: page && (STYLE_SHEET.test(page) ? "*.css" : portableName(page, scope)) };
      this.#found.add(finding);
      return !this.#isUpdated && !this.#known.has(finding);
    };
    // An entry is the same in whichever sitemap it lands.
    if (!sources || sources.length > MOST_PAGES_OF_A_LINK)
      return isNew(url ? undefined : fault.sitemap) ? fault : undefined;
    const fresh = sources.filter(({ page }: Source) => isNew(page));
    return fresh.length > 0 ? { ...fault, sources: fresh } : undefined;
  }

  /** Writes the file, if that was asked for. `codes` are those that the audit looked for. */
  conclude(codes: string[], isComplete: boolean): BaselineCounts {
    const earlier = this.#known.sorted();
    const gone = earlier.filter((finding) => !this.#found.has(finding));
    const mended = isComplete ? gone.filter(({ code }) => codes.includes(code)).length : undefined;
    const counts = { file: this.#file, mended, wasWritten: this.#isUpdated };
    if (!this.#isUpdated) return { ...counts, known: earlier.length - gone.length };
    // What an audit did not get to, or did not look for, may well be there still.
    for (const finding of gone) if (!isComplete || !codes.includes(finding.code)) this.#found.add(finding);
    const findings = this.#found.sorted();
    this.#write(findings);
    return { ...counts, known: findings.length };
  }

  /** One finding a line, so that a change to it is easy to review. */
  #write(findings: KnownFinding[]): void {
    const lines = findings.map((finding) => `\n    ${safeJson(JSON.stringify(finding))}`);
    try {
      mkdirSync(dirname(resolve(this.#file)), { recursive: true });
      writeFileSync(this.#file, `{\n  "version": 1,\n  "findings": [${lines.join()}\n  ]\n}\n`);
    } catch (error) {
      throw refusal(this.#file, `cannot be written (${(error as NodeJS.ErrnoException).code})`);
    }
  }
}

/** A file or a URL, without the folder's place or the site's origin, which differ from one machine to the next. */
function portableName(name: string, { seed, isLocal, standsFor, localOrigin }: AuditScope): string {
  const origins = [standsFor, isLocal ? localOrigin : originOf(seed)];
  const origin = origins.find((each) => each && name.startsWith(`${each}/`));
  if (origin) return name.slice(origin.length);
  if (!isLocal || /^https?:/.test(name)) return name;
  const path = relative(seed, name);
  return path.startsWith("..") || isAbsolute(path) ? name : path.replaceAll(sep, "/") || ".";
}
