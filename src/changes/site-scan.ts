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
import { noticeWarning } from "../crawl/run/shared-texts.ts";
import { withPages } from "../crawl/run/tally.ts";
import type { Target } from "../net/target.ts";
import type { CrawlMode } from "../schemas/crawl.ts";
import type { Coverage } from "../schemas/meta.ts";
import { LocalFiles } from "../sitemaps/walk/local-files.ts";
import type { UrlNumbers } from "../store/snapshots/table.ts";
import { shortfallOf } from "../urls/consume.ts";
import { MAX_MISSING_PER_PAGE } from "../urls/paging.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { asDirectory } from "../urls/scope.ts";
import { Absences, type Earlier } from "./absences.ts";
import { Discovery, type DiscoveryOptions } from "./discovery.ts";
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
  readonly absences: Absences;
  readonly log = new OutcomeLog();
  /** Why the last call did not get to the end. */
  stop: ScoutError | undefined;
  readonly #services: TextServices;
  readonly #plan: ScanPlan;
  readonly #earlier: Earlier | undefined;
  readonly #warnings = new Set<string>();
  #retrievedAt = Number.POSITIVE_INFINITY;
  #texts: PageTexts | undefined;
  /** How many of the pages that the answer is about gave a notice. */
  #withNotice = 0;

  constructor(services: TextServices, plan: ScanPlan, numbers: UrlNumbers, earlier?: Earlier) {
    const { target, localFile, crawl, maxPages, rules, memory, ignoresHosts, isStrict, reroute } = plan;
    this.#services = services;
    this.#plan = plan;
    this.#earlier = earlier;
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
    this.absences = new Absences(this.discovery, earlier, {
      exclude: rules.exclude ?? [],
      readsText: memory !== undefined,
      isWrittenOff: (url) => this.#isWrittenOff(url),
    });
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
  retract(withNotice: string[], call: Call): void {
    const wanted = withNotice.filter((url) => this.#plan.passes?.(url) !== false);
    this.#withNotice = wanted.length;
    this.absences.hasMetNotice = true;
    this.#texts?.forgetUnread();
    for (const warning of noticeWarning(wanted)) call.markIncomplete(warning);
  }

  /** Whether a page that may still be listed counts as removed. */
  isGone(url: string): boolean {
    const outcome = this.#plan.forRecords && this.log.endingOf(url)?.outcome;
    return outcome === "missing" || outcome === "forbidden";
  }

  #isWrittenOff(url: string): boolean {
    return this.#plan.blocked?.isWrittenOff(url, this.log) ?? false;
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
    this.#texts?.report(call);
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
    const { mustBeOneFile = this.#earlier !== undefined && this.#earlier.facts.directory === undefined } = this.#plan;
    await this.discovery.read(call, mustBeOneFile);
    await this.absences.lookFor(() => this.#cappedReader(), call);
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
    return withPages(coverage, {
      read: Math.max(Math.max(read, pages_read) - this.#withNotice, 0),
      failed: Math.max(failed, pages_failed) + this.#withNotice,
      pending,
      left: left + pages_left,
    });
  }

  #planTexts(): PageTexts {
    const { seen, scope } = this.discovery;
    const { passes, ignoresHosts } = this.#plan;
    const wanted: number[] = [];
    const others: number[] = [];
    const covers = this.discovery.covers();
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
