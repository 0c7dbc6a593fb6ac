// Has a run read the likeliest pages first for each question that waits for it, and tells when those are read.

import type { Call } from "../../base/call.ts";
import { sleep } from "../../base/waiting.ts";
import type { OwnIndex } from "../../rank/own-index.ts";
import { pageKeyOf } from "../../urls/names.ts";
import { compileRules } from "../../urls/scope.ts";
import type { Priority } from "../run/link-queue.ts";
import type { QueuedLink } from "../traps/queued-link.ts";
import { type Interest, namedBy, ownIndexOf, priorityFor } from "./likelihood.ts";
import { type IndexingPlan, includedFirst } from "./plan.ts";
import { topicOf } from "./request.ts";

/** So many are read first, and a call waits for half of them. On Python's manual those mostly hold the best page. */
const LIKELIEST_PAGES = 40;
const AWAITED_PAGES = 20;
/** A page that an index names comes before any whose address merely has the words. */
const NAMED_PRIORITY = 200;
const INDEX_WAIT_MS = 3000;

export class ReadingOrder {
  /** Until the site's own index has come or failed, it is not known which pages are likeliest. */
  isSettled = true;
  readonly #plan: IndexingPlan;
  #ownIndex: OwnIndex | undefined;
  #interests: Interest[];
  #isClosed = false;
  #remembered: { key: string; priorities: Map<QueuedLink, number> } | undefined;

  /** The plan's own order is that for `first`. */
  constructor(plan: IndexingPlan, first: Interest) {
    this.#plan = plan;
    this.#interests = [first];
  }

  get #directory(): string {
    return this.#plan.pageList.directory as string;
  }

  /** Resolves when the run should begin. Other pages would only be in the way, but a slow index is not waited for. */
  async consultOwnIndex(call: Call): Promise<void> {
    if (this.#plan.excess || !this.#plan.run.startPage?.facts.signals.searchIndex) return;
    await Promise.race([this.#readOwnIndex(call), sleep(INDEX_WAIT_MS, call.signal)]);
  }

  async #readOwnIndex(call: Call): Promise<void> {
    this.isSettled = false;
    const [{ rules }] = this.#interests;
    this.#ownIndex = await ownIndexOf(this.#plan.run, this.#directory, rules, call).catch(() => undefined);
    if (this.#ownIndex) this.#apply();
    this.isSettled = true;
  }

  /** Of the pages still to be read, the likeliest for any of these come next. */
  favour(interests: Interest[]): void {
    const known = this.#interests.map(topicOf);
    if (interests.every((interest) => known.includes(topicOf(interest)))) return;
    this.#interests = interests;
    this.#apply();
  }

  /** The run has been through its pages, and must be given no more. */
  close(): void {
    this.#isClosed = true;
  }

  /** Those of the likeliest pages known so far that are still to be read. */
  unreadFor(interest: Interest): QueuedLink[] {
    const { run } = this.#plan;
    const priorityOf = this.#rememberedPriority(interest);
    const { include } = compileRules(interest.rules);
    const likely = run.links
      .map((link) => ({ link, priority: include?.(link.url) === false ? 0 : priorityOf(link) }))
      .filter(({ priority }) => priority > 0)
      .toArray()
      .sort((a, b) => b.priority - a.priority);
    return run.unreadAmong(likely.slice(0, AWAITED_PAGES).map(({ link }) => link));
  }

  /** A caller who waits asks again and again about the same links. */
  #rememberedPriority(interest: Interest): (link: QueuedLink) => number {
    const named = this.#named(interest);
    const key = [topicOf(interest), ...named].join("\n");
    if (this.#remembered?.key !== key) this.#remembered = { key, priorities: new Map() };
    const [{ priorities }, priority] = [this.#remembered, this.#priorityFor(interest, named)];
    return (link) => priorities.getOrInsertComputed(link, ({ url, label }) => priority(url, label));
  }

  #named(interest: Interest): string[] {
    const { likeliest } = this.#plan;
    return likeliest?.slice(0, LIKELIEST_PAGES) ?? namedBy(this.#ownIndex, interest, this.#directory, LIKELIEST_PAGES);
  }

  #priorityFor(interest: Interest, named: string[]): Priority {
    const byAddress = priorityFor(interest, this.#plan.pageList);
    if (named.length === 0) return byAddress;
    const places = new Map(named.map((url, place) => [pageKeyOf(url), place]));
    return (url, label) => {
      const place = places.get(pageKeyOf(url));
      return place === undefined ? byAddress(url, label) : NAMED_PRIORITY - place;
    };
  }

  #apply(): void {
    const { run, excess } = this.#plan;
    if (excess || this.#isClosed) return;
    const named = this.#interests.map((interest) => this.#named(interest));
    const priorities = this.#interests.map((interest, i) => this.#priorityFor(interest, named[i]));
    const highest: Priority = (url, label) => Math.max(...priorities.map((priority) => priority(url, label)));
    run.reprioritize(includedFirst(highest, this.#interests[0].rules) as Priority);
    run.expect(named.flat());
  }
}
