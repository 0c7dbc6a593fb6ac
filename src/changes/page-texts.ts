// Reads the main text of every listed page, as far as the cap allows, and keeps count of what it could not.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { shortened } from "../base/urls.ts";
import { MAX_PAGES } from "../crawl/links/limits.ts";
import type { SnapshotTable } from "../store/snapshots/table.ts";
import { Errands } from "./errands.ts";
import type { PageAsker } from "./page-asker.ts";

const FAILURES_NAMED = 3;

export interface TextPlan {
  /** Gets each page's digest. */
  seen: SnapshotTable;
  /** The pages that the answer is about. They are read first. */
  wanted: number[];
  others: number[];
  addressOf(id: number): string;
  /** A page that is missing, forbidden or without text is a loss only if it had a text before. */
  hadText(id: number): boolean;
}

export class PageTexts {
  /** Of the wanted pages. */
  readonly counts = { read: 0, failed: 0, left: 0 };
  readonly #failures: string[] = [];
  readonly #plan: TextPlan;
  readonly #asker: PageAsker;
  readonly #wanted: Errands<number>;
  readonly #others: Errands<number>;

  constructor(plan: TextPlan, asker: PageAsker, atOnce: number) {
    this.#plan = plan;
    this.#asker = asker;
    this.#wanted = new Errands(plan.wanted, atOnce, (id, call) => this.#read(id, call, true));
    this.#others = new Errands(plan.others, atOnce, (id, call) => this.#read(id, call, false));
  }

  get pending(): number {
    return this.#wanted.pending + this.#others.pending;
  }

  async read(call: Call): Promise<void> {
    await this.#wanted.run(call);
    await this.#others.run(call);
  }

  async #read(id: number, call: Call, isWanted: boolean): Promise<void> {
    const { seen, addressOf, hadText } = this.#plan;
    const url = addressOf(id);
    const fate = await this.#asker.ask(url, call, { toTheEnd: true });
    if (fate?.kind === "there") {
      seen.texts[id] = fate.digest ?? 0;
      call.report({ pagesRead: ++this.counts.read, pagesPending: Math.min(this.pending - 1, this.#asker.room) });
    }
    if (!isWanted || seen.texts[id]) return;
    if (!fate) this.counts.left++;
    else if ((fate.kind === "failed" || hadText(id)) && ++this.counts.failed <= FAILURES_NAMED) {
      const cause = "error" in fate ? fate.error.message : "It now has none that can be read. Look at it with fetch.";
      this.#failures.push(`The text of ${shortened(url)} could not be compared. ${cause}`);
    }
  }

  /** What is missing, and how to get it. */
  shortfalls(): string[] {
    const { failed, left } = this.counts;
    const unnamed = failed - this.#failures.length;
    const remedy = `Raise max_pages (at most ${MAX_PAGES}), or choose pages by rules or a deeper URL.`;
    return [
      ...this.#failures,
      ...(unnamed > 0 ? [`The text of ${counted(unnamed, "more page")} could not be compared.`] : []),
      ...(left > 0
        ? [`The text of ${counted(left, "page")} was not compared, since max_pages was met. ${remedy}`]
        : []),
    ];
  }
}
