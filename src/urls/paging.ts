// Pours a walk into a sink, one page at a time.

import type { Coverage } from "../answers/meta.ts";
import type { Call } from "../base/call.ts";
import type { Bookmark } from "../sources/sitemaps/bookmark.ts";
import { WalkMemory } from "../sources/sitemaps/memory.ts";
import type { SiteServices, WalkPlan } from "../sources/sitemaps/plan.ts";
import { Walk, type WalkEvent } from "../sources/sitemaps/walk.ts";
import type { Batch, Sink } from "./sink.ts";

/** A page ends after this many failed files, so that every one of them is named. */
export const MAX_MISSING_PER_PAGE = 50;

/** One client's way through the pages of a listing. It travels in the cursor. */
export interface Run {
  id: number;
  /** Entries returned so far. */
  returned: number;
  bookmark: Bookmark;
}

export interface Selection<Entry> extends Batch<Entry> {
  /** The row of the file that an entry comes from. */
  rowOf?(index: number): number;
  /** Told how many of the entries were taken. */
  settle?(taken: number): void;
}

export interface PageToFill<Entry> {
  /** Names the question. With the run, it names the memory that later pages use. */
  key: string;
  run: Run;
  sink: Sink<Entry>;
}

export interface Pager<Entry> {
  page: PageToFill<Entry>;
  plan: WalkPlan;
  /** A cap on entries over all pages. */
  cap?: number;
  select(event: WalkEvent, walk: Walk): Promise<Selection<Entry> | undefined> | Selection<Entry> | undefined;
}

export interface PageEnd {
  walk: Walk;
  coverage: Coverage;
  hasMore: boolean;
}

async function fill<Entry>(walk: Walk, { page, select, cap = Infinity }: Pager<Entry>): Promise<void> {
  const { run, sink } = page;
  await walk.run(async (event) => {
    const selection = await select(event, walk);
    if (selection && !(event.kind === "rows" && event.isReplay)) {
      const count = Math.min(selection.length, sink.room, cap - run.returned);
      const taken = count > 0 ? await sink.take(selection, count) : 0;
      run.returned += taken;
      selection.settle?.(taken);
      if (taken < selection.length) {
        if (event.kind === "rows") walk.giveBack(event, selection.rowOf?.(taken) ?? event.from + taken);
        return false;
      }
    }
    if (run.returned >= cap) return false;
    if (walk.visit.call.isMcp && walk.ledger.missing.length >= MAX_MISSING_PER_PAGE) return false;
    // A full page goes on through the rows and guesses at hand, so that its cursor seldom leads to an empty one.
    return sink.room > 0 || !walk.isBeforeDeclaredFile;
  });
}

export async function pageThrough<Entry>(services: SiteServices, call: Call, pager: Pager<Entry>): Promise<PageEnd> {
  const { page, plan, cap = Infinity } = pager;
  const { run, sink } = page;
  const returnedBefore = run.returned;
  const key = `${run.id} ${page.key}`;
  const end = await services.sessions.use<WalkMemory, PageEnd>(
    key,
    call,
    (kept) => kept ?? new WalkMemory(),
    async (memory) => {
      const walk = new Walk(services, call, { ...plan, hasRoom: () => sink.room > 0 }, memory, run.bookmark);
      await fill(walk, pager);
      if (walk.interruption && !walk.hasAdvanced && run.returned === returnedBefore) throw walk.interruption;
      if (walk.interruption) call.warn(`${walk.shortfall} Go on by calling again with the cursor.`);
      if (walk.isDone && run.bookmark.read === 0) walk.ledger.explainNothing(await walk.roots());
      walk.ledger.noteEarlierFlaws();
      return { walk, coverage: walk.coverage, hasMore: !walk.isDone && run.returned < cap };
    },
  );
  if (!end.hasMore) services.sessions.drop(key);
  return end;
}
