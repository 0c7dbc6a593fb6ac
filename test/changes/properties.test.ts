// A change is never missed and never invented, whatever is edited and whatever fails. `make fuzz` tries fresh seeds.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Call } from "../../src/base/call.ts";
import { trackChanges } from "../../src/tools/changes.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { type Json, openScout, type Scout } from "../support/scout.ts";
import { type Route, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { article, SERVER_ERROR, tagged } from "./tracking.ts";

const [PAGES, FILES] = [14, 3];
const MODES = ["dates", "content", "links"] as const;
const fuzzMs = (Number(process.env.FUZZ_SECONDS ?? 0) * 1000) / MODES.length;

type Mode = (typeof MODES)[number];
type Pages = Map<number, { edition: number; file: number }>;

const aPage = fc.nat(PAGES - 1);
const aFile = fc.nat(FILES - 1);
const anEdit = fc.record({ kind: fc.constantFrom("add", "remove", "edit", "move"), page: aPage, file: aFile });
const faultKinds = [
  "file fails",
  "file is cut",
  "file vanishes",
  "index vanishes",
  "robots.txt fails",
  "page fails",
  "page refuses",
  "cap",
] as const;
const aFault = fc.record({ kind: fc.constantFrom(...faultKinds), page: aPage, file: aFile });
const aRound = fc.record({
  edits: fc.array(anEdit, { maxLength: 4 }),
  faults: fc.oneof(fc.constant([]), fc.array(aFault, { minLength: 1, maxLength: 2 })),
  mishap: fc.constantFrom("none", "none", "none", "lost answer", "deadline", "another job"),
  deadlineMs: fc.integer({ min: 1, max: 25 }),
  limit: fc.constantFrom(undefined, 1, 3),
});

type Round = typeof aRound extends fc.Arbitrary<infer T> ? T : never;

/** With links, each file is a hub page instead of a sitemap. */
function routesOf(mode: Mode, pages: Pages, faults: Round["faults"], build: number): Record<string, Route> {
  const files = series("/file", FILES);
  const routes: Record<string, Route> = {};
  for (const [id, { edition }] of pages)
    routes[`/p${id}`] = tagged(() => article(`Page ${id}`, `<p>Edition ${edition}.</p>`, { footer: `Build ${build}` }));
  for (const [file, path] of files.entries()) {
    const listed = [...pages].filter(([, page]) => page.file === file);
    const dateOf = (id: number, edition: number) =>
      new Date(Date.UTC(2020, 0, mode === "dates" ? 20 * edition + id : build)).toISOString();
    routes[path] =
      mode === "links"
        ? tagged(() => article(path, "", { links: listed.map(([id]) => `/p${id}`) }))
        : urlset(listed.map(([id, { edition }]) => ({ path: `/p${id}`, lastmod: dateOf(id, edition) })));
  }
  const root = mode === "links" ? "/" : "/sitemap.xml";
  routes[root] = mode === "links" ? tagged(() => article("Home", "", { links: files })) : sitemapIndex(files);
  for (const { kind, page, file } of faults) {
    const [path, body] = [files[file], routes[files[file]]];
    if (kind === "file fails") routes[path] = SERVER_ERROR;
    if (kind === "file is cut" && typeof body === "string")
      routes[path] = body.slice(0, 110 + Math.floor(((body.length - 125) * page) / PAGES));
    if (kind === "file vanishes") routes[path] = { status: mode === "links" ? 403 : 404 };
    if (kind === "index vanishes") delete routes[root];
    if (kind === "robots.txt fails") routes["/robots.txt"] = SERVER_ERROR;
    if (kind === "page fails") routes[`/p${page}`] = SERVER_ERROR;
    if (kind === "page refuses" && pages.has(page)) routes[`/p${page}`] = { status: 403 };
  }
  return routes;
}

/** What a caller has been told, and what it may still be told of each page. */
class Caller {
  readonly known: Set<number>;
  /** Since it was last told of the page: whether the page was ever there, ever missing, or edited. */
  readonly #was = { there: new Set<number>(), missing: new Set<number>(), edited: new Set<number>() };
  /** Edits of pages that it has had a whole answer about, and that have stayed. */
  readonly #owed = new Set<number>();
  #watched: Set<number>;

  constructor(pages: Pages) {
    this.known = new Set(pages.keys());
    this.#watched = new Set(pages.keys());
  }

  observe(pages: Pages, edited: number[]) {
    for (let id = 0; id < PAGES; id++) this.#was[pages.has(id) ? "there" : "missing"].add(id);
    for (const id of edited) this.#was.edited.add(id);
    this.#watched = this.#watched.intersection(new Set(pages.keys()));
    for (const id of edited) if (this.#watched.has(id)) this.#owed.add(id);
  }

  hear({ url, change }: Json) {
    const id = Number(/\/p(\d+)$/.exec(url)?.[1] ?? Number.NaN);
    const fact = { added: "there", removed: "missing", changed: "edited" }[change as string] as "there";
    expect({ url, change, isTrue: this.#was[fact].has(id) && this.known.has(id) === (change !== "added") }).toEqual({
      url,
      change,
      isTrue: true,
    });
    if (change === "added") this.known.add(id);
    if (change === "removed") this.known.delete(id);
    this.#owed.delete(id);
  }

  /** After an answer that calls itself complete. A new page that refuses cannot be found by links. */
  checkNothingIsMissed(pages: Pages, hidden: number[]) {
    const visible = (ids: Iterable<number>) => [...ids].filter((id) => !hidden.includes(id)).sort();
    expect(visible(this.known)).toEqual(visible(pages.keys()));
    expect(visible(this.#owed.intersection(this.#watched))).toEqual([]);
    for (const facts of Object.values(this.#was)) for (const id of visible(facts)) facts.delete(id);
    this.#watched = new Set(visible(pages.keys()));
    this.#owed.clear();
  }
}

/** Over MCP a caller names the last snapshot that it received. A command's lost output is one that is never committed. */
async function ask(scout: Scout, args: Json, isCommand: boolean, { mishap, deadlineMs, limit }: Round) {
  const isLost = mishap === "lost answer";
  if (isCommand) {
    const context = { services: scout.services, call: new Call(), postpone: isLost ? () => {} : undefined };
    const answer: Json = await runTool(trackChanges, args, context);
    return isLost ? [] : [answer];
  }
  const answers = [await scout.call("track_changes", { ...args, limit }, mishap === "deadline" ? { deadlineMs } : {})];
  for (
    let cursor = answers[0].meta.pagination?.next_cursor;
    cursor;
    cursor = answers.at(-1).meta.pagination.next_cursor
  )
    answers.push(await scout.ok("track_changes", { ...args, limit, cursor }));
  return isLost || answers[0].error?.code === "TIMEOUT" ? [] : answers;
}

async function play(scout: Scout, mode: Mode, isCommand: boolean, rounds: Round[]) {
  const pages: Pages = new Map(series("", 9).map((id) => [Number(id), { edition: 0, file: Number(id) % FILES }]));
  using site = await serveSite(routesOf(mode, pages, [], 0));
  const usual = { url: site.origin, content: mode !== "dates" };
  let since = (await scout.ok("track_changes", usual)).data.snapshot.id;
  const caller = new Caller(pages);
  const calm: Round = { edits: [], faults: [], mishap: "none", deadlineMs: 0, limit: undefined };
  let [edition, isCarriedOn] = [0, false];
  for (const [build, round] of [...rounds, calm, calm].entries()) {
    const edited = round.edits.flatMap(({ kind, page: id, file }) => {
      const page = pages.get(id);
      if (kind === "remove") pages.delete(id);
      if (kind === "move" && page) page.file = file;
      if (kind !== (page ? "edit" : "add")) return [];
      pages.set(id, { edition: ++edition, file });
      return [id];
    });
    caller.observe(pages, edited);
    for (const path of Object.keys(site.routes)) delete site.routes[path];
    Object.assign(site.routes, routesOf(mode, pages, round.faults, build + 1));
    if (round.mishap === "another job") await scout.ok("track_changes", { url: site.origin, name: "other" });
    const max_pages = round.faults.find(({ kind }) => kind === "cap")?.page || undefined;
    const answers = await ask(scout, { ...usual, max_pages, ...(!isCommand && { since }) }, isCommand, round);
    for (const answer of answers) {
      expect(answer.error).toBeUndefined();
      for (const change of answer.data.changes) caller.hear(change);
      since = answer.data.snapshot.id;
    }
    const isComplete = answers[0]?.meta.coverage.complete;
    if (build > rounds.length) expect(isComplete).toBe(true);
    const hidden = round.faults.filter(({ kind }) => kind === "page refuses").map(({ page }) => page);
    // A reading that is carried on tells of the site as it was when the reading began.
    if (isComplete && !isCarriedOn) caller.checkNothingIsMissed(pages, hidden);
    isCarriedOn = !isCommand && !isComplete && (isCarriedOn || round.mishap === "deadline") && round !== calm;
  }
  await scout.services.store.write("forget", { url: site.origin }, AbortSignal.timeout(9000));
}

test.each([...MODES])(
  "by %s",
  async (mode) => {
    using scout = openScout();
    const property = fc.asyncProperty(
      fc.boolean(),
      fc.array(aRound, { minLength: 2, maxLength: 6 }),
      (isCommand, rounds) => play(scout, mode, isCommand, rounds),
    );
    const end = Date.now() + fuzzMs;
    await fc.assert(property, { seed: 20271, numRuns: 15 });
    while (Date.now() < end) await fc.assert(property, { numRuns: 15 });
  },
  fuzzMs + 240_000,
);
