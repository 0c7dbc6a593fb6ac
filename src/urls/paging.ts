// Copies a source's entries into a sink, one page of results at a time.

import type { Call } from "../base/call.ts";
import type { Coverage } from "../schemas/meta.ts";
import { catchUp, type SeenUrls } from "./catch-up.ts";
import { consume, type Stop, shortfallOf } from "./consume.ts";
import type { ListingRun } from "./cursor.ts";
import type { Sessions } from "./sessions.ts";
import type { Entries, Sink } from "./sink.ts";
import type { Batch, Source } from "./source.ts";

/** A page of limited size ends after this many failed files, or bytes of notices, so that it can name each failure. */
export const MAX_MISSING_PER_PAGE = 50;
const MAX_NOTICE_BYTES = 16_000;

const START_AGAIN = "Start again without the cursor for an exact list.";

/** The entries that a batch gives. */
export interface Selection<Entry> extends Entries<Entry> {
  /** The batch's row for each entry. Absent if every row is an entry. */
  rows?: readonly number[];
  /** Called with the row up to which the batch has been consumed. */
  onTaken?(end: number): void;
}

/** What a run keeps from page to page, in the process that serves it. */
export interface Listing<Rows extends Batch> {
  source: Source<Rows>;
  /** Present if duplicates are to be dropped. `select` adds the URLs that it selects. */
  seen?: SeenUrls;
}

export interface PageToFill<Entry> {
  /** Identifies the arguments. Together with the run's id, it is the key of the session that later pages use. */
  key: string;
  run: ListingRun;
  sink: Sink<Entry>;
  /** Whether the page's size in bytes is limited. Warnings count towards the limit. */
  hasSizeLimit: boolean;
}

export interface Pager<Rows extends Batch, Entry, Kept extends Listing<Rows>> {
  page: PageToFill<Entry>;
  /** A cap on entries over all pages. */
  cap?: number;
  open(): Kept | Promise<Kept>;
  select(batch: Rows, listing: Kept): Selection<Entry> | undefined | Promise<Selection<Entry>>;
}

export interface PageEnd<Kept> {
  listing: Kept;
  coverage: Coverage;
  hasMore: boolean;
  /** The source has been read to its end. */
  isDone: boolean;
}

function fill<Rows extends Batch, Entry, Kept extends Listing<Rows>>(
  listing: Kept,
  { page: { run, sink, hasSizeLimit }, select, cap = Infinity }: Pager<Rows, Entry, Kept>,
  call: Call,
): Promise<Stop> {
  const { source, seen } = listing;
  const room = (): number => Math.min(sink.room, cap - run.returned);
  const hasTooManyNotices = (): boolean =>
    hasSizeLimit &&
    (call.noticeBytes > MAX_NOTICE_BYTES || (source.coverage().missing?.length ?? 0) >= MAX_MISSING_PER_PAGE);
  return consume(source.batches(call, run.position, room), run.position, async (batch) => {
    // Rows that come again can be used only by a listing that can drop duplicates.
    const selection = batch.isRecheck && !seen ? undefined : await select(batch, listing);
    if (selection) {
      const count = Math.min(selection.length, room());
      const taken = count > 0 ? await sink.take(selection, count) : 0;
      const end = taken === selection.length ? batch.length : (selection.rows?.[taken] ?? taken);
      run.returned += taken;
      seen?.truncate(seen.size - (selection.length - taken));
      selection.onTaken?.(end);
      if (taken < selection.length) return end;
    }
    // A full page keeps reading until more rows are known to follow, so that its cursor seldom leads to an empty page.
    const isFull = run.returned >= cap || (room() === 0 && batch.promisesMore);
    return isFull || hasTooManyNotices() ? batch.length : undefined;
  });
}

/** Makes this process's set of returned URLs match the cursor, and then fills the page. */
async function catchUpAndFill<Rows extends Batch, Entry, Kept extends Listing<Rows>>(
  listing: Kept,
  pager: Pager<Rows, Entry, Kept>,
  call: Call,
): Promise<Stop | "lost"> {
  const { source, seen } = listing;
  const { run } = pager.page;
  if (!seen) return fill(listing, pager, call);
  const markAsGiven = async (batch: Rows): Promise<readonly number[]> => {
    const selection = await pager.select(batch, listing);
    return selection?.rows ?? [];
  };
  const caughtUp = await catchUp(run, seen, source, markAsGiven, call);
  if (caughtUp === "lost") return caughtUp;
  if (typeof caughtUp === "object") return { ...caughtUp, position: run.position, isDone: false };
  const stop = await fill(listing, pager, call);
  run.seen = { size: seen.size, digest: seen.digest };
  seen.checkpoint = { size: seen.size, position: stop.position };
  return stop;
}

function endOfPage(
  stop: Stop | "lost",
  run: ListingRun,
  read: Coverage,
  call: Call,
): Omit<PageEnd<unknown>, "listing"> {
  if (stop === "lost") {
    call.warn(
      `The site changed between pages, and going on could repeat entries, so the list ends here. ${START_AGAIN}`,
    );
    return { coverage: { ...read, complete: false }, hasMore: false, isDone: false };
  }
  const { position, interruption, hasAdvanced, isDone } = stop;
  if (interruption && !hasAdvanced) throw interruption;
  if (run.hasSkipped)
    call.warn(`The site changed between pages, and what was added before this point is missing. ${START_AGAIN}`);
  const remedy = call.hasDeadline ? "Go on by calling again with the cursor." : "Try again later for the rest.";
  if (interruption) call.warn(`${shortfallOf(interruption, read)} ${remedy}`);
  run.position = position;
  const complete = read.complete && !interruption && !run.hasSkipped;
  return { coverage: { ...read, complete }, hasMore: !isDone, isDone };
}

/** Fills the page, and advances its run. */
export async function pageThrough<Rows extends Batch, Entry, Kept extends Listing<Rows>>(
  sessions: Sessions,
  call: Call,
  pager: Pager<Rows, Entry, Kept>,
): Promise<PageEnd<Kept>> {
  const { page, cap = Infinity } = pager;
  const { run } = page;
  const key = `${run.id} ${page.key}`;
  const end = await sessions.use(key, call, newSession<Kept>, async (session) => {
    session.listing ??= await pager.open();
    const { listing } = session;
    return { listing, ...endOfPage(await catchUpAndFill(listing, pager, call), run, listing.source.coverage(), call) };
  });
  const hasMore = end.hasMore && run.returned < cap;
  if (!hasMore) sessions.drop(key);
  return { ...end, hasMore };
}

class ListingSession<Kept extends Listing<Batch>> {
  listing: Kept | undefined;

  get bytes(): number {
    return (this.listing?.source.bytes ?? 0) + (this.listing?.seen?.bytes ?? 0);
  }
}

function newSession<Kept extends Listing<Batch>>(kept: ListingSession<Kept> | undefined): ListingSession<Kept> {
  return kept ?? new ListingSession();
}
