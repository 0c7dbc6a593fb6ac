// One page of changes, from a fresh scan or from a cursor.

import { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import type { TextServices } from "../crawl/indexing/request.ts";
import { SiteSource } from "../crawl/source/site.ts";
import type { Change, ChangesAnswer } from "../schemas/changes.ts";
import type { PageToFill } from "../urls/paging.ts";
import { compareAgainst, type OtherSide } from "./against.ts";
import { digestOfChanges, lengthOf, type Shown, writeChanges } from "./change-list.ts";
import { countsOf } from "./compare.ts";
import { CrawlerFilter } from "./crawler-filter.ts";
import type { ChangesRequest, FoundChanges } from "./request.ts";
import { idOfNumber, numberOfId } from "./snapshot-id.ts";
import { Tracker } from "./track.ts";

const NO_CHANGES = { added: 0, removed: 0, changed: 0, unchanged: 0 };

export interface ChangesPageRequest extends ChangesRequest {
  against?: OtherSide;
  page: PageToFill<Change>;
  diffs: Shown["diffs"];
  isForCrawler: boolean;
}

export interface ChangesPage extends Omit<FoundChanges, "comparison" | "site"> {
  counts: ChangesAnswer["counts"];
  hasMore: boolean;
}

/** The changes that are being paged, so that each page does not compare again. */
class PagedChanges {
  foundChanges: FoundChanges | undefined;
  digest = 0;

  get bytes(): number {
    const { before, after, texts } = this.foundChanges?.comparison ?? {};
    return before && after && texts
      ? before.table.bytes + after.table.bytes + 2 * after.table.numbers.bytes + texts.bytes
      : 0;
  }
}

function staleCursor({ baseline }: Partial<FoundChanges> = {}): ScoutError {
  const remedy = baseline
    ? `Start again without it, with ${option("since")} "${baseline.id}".`
    : "Start again without it.";
  return new ScoutError("INVALID_INPUT", `The changes are no longer those that the cursor was made for. ${remedy}`, {
    reason: "bad_cursor",
  });
}

/** A cursor's position is the next change's place, then the numbers of the two snapshots. */
async function find(
  services: TextServices,
  request: ChangesPageRequest,
  tracker: Tracker | undefined,
  call: Call,
): Promise<FoundChanges | undefined> {
  const { against, page } = request;
  if (!tracker) return compareAgainst(services, request, against as OtherSide, call);
  const [, ...ids] = page.run.position ?? [];
  return ids.length > 0 ? tracker.recall(idOfNumber(ids[0]), idOfNumber(ids[1])) : tracker.track(call);
}

/** A scan numbers its URLs as it meets them. Pages must come in the order in which any process would restore them. */
async function inStoredOrder(foundChanges: FoundChanges, tracker: Tracker | undefined): Promise<FoundChanges> {
  const { snapshot, baseline } = foundChanges;
  const recalled = snapshot && baseline && (await tracker?.recall(snapshot.id, baseline.id));
  return recalled ? { ...foundChanges, comparison: recalled.comparison } : foundChanges;
}

async function fill(
  services: TextServices,
  request: ChangesPageRequest,
  paged: PagedChanges,
  call: Call,
): Promise<ChangesPage> {
  const { run, sink } = request.page;
  const tracker = request.against ? undefined : await Tracker.open(services, request, call);
  const untimed = new Call({ signal: call.signal });
  let foundChanges = paged.foundChanges ?? (await find(services, request, tracker, call));
  if (!foundChanges) throw staleCursor();
  const mayNeedCursor = sink.room < Infinity && foundChanges.comparison && lengthOf(foundChanges.comparison) > 1;
  if (mayNeedCursor && !run.position) foundChanges = await inStoredOrder(foundChanges, tracker);
  const {
    comparison,
    site = (later) => new SiteSource(services, { target: request.target }).site(later),
    ...rest
  } = foundChanges;
  if (!comparison) return { ...rest, counts: NO_CHANGES, hasMore: false };
  if (!paged.foundChanges && (run.position || sink.room < Infinity))
    paged.digest = await digestOfChanges(comparison, untimed);
  if (run.position && paged.digest !== run.seen.digest) throw staleCursor(foundChanges);
  if (run.position && !rest.coverage.complete) call.warn("What the first page said was missing still is.");
  const filter = request.isForCrawler ? new CrawlerFilter(services, site, call) : undefined;
  const shown = { diffs: request.diffs, keep: filter?.keep.bind(filter) };
  const next = await writeChanges(comparison, run.position?.[0] ?? 0, sink, shown, untimed);
  if (filter?.forbidden) call.warn(`Left out ${counted(filter.forbidden, "URL")} that robots.txt forbids.`);
  const hasMore = next < lengthOf(comparison);
  paged.foundChanges = hasMore ? { ...rest, comparison } : undefined;
  run.seen.digest = paged.digest;
  run.position = [next, ...[rest.snapshot, rest.baseline].flatMap((label) => (label ? numberOfId(label.id) : []))];
  return { ...rest, counts: countsOf(comparison), hasMore };
}

/** Fills the page, and moves its run on. */
export function pageOfChanges(services: TextServices, request: ChangesPageRequest, call: Call): Promise<ChangesPage> {
  const { key, run } = request.page;
  const resume = (kept: PagedChanges | undefined): PagedChanges => kept ?? new PagedChanges();
  return services.sessions.use(`${run.id} ${key}`, call, resume, (paged) => fill(services, request, paged, call));
}
