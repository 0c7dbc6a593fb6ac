// One scan of a site: its URLs, what became of those that are missing, and its pages' text.

import type { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { pathStartOf } from "../base/urls.ts";
import type { PageText } from "../content/document.ts";
import type { TextServices } from "../crawl/indexing/request.ts";
import { BrowserFetcher } from "../crawl/page/browser-fetcher.ts";
import { LINKS, mainText } from "../crawl/page/details.ts";
import type { FetcherOptions } from "../crawl/page/http-fetcher.ts";
import { sharingWith } from "../crawl/page/http-fetcher.ts";
import { OutcomeLog } from "../crawl/page/outcome-log.ts";
import type { PageMemory } from "../crawl/page/reader.ts";
import { PageReader } from "../crawl/page/reader.ts";
import type { BlockedPages } from "../crawl/run/blocked-pages.ts";
import { ListRun } from "../crawl/run/list-run.ts";
import type { CappedReader } from "../crawl/run/removal-check.ts";
import { RemovalCheck } from "../crawl/run/removal-check.ts";
import { standInWarning } from "../crawl/run/stand-ins.ts";
import { withPages } from "../crawl/run/tally.ts";
import type { Target } from "../net/target.ts";
import type { CrawlMode } from "../schemas/crawl.ts";
import type { Coverage } from "../schemas/meta.ts";
import { LocalFiles } from "../sitemaps/walk/local-files.ts";
import type { SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, type SnapshotTable, type UrlNumbers } from "../store/snapshots/table.ts";
import { shortfallOf } from "../urls/consume.ts";
import { MAX_MISSING_PER_PAGE } from "../urls/paging.ts";
import { compilePatterns, type UrlMatcher } from "../urls/patterns.ts";
import { asDirectory, type Scope } from "../urls/scope.ts";
import { Discovery, type DiscoveryOptions } from "./discovery.ts";
import { LostFiles } from "./lost-files.ts";
import { PageTexts } from "./page-texts.ts";

export interface ScanPlan extends Pick<DiscoveryOptions, "ignoresHosts" | "isStrict" | "reroute"> {
  target: Target;
  /** The target is this sitemap on disk. */
  localFile?: string;
  /** If the target is no sitemap, that is a failure. By default, if it was one before. */
  mustBeOneFile?: boolean;
  crawl: CrawlMode;
  maxPages: number;
  rules: { include?: string[]; exclude?: string[] };
  passes: UrlMatcher | undefined;
  /** Given if the pages' text is wanted. */
  memory?: PageMemory<PageText>;
  blocked?: BlockedPages;
  /** For `pages --changed`: metadata is read too, and a page that is gone counts as removed though it is listed. */
  forRecords?: boolean;
}

/** What was known of the site before. */
export interface Earlier {
  table: SnapshotTable;
  facts: SnapshotFacts;
}

/**
 * A sitemap that fails or loses a section must not move the directory, so a whole snapshot settles it. One that has
 * only the page that the start redirected to does not, since that may have been the notice of an outage.
 */
function settledDirectory({ table, facts }: Earlier, start: string): string | undefined {
  const isElsewhere = facts.directory !== asDirectory(start) && !table.found[table.numbers.idOf(start)];
  const mayBeNotice = isElsewhere && table.count() <= 1;
  return facts.isWhole && !mayBeNotice ? facts.directory : undefined;
}

export class SiteScan {
  readonly discovery: Discovery;
  readonly log = new OutcomeLog();
  /** Why the last call did not get to the end. */
  stop: ScoutError | undefined;
  /** Known once the discovery is done. */
  lostFiles: LostFiles | undefined;
  readonly #services: TextServices;
  readonly #plan: ScanPlan;
  readonly #earlier: Earlier | undefined;
  /** Known pages that differ from their canonical ones only in their text. A scan that reads no text cannot find them. */
  readonly #unsought: Set<string>;
  readonly #warnings = new Set<string>();
  #retrievedAt = Number.POSITIVE_INFINITY;
  #removalCheck: RemovalCheck | undefined;
  #texts: PageTexts | undefined;
  #hasLookedForAll = false;
  #standIns: string[] = [];

  constructor(services: TextServices, plan: ScanPlan, numbers: UrlNumbers, earlier?: Earlier) {
    const { target, localFile, crawl, maxPages, rules, memory, ignoresHosts, isStrict, reroute } = plan;
    this.#services = services;
    this.#plan = plan;
    this.#earlier = earlier;
    this.#unsought = new Set(memory ? [] : earlier?.facts.variants);
    const options = {
      target,
      crawl,
      maxPages,
      rules,
      directory: earlier && settledDirectory(earlier, target.url),
      ignoresHosts,
      isStrict,
      reroute,
      known: earlier?.table,
      awaits: (url: string, isNeeded: boolean) => (isNeeded || this.isKnown(url)) && !this.#isWrittenOff(url),
      readerWith: (http: FetcherOptions) => this.#readerWith(http),
    };
    this.discovery = new Discovery(
      services,
      localFile
        ? { ...options, files: (context, site) => new LocalFiles(localFile, context, "normalized", site) }
        : options,
      numbers,
    );
  }

  get bytes(): number {
    return this.discovery.bytes + this.log.bytes;
  }

  #readerWith(http: FetcherOptions): PageReader {
    const services = this.#services;
    const { memory } = this.#plan;
    const detail = memory
      ? mainText(services.converter, { withData: true, withMetadata: this.#plan.forRecords })
      : LINKS;
    return new PageReader<PageText>(new BrowserFetcher(services, http), detail, { memory, log: this.log });
  }

  /** For the pages that the crawl has not asked for. */
  #cappedReader(): CappedReader {
    const reader = this.#readerWith(sharingWith(this.discovery.source.sitemaps.walker));
    return { reader, log: this.log, maxPages: this.#plan.maxPages, atOnce: this.#services.concurrency };
  }

  hasMet(url: string): boolean {
    const { found, numbers } = this.discovery.seen;
    return found[numbers.idOf(url)] > 0;
  }

  /** Whether the last scan had the URL. */
  #wasKnown(url: string): boolean {
    const table = this.#earlier?.table;
    return table !== undefined && table.found[table.numbers.idOf(url)] > 0;
  }

  isKnown(url: string): boolean {
    return this.hasMet(url) || this.#wasKnown(url);
  }

  /** Counts these pages as failed after all, as the log now does. */
  retract(standIns: string[], call: Call): void {
    this.#standIns = standIns;
    this.#texts?.forgetUnread();
    for (const warning of standInWarning(this.#wantedStandIns)) call.markIncomplete(warning);
  }

  get #wantedStandIns(): string[] {
    return this.#standIns.filter((url) => this.#plan.passes?.(url) !== false);
  }

  /** Whether a page that may still be listed counts as removed. */
  isGone(url: string): boolean {
    const outcome = this.#plan.forRecords && this.log.endingOf(url)?.outcome;
    return outcome === "missing" || outcome === "forbidden";
  }

  #isWrittenOff(url: string): boolean {
    return this.#plan.blocked?.isWrittenOff(url, this.log) ?? false;
  }

  /** Whether this scan would have met a known URL, had it still been there. */
  seeks(url: string): boolean {
    return !this.#unsought.has(url);
  }

  /** Another call would get further. */
  get canGoOn(): boolean {
    return this.stop?.details.reason === "deadline" || this.stop?.code === "RATE_LIMITED";
  }

  /** A site that cannot be read is an error only if nothing is known of it. Otherwise all its URLs carry over. */
  async carryOn(call: Call): Promise<void> {
    for (const warning of this.#warnings) call.warn(warning);
    call.noteFreshness(this.#retrievedAt);
    this.stop = await this.#read(call).then(() => undefined, ScoutError.from);
    for (const warning of call.warnings) this.#warnings.add(warning);
    this.#retrievedAt = call.retrievedAt;
    if (this.stop) this.#reportStop(this.stop, call);
    for (const shortfall of this.#texts?.shortfalls() ?? []) call.markIncomplete(shortfall);
  }

  #reportStop(stop: ScoutError, call: Call): void {
    call.signal.throwIfAborted();
    const isFaultOfSite = stop.code !== "INVALID_INPUT" && stop.code !== "INTERNAL_ERROR";
    if (this.canGoOn && (this.discovery.hasBegun || this.#earlier)) {
      const shortfall = shortfallOf(stop, this.coverage());
      call.markIncomplete(`${shortfall} This answer is partial: call again with the same arguments to carry on.`);
    } else if (isFaultOfSite && this.#earlier) {
      call.markIncomplete(`The site could not be read. ${stop.marked}`);
    } else {
      throw stop;
    }
  }

  async #read(call: Call): Promise<void> {
    const { discovery } = this;
    const { mustBeOneFile = this.#earlier !== undefined && this.#earlier.facts.directory === undefined } = this.#plan;
    await discovery.read(call, mustBeOneFile);
    this.lostFiles ??= new LostFiles(discovery, this.#earlier?.facts, Date.now());
    const mayHaveMoved = (): boolean => this.#absent((way) => way === FOUND.sitemap).some(() => true);
    if (!this.#hasLookedForAll && this.hasReadSitemaps && discovery.coverage().sitemaps_read > 1 && mayHaveMoved())
      await discovery.readAgain(call);
    this.#removalCheck ??= new RemovalCheck(this.#mayBeUnlinked(), this.#cappedReader());
    await this.#removalCheck.run(call);
    this.#hasLookedForAll = true;
    await this.#checkBlockedPages(call);
    if (!this.#plan.memory) return;
    this.#texts ??= this.#planTexts();
    await this.#texts.read(call);
  }

  /** Asks for what tells whether blocked pages are written off, where the scan would not ask for it anyway. */
  async #checkBlockedPages(call: Call): Promise<void> {
    const { blocked, memory, target, maxPages } = this.#plan;
    if (!blocked || blocked.isEmpty) return;
    const { isOneFile } = this.discovery;
    // A sitemap may still list a page that was written off. Without this, a scan that reads no text would add it again.
    const wouldBeAdded = (url: string): boolean =>
      this.#earlier !== undefined && this.hasMet(url) && !this.#wasKnown(url);
    const pages = memory ? [] : [...blocked.weekLong].filter(wouldBeAdded).slice(0, maxPages);
    if (!memory && pages.length === 0) return;
    // What a refusal means depends on the start page.
    const urls = [...(isOneFile ? [] : [target.url]), ...pages].filter((url) => !this.log.endingOf(url));
    const { reader, atOnce } = this.#cappedReader();
    await new ListRun({ reader, urls, atOnce }).finish(call);
  }

  /** The sitemaps that gave the known URLs are missing, and no other was found. */
  get hasLostSitemaps(): boolean {
    const { hasRows, isDone } = this.discovery;
    const had = (way: number): boolean => this.#earlier?.table.found.includes(way) ?? false;
    if (!isDone || hasRows[FOUND.sitemap]) return false;
    if (this.discovery.coverage().sitemaps_read === 0) return had(FOUND.sitemap) || had(FOUND.feed);
    return hasRows[FOUND.feed] && had(FOUND.sitemap);
  }

  /** A URL may have moved into any file that failed, so after one failure no listed URL counts as removed. */
  get hasReadSitemaps(): boolean {
    return Boolean(this.lostFiles?.areAllDead) && !this.discovery.isUnconfirmed && !this.hasLostSitemaps;
  }

  get hasReadLinks(): boolean {
    const { pages_read = 0, pages_failed = 0, pages_left = 0 } = this.discovery.coverage();
    return this.discovery.isDone && pages_read > 0 && pages_failed + pages_left + this.#standIns.length === 0;
  }

  /** Whether a URL belongs to what is being read. */
  covers(scope: Scope | undefined = this.discovery.scope): UrlMatcher {
    if (!scope) return () => true;
    return this.#plan.ignoresHosts ? (url) => scope.has(scope.respelled(url)) : (url) => scope.has(url);
  }

  /** Makes a test of whether a known URL that was not met has certainly been removed. */
  removal(): (id: number) => boolean {
    const { discovery } = this;
    if (!this.#earlier || !this.#hasLookedForAll) return () => false;
    const { found, numbers } = this.#earlier.table;
    if (!discovery.followsLinks) return this.hasReadSitemaps ? (id) => found[id] !== FOUND.link : () => false;
    const { exclude = [] } = this.#plan.rules;
    const isExcluded = compilePatterns(exclude);
    const hidesLinks = exclude.length > 0 && this.#absent(() => true).some((id) => isExcluded(numbers.urlOf(id)));
    const hasReadAll = this.hasReadLinks && this.hasReadSitemaps && !hidesLinks;
    const gone = this.#removalCheck?.gone(hasReadAll);
    return (id) => gone?.has(numbers.urlOf(id)) ?? false;
  }

  coverage(): Coverage {
    const listed = this.discovery.coverage();
    const missing = [...new Set([...this.discovery.failedFiles.keys(), ...(listed.missing ?? [])])].slice(
      0,
      MAX_MISSING_PER_PAGE,
    );
    const coverage = { ...listed, complete: listed.complete && !this.stop, ...(missing.length > 0 && { missing }) };
    if (!this.#texts) return coverage;
    const { read, failed, pending, left } = this.#texts.counts();
    const { pages_read = 0, pages_failed = 0, pages_left = 0 } = listed;
    const standIns = this.#wantedStandIns.length;
    return withPages(coverage, {
      read: Math.max(Math.max(read, pages_read) - standIns, 0),
      failed: Math.max(failed, pages_failed) + standIns,
      pending,
      left: left + pages_left,
    });
  }

  /** The known URLs that have not been met, by how they were found. */
  *#absent(wasFound: (way: number) => boolean): Generator<number> {
    if (!this.#earlier) return;
    const { found, numbers } = this.#earlier.table.fit();
    const seen = this.discovery.seen.fit();
    const covers = this.covers();
    for (let id = 0; id < numbers.size; id++)
      if (found[id] && !seen.found[id] && wasFound(found[id]) && covers(numbers.urlOf(id))) yield id;
  }

  /** If even the start page is missing, the site is more likely down than emptied. */
  #mayBeUnlinked(): string[] {
    const { discovery, hasReadSitemaps } = this;
    if (!discovery.followsLinks || !discovery.coverage().pages_read) return [];
    const isExcluded = compilePatterns(this.#plan.rules.exclude ?? []);
    const urls = this.#absent((way) => way === FOUND.link || hasReadSitemaps).map((id) =>
      discovery.seen.numbers.urlOf(id),
    );
    return urls.filter((url) => !isExcluded(url) && this.seeks(url) && !this.#isWrittenOff(url)).toArray();
  }

  #planTexts(): PageTexts {
    const { seen, scope } = this.discovery;
    const { passes, ignoresHosts } = this.#plan;
    const wanted: number[] = [];
    const others: number[] = [];
    const covers = this.covers();
    for (let id = 0; id < seen.numbers.size; id++) {
      const url = seen.found[id] ? seen.numbers.urlOf(id) : undefined;
      if (url && covers(url)) (!passes || passes(url) ? wanted : others).push(id);
    }
    const addressOf = (id: number): string => {
      const url = seen.numbers.urlOf(id);
      return !scope || scope.has(url) ? url : scope.origin + url.slice(pathStartOf(url));
    };
    const hadText = (id: number): boolean => Boolean(this.#earlier?.table.texts[id]) && !this.isGone(addressOf(id));
    const plan = {
      seen,
      wanted,
      others: ignoresHosts ? [] : others,
      addressOf,
      hadText,
      isWrittenOff: (url: string) => this.#isWrittenOff(url),
    };
    return new PageTexts(plan, this.#cappedReader());
  }
}
