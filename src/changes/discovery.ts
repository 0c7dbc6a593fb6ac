// The URLs that a site lists or links to now, gathered over as many calls as that takes.

import { Call } from "../base/call.ts";
import { startOf } from "../base/dates/dates.ts";
import { ScoutError } from "../base/errors.ts";
import type { SiteServices } from "../crawl/source/site.ts";
import { type SiteOptions, SiteSource } from "../crawl/source/site.ts";
import type { Coverage } from "../schemas/meta.ts";
import { isMiss } from "../sitemaps/walk/files.ts";
import { SitemapUrls } from "../sitemaps/walk/urls.ts";
import { FOUND, SnapshotTable, type UrlNumbers } from "../store/snapshots/table.ts";
import { consume } from "../urls/consume.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { directoryOf, Scope } from "../urls/scope.ts";
import type { Position, UrlBatch, UrlSource } from "../urls/source.ts";

interface SourceProgress<Source extends UrlSource> {
  source: Source;
  position?: Position;
  isDone?: boolean;
}

export interface DiscoveryOptions extends SiteOptions {
  /** A listed URL counts by its path alone, as where a staging site lists the live site's addresses. */
  ignoresHosts?: boolean;
  /** An earlier table, whose dates are shared where they are the same, to save memory. */
  known?: SnapshotTable;
}

export class Discovery {
  /** Every URL that was met, also those outside the directory. */
  readonly seen: SnapshotTable;
  /** The outermost files that were read. */
  readonly roots = new Set<string>();
  readonly failedFiles = new Map<string, { isMiss: boolean }>();
  /** Files that may be a sitemap or name one, but that failed or refused. */
  readonly failedCandidates = new Map<string, ScoutError>();
  /** The `Last-Modified` of each file that has one. */
  readonly fileDates: Record<string, number> = {};
  /** Which ways of finding URLs gave any, as indexed by FOUND. */
  readonly hasRows = [false, false, false, false];
  oldestInFeed = Number.POSITIVE_INFINITY;
  /** The URL is itself a sitemap or a feed, so all that it lists counts. */
  isOneFile = false;
  /** The second walk missed a file that the first had read, so a URL may have moved into it unseen. */
  isUnconfirmed = false;
  readonly #services: SiteServices;
  readonly #options: DiscoveryOptions;
  readonly #walk: SourceProgress<SiteSource>;
  #secondWalk: SourceProgress<SitemapUrls> | undefined;
  #scope: Scope | undefined;
  #skipsLinks = false;

  constructor(services: SiteServices, options: DiscoveryOptions, numbers: UrlNumbers) {
    this.seen = new SnapshotTable(numbers);
    this.#services = services;
    this.#options = { ...options, refresh: true, isExact: true };
    this.#walk = { source: new SiteSource(services, this.#options) };
    if (options.directory) this.#scope = new Scope(options.directory);
  }

  get source(): SiteSource {
    return this.#walk.source;
  }

  get bytes(): number {
    return this.source.bytes + this.seen.bytes;
  }

  get isDone(): boolean {
    return this.#walk.isDone ?? false;
  }

  get hasBegun(): boolean {
    return this.#walk.position !== undefined;
  }

