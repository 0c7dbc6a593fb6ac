// Reads the main text of every listed page, as far as the cap allows, and keeps count of what it could not.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { advice, option, tool } from "../base/message.ts";
import { shortened } from "../base/urls.ts";
import { isUndrawn } from "../crawl/page/drawing.ts";
import { type Ending, isUnread } from "../crawl/page/outcome-log.ts";
import { ListRun } from "../crawl/run/list-run.ts";
import { NamedFailures } from "../crawl/run/named-failures.ts";
import type { CappedReader } from "../crawl/run/removal-check.ts";
import type { PageCounts } from "../crawl/run/tally.ts";
import { exclusionAdvice } from "../crawl/run/tally.ts";
import { MAX_PAGES } from "../schemas/crawl.ts";
import type { SnapshotTable } from "../store/snapshots/table.ts";

export interface TextPlan {
  /** Each page's digest is written to it. */
  seen: SnapshotTable;
  /** The pages that the answer is about. They are read first. */
  wanted: number[];
  others: number[];
  addressOf(id: number): string;
  /** A page that is missing or without text is a loss only if it had a text before. */
  hadText(id: number): boolean;
  isWrittenOff(url: string): boolean;
}

export class PageTexts {
  readonly #plan: TextPlan;
  readonly #cappedReader: CappedReader;
  readonly #ids: number[];
  /** `read` counts all pages, and the others only the wanted ones. */
  readonly #counts = { read: 0, failed: 0, left: 0 };
  readonly #failures = new NamedFailures();
  /** They had a text, and may no longer be asked for. */
  readonly #forbidden: string[] = [];
  /** The places in `#ids` of the pages that `#run` is asking for. */
  readonly #asked: number[] = [];
  #run: ListRun | undefined;
  #next = 0;

  constructor(plan: TextPlan, cappedReader: CappedReader) {
    this.#plan = plan;
    this.#cappedReader = cappedReader;
    this.#ids = plan.wanted.concat(plan.others);
  }

  counts(): PageCounts {
    return { ...this.#counts, pending: this.#asked.length + this.#ids.length - this.#next };
  }

  /** A page that robots.txt forbids takes none of the cap, so a run may leave room for another. */
  async read(call: Call): Promise<void> {
    const { reader, atOnce, maxPages, log } = this.#cappedReader;
    while (this.counts().pending > 0) {
      this.#run ??= new ListRun({ reader, atOnce, urls: this.#unread(maxPages - log.requested) });
      for await (const { asked } of this.#run.steps(call))
        this.#note(this.#asked.shift() as number, log.endingOf(asked));
      this.#run = undefined;
    }
  }

  /** Gives up to `room` addresses whose text the crawl has not read. With no room, it counts all the others as left. */
  *#unread(room: number): Generator<string> {
    for (let given = 0; this.#next < this.#ids.length && (given < room || room <= 0); ) {
      const place = this.#next++;
      const url = this.#plan.addressOf(this.#ids[place]);
      const ending = this.#cappedReader.log.endingOf(url);
      const isKnown = ending && !(ending.movedTo && !ending.error && !ending.digest);
      if (isKnown || room <= 0) this.#note(place, isKnown ? ending : undefined);
      else {
        given++;
        this.#asked.push(place);
        yield url;
      }
    }
  }

  #note(place: number, ending: Ending | undefined): void {
    const { seen, wanted, addressOf, hadText, isWrittenOff } = this.#plan;
    const id = this.#ids[place];
    // A page that scripts draw is "ok" even where its text could not be had.
    const lacksText = isUndrawn({ contentError: ending?.error });
    if (ending?.outcome === "ok" && !lacksText) {
      seen.texts[id] = ending.digest ?? 0;
      this.#counts.read++;
    }
    if (place >= wanted.length || seen.texts[id] || isWrittenOff(addressOf(id))) return;
    if (!ending) this.#counts.left++;
    else if (ending.outcome === "forbidden" && hadText(id)) this.#forbidden.push(addressOf(id));
    else if (ending.outcome === "failed" || ending.outcome === "blocked" || lacksText || hadText(id)) {
      this.#counts.failed++;
      const cause =
        ending.error?.marked ?? `It now has none that can be read. ${advice(`Look at it with ${tool("fetch")}.`)}`;
      const remedy = ending.outcome === "blocked" ? exclusionAdvice(addressOf(id)) : "";
      const warning = `The text of ${shortened(addressOf(id))} could not be compared. ${cause} ${remedy}`;
      this.#failures.add(warning.trimEnd(), ending.error);
    }
  }

  /** Takes back the texts of the pages that the log no longer has as read. */
  forgetUnread(): void {
    const { seen, addressOf } = this.#plan;
    for (const id of this.#ids) if (isUnread(this.#cappedReader.log.endingOf(addressOf(id)))) seen.texts[id] = 0;
  }

  /** Tells the call what is missing. No run may read a forbidden page, so that only warns, unless no page was read. */
  report(call: Call): void {
    for (const shortfall of this.#shortfalls([...call.warnings])) call.markIncomplete(shortfall);
    const [first] = this.#forbidden;
    if (!first) return;
    const warning = `The text of ${counted(this.#forbidden.length, "page")}, such as ${shortened(first)}, was not compared, since robots.txt now forbids it.`;
    if (this.#counts.read > 0) call.warn(warning);
    else call.markIncomplete(warning);
  }

  #shortfalls(given: string[]): string[] {
    const [{ left }, { unnamed }] = [this.#counts, this.#failures];
    const remedy = `Raise ${option("max_pages")} (at most ${MAX_PAGES}), or choose pages by rules or a deeper URL.`;
    return [
      ...this.#failures.warnings(given),
      ...(unnamed > 0 ? [`The text of ${counted(unnamed, "more page")} could not be compared.`] : []),
      ...(left > 0
        ? [`The text of ${counted(left, "page")} was not compared, since ${option("max_pages")} was met. ${remedy}`]
        : []),
    ];
  }
}
