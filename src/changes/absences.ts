// The known URLs that a scan has not met, and whether it saw enough to call them removed.

import type { Call } from "../base/call.ts";
import { type CappedReader, RemovalCheck } from "../crawl/run/removal-check.ts";
import type { SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, type SnapshotTable } from "../store/snapshots/table.ts";
import { compilePatterns, type UrlMatcher } from "../urls/patterns.ts";
import type { Discovery } from "./discovery.ts";
import { LostFiles } from "./lost-files.ts";

/** What was known of the site before. */
export interface Earlier {
  table: SnapshotTable;
  facts: SnapshotFacts;
}

export interface AbsencePlan {
  exclude: string[];
  readsText: boolean;
  isWrittenOff: UrlMatcher;
}

export class Absences {
  /** Known once the discovery is done. */
  lostFiles: LostFiles | undefined;
  /** Some page that seemed to be read gave a notice in place of its links. */
  hasMetNotice = false;
  readonly #discovery: Discovery;
  readonly #earlier: Earlier | undefined;
  readonly #plan: AbsencePlan;
  readonly #isExcluded: UrlMatcher;
  /** Known pages that differ from their canonical ones only in their text. A scan that reads no text cannot find them. */
  readonly #unsought: Set<string>;
  #removalCheck: RemovalCheck | undefined;
  #hasLookedForAll = false;

  constructor(discovery: Discovery, earlier: Earlier | undefined, plan: AbsencePlan) {
    this.#discovery = discovery;
    this.#earlier = earlier;
    this.#plan = plan;
    this.#isExcluded = compilePatterns(plan.exclude);
    this.#unsought = new Set(plan.readsText ? [] : earlier?.facts.variants);
  }

  /** For when the discovery is done. Throws at the deadline, and goes on from there in the next call. */
  async lookFor(cappedReader: () => CappedReader, call: Call): Promise<void> {
    const discovery = this.#discovery;
    this.lostFiles ??= new LostFiles(discovery, this.#earlier?.facts, Date.now());
    const mayHaveMoved = (): boolean => this.#urls((way) => way === FOUND.sitemap).some(() => true);
    if (!this.#hasLookedForAll && this.hasReadSitemaps && discovery.coverage().sitemaps_read > 1 && mayHaveMoved())
      await discovery.readAgain(call);
    this.#removalCheck ??= new RemovalCheck(this.#mayBeUnlinked(), cappedReader());
    await this.#removalCheck.run(call);
    this.#hasLookedForAll = true;
  }

  /** Whether the scan would have met a known URL, had it still been there. */
  seeks(url: string): boolean {
    return !this.#unsought.has(url);
  }

  /** The sitemaps that gave the known URLs are missing, and no other was found. */
  get hasLostSitemaps(): boolean {
    const { hasRows, isDone } = this.#discovery;
    const had = (way: number): boolean => this.#earlier?.table.found.includes(way) ?? false;
    if (!isDone || hasRows[FOUND.sitemap]) return false;
    if (this.#discovery.coverage().sitemaps_read === 0) return had(FOUND.sitemap) || had(FOUND.feed);
    return hasRows[FOUND.feed] && had(FOUND.sitemap);
  }

  /** A URL may have moved into any file that failed, so after one failure no listed URL counts as removed. */
  get hasReadSitemaps(): boolean {
    return Boolean(this.lostFiles?.areAllDead) && !this.#discovery.isUnconfirmed && !this.hasLostSitemaps;
  }

  get #hasReadLinks(): boolean {
    const { pages_read = 0, pages_failed = 0, pages_left = 0 } = this.#discovery.coverage();
    return this.#discovery.isDone && pages_read > 0 && pages_failed + pages_left === 0 && !this.hasMetNotice;
  }

  /** Every sitemap was read, and every link was followed if any was. */
  get hasReadAll(): boolean {
    return this.hasReadSitemaps && (!this.#discovery.followsLinks || this.#hasReadLinks);
  }

  /** Makes a test of whether a known URL that was not met has certainly been removed. */
  removal(): (id: number) => boolean {
    if (!this.#earlier || !this.#hasLookedForAll) return () => false;
    const { found, numbers } = this.#earlier.table;
    if (!this.#discovery.followsLinks) return this.hasReadSitemaps ? (id) => found[id] !== FOUND.link : () => false;
    const hidesLinks = this.#plan.exclude.length > 0 && this.#urls(() => true).some((url) => this.#isExcluded(url));
    const gone = this.#removalCheck?.gone(this.hasReadAll && !hidesLinks);
    return (id) => gone?.has(numbers.urlOf(id)) ?? false;
  }

  /** By how they were found. */
  *#urls(wasFound: (way: number) => boolean): Generator<string> {
    if (!this.#earlier) return;
    const { found, numbers } = this.#earlier.table.fit();
    const seen = this.#discovery.seen.fit();
    const covers = this.#discovery.covers();
    for (let id = 0; id < numbers.size; id++) {
      const url = found[id] && !seen.found[id] && wasFound(found[id]) ? numbers.urlOf(id) : undefined;
      if (url && covers(url)) yield url;
    }
  }

  /** If even the start page is missing, the site is more likely down than emptied. */
  #mayBeUnlinked(): string[] {
    const { hasReadSitemaps } = this;
    if (!this.#discovery.followsLinks || !this.#discovery.coverage().pages_read) return [];
    return this.#urls((way) => way === FOUND.link || hasReadSitemaps)
      .filter((url) => !this.#isExcluded(url) && this.seeks(url) && !this.#plan.isWrittenOff(url))
      .toArray();
  }
}