  get followsLinks(): boolean {
    return !this.isOneFile && (this.#options.crawl === "always" || this.coverage().pages_read !== undefined);
  }

  coverage(): Coverage {
    return (this.#skipsLinks ? this.source.sitemaps : this.source).coverage();
  }

  /** Until the discovery is done, the best guess. */
  get scope(): Scope | undefined {
    if (this.isOneFile || this.#scope) return this.#scope;
    return new Scope(directoryOf(this.#options.target.url, this.#urls(FOUND.feed)));
  }

  /** Makes a test of whether a URL belongs to what is being read. */
  covers(): UrlMatcher {
    const { scope } = this;
    if (!scope) return () => true;
    return this.#options.ignoresHosts ? (url) => scope.has(scope.respelled(url)) : (url) => scope.has(url);
  }

  #urls(leastWay: number): IteratorObject<string> {
    const { found, numbers } = this.seen;
    return found
      .keys()
      .filter((id) => found[id] >= leastWay)
      .map((id) => numbers.urlOf(id));
  }

  /** Throws at the deadline, and goes on from there in the next call. */
  async read(call: Call, mustBeOneFile: boolean): Promise<void> {
    const sitemaps = this.source.sitemaps.walker;
    if (!this.hasBegun) {
      const { list, robots, seedFailure } = await sitemaps.roots(call);
      // The whole site would be read in place of the one file that is meant.
      if (mustBeOneFile && seedFailure) throw seedFailure;
      if (robots?.failure && !isMiss(robots.failure)) this.failedCandidates.set(robots.url, robots.failure);
      this.isOneFile = list[0]?.from === "input";
      if (this.isOneFile) this.#scope = undefined;
    }
    await this.#carryOn(this.#walk, call).finally(() => {
      const { rootsRead, fileDates, missing, failedGuesses } = sitemaps.outcomes;
      Object.assign(this.fileDates, fileDates);
      for (const url of rootsRead) this.roots.add(url);
      for (const { url, error } of missing) this.failedFiles.set(url, { isMiss: isMiss(error) });
      for (const { url, error } of failedGuesses) if (!isMiss(error)) this.failedCandidates.set(url, error);
    });
    if (!this.isOneFile) this.#scope ??= await this.source.scope(call);
  }

  /** A site that is rebuilt during a walk may move a URL into a file that has been read. A second walk meets it. */
  async readAgain(call: Call): Promise<void> {
    this.#secondWalk ??= {
      source: new SitemapUrls(this.#services, { ...this.#options, allowsAbsence: true, isStrict: false }),
    };
    // A call of its own accepts no copy from the first walk, and keeps its warnings to itself.
    const later = new Call({
      signal: call.signal,
      deadlineMs: call.hasDeadline ? Math.max(call.remainingMs, 1) : undefined,
    });
    const { source } = this.#secondWalk;
    await this.#carryOn(this.#secondWalk, later).finally(() => {
      later.end();
      this.isUnconfirmed ||= source.walker.outcomes.missing.some(({ url }) => !this.failedFiles.has(url));
    });
    this.isUnconfirmed ||= source.coverage().sitemaps_read < this.source.sitemaps.coverage().sitemaps_read;
  }

  async #carryOn(walk: SourceProgress<UrlSource>, call: Call): Promise<void> {
    if (walk.isDone) return;
    const stop = await consume(walk.source.batches(call, walk.position), walk.position, async (batch) => {
      this.#take(batch);
      this.#skipsLinks =
        batch.foundBy === "link" && !this.hasRows[FOUND.link] && (await this.#isListedOnOtherHost(call));
      return this.#skipsLinks ? batch.length : undefined;
    });
    walk.position = stop.position;
    walk.isDone = stop.isDone || this.#skipsLinks;
    if (stop.interruption) throw ScoutError.from(stop.interruption);
  }

  /** In that case the source would follow links needlessly, since it sees no page of its own host listed. */
  async #isListedOnOtherHost(call: Call): Promise<boolean> {
    if (!this.#options.ignoresHosts || this.#options.crawl !== "auto") return false;
    const scope = await this.source.scope(call);
    return this.#urls(FOUND.sitemap).some((url) => scope.hasBelow(scope.respelled(url)));
  }

  /** Of a URL that is listed twice the later date counts, whichever comes first. */
  #take(batch: UrlBatch): void {
    const { urls, length } = batch;
    const { known } = this.#options;
    const seen = this.seen.fit(length);
    const way = FOUND[batch.foundBy];
    const dates = batch.column("date");
    this.hasRows[way] ||= length > 0;
    const ids = seen.numbers.idsOf(urls);
    for (let row = 0; row < length; row++) {
      const id = ids[row];
      const moment = dates[row] ? startOf(dates[row]) : Number.NaN;
      if (!seen.found[id] || moment > seen.moments[id] || Number.isNaN(seen.moments[id])) {
        if (known?.found[id] && known.moments[id] === moment) seen.takeDate(id, known);
        else seen.setDate(id, moment, dates[row]);
      }
      if (way > seen.found[id]) seen.found[id] = way;
      if (way === FOUND.feed && moment < this.oldestInFeed) this.oldestInFeed = moment;
    }
  }
}
