// Reads a site's pages into the store's index. It has a call of its own, so that it can outlast those that wait for it.

import type { Progress } from "../../base/call.ts";
import { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_THROTTLED_MS } from "../../base/limits.ts";
import { sleep } from "../../base/waiting.ts";
import type { PageText } from "../../content/document.ts";
import { NO_SITEMAPS } from "../../schemas/meta.ts";
import { type KnownAddress, type RunReport, urlsWithText } from "../../store/pages/rows.ts";
import type { SiteKey } from "../../store/pages/sites.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { asDirectory, parentOf } from "../../urls/scope.ts";
import { BrowserFetcher } from "../page/browser-fetcher.ts";
import { mainText } from "../page/details.ts";
import { isUndrawn } from "../page/drawing.ts";
import type { FetcherOptions } from "../page/http-fetcher.ts";
import { OutcomeLog } from "../page/outcome-log.ts";
import { PageReader } from "../page/reader.ts";
import { isBotCheck } from "../page/record.ts";
import { FRESH_MS, StoredPages } from "../page/stored-pages.ts";
import { writtenOffWarning } from "../run/blocked-pages.ts";
import { Outages } from "../run/outages.ts";
import { noticeWarning } from "../run/shared-texts.ts";
import type { RunPage, SiteRun } from "../run/site-run.ts";
import { NO_PAGES, withPages } from "../run/tally.ts";
import { pagesBehindNotice } from "./behind-notice.ts";
import { KnownPages } from "./known-pages.ts";
import type { IndexingPlan } from "./plan.ts";
import { planIndexing } from "./plan.ts";
import { ReadingOrder } from "./reading-order.ts";
import type { SiteRequest, TextServices } from "./request.ts";
import { choiceOf, interestOf, startKeyOf, topicOf } from "./request.ts";

/** What failed is tried again for the next question, and after that no more often than this. */
const RETRY_MS = 10 * 60_000;

export interface SiteInStore {
  site: number;
  key: SiteKey;
  /** Of the last run from the same start. */
  report?: RunReport;
}

export class Indexing {
  readonly site: number;
  readonly request: SiteRequest;
  /** The calls that wait for it. */
  readonly waiting = new Map<Call, SiteRequest>();
  readonly log = new OutcomeLog();
  /** The pages that it has found `ok`, by their names. */
  readonly named = new Map<string, { isListed: boolean }>();
  /** Never rejects: see `error`. */
  readonly ended: Promise<void>;
  /** Why it stopped early, if it did. */
  error: ScoutError | undefined;
  /** The error of the first page that failed. */
  firstFailure: ScoutError | undefined;
  hasEnded = false;
  /** A call has had its answer while this went on. */
  hasAnswered = false;
  plan: IndexingPlan | undefined;
  order: ReadingOrder | undefined;
  /** Why the site is taken to be down, if it is. */
  heldBack: string | undefined;
  writtenOff = new Set<string>();
  /** The stored addresses in its scope that it did not ask for, such as those past its cap. */
  unchecked = new Set<string>();
  readonly #services: TextServices;
  readonly #call = new Call({ onProgress: (progress) => this.#reportProgress(progress) });
  readonly #since: number;
  readonly #stored: StoredPages;
  readonly #reached = new Set<string>();
  readonly #earlier: SiteInStore;
  /** Of the last run from this start. It stays the directory while the site is down. */
  #formerDirectory: string | undefined;
  /** The run counted them as read, but they gave a notice. */
  #withNotice: string[] = [];

  constructor(services: TextServices, earlier: SiteInStore, request: SiteRequest) {
    const { site } = earlier;
    this.site = site;
    this.#earlier = earlier;
    this.#formerDirectory = earlier.report?.directory;
    this.request = request;
    this.#services = services;
    this.#since = this.#call.startedAt - (request.refresh ? 0 : FRESH_MS);
    this.#stored = new StoredPages(services, { site, start: request.target.url, since: this.#since });
    this.ended = this.#index()
      .catch(async (error: unknown) => {
        this.error = ScoutError.from(error);
        await this.#stored.rollBack({ isSiteDown: false }).catch(() => {});
      })
      .finally(() => {
        this.hasEnded = true;
        this.cancel();
      });
  }

  get #directory(): string {
    const { url } = this.request.target;
    // A notice may have led the run elsewhere.
    const earlier = this.heldBack || this.plan?.run.isSiteDown ? this.#formerDirectory : undefined;
    return earlier ?? this.plan?.pageList.directory ?? (url.endsWith("/") ? url : parentOf(url));
  }

  /** Whether it takes only the likeliest pages for a question other than this one. */
  isForAnother(request: Pick<SiteRequest, "question" | "terms">): boolean {
    return this.plan?.likeliest !== undefined && topicOf(request) !== topicOf(this.request);
  }

  /** Of the pages still to be read, the likeliest for the waiting calls' questions come next. */
  prioritize(): void {
    this.order?.favour(Array.from(this.waiting.values(), interestOf));
  }

  /** Puts what has been read into the index, even the pages that the run holds back behind a slow one. */
  async flush(): Promise<void> {
    const early = (this.plan?.run.earlyPages() ?? []).map(({ url, page }) =>
      this.#stored.name(page, url, this.plan?.run.isListed(url) ?? false),
    );
    await Promise.all([...early, this.#stored.updates.flush()]);
  }

  cancel(): void {
    this.#call.cancel();
  }

  report(hasEnded = this.hasEnded): RunReport {
    const { run, pageList, excess } = this.plan ?? {};
    const { read, failed, pending, left, rendered } = run?.counts() ?? NO_PAGES;
    const { unindexed } = this.#stored.updates;
    const undone = hasEnded && !this.error ? 0 : Math.max(1, pending + unindexed);
    const coverage = withPages(pageList?.coverage ?? NO_SITEMAPS, {
      read: Math.max(0, read - unindexed - this.#withNotice.length),
      failed: failed + this.#withNotice.length,
      rendered,
      pending: hasEnded ? 0 : undone,
      left: left + (excess?.left ?? 0) + (hasEnded ? undone : 0),
    });
    coverage.complete &&= read > 0 && !this.heldBack;
    const warnings = [
      ...(this.heldBack ? [this.heldBack] : []),
      ...noticeWarning(this.#withNotice),
      ...(pageList?.warnings ?? []),
      ...(excess?.warning ? [excess.warning] : []),
      ...(run?.warnings() ?? []),
      ...writtenOffWarning(this.writtenOff),
    ];
    const confirmedAt = Math.min(this.#call.retrievedAt, pageList?.listedAt ?? Date.now());
    const { maxPages } = this.request;
    return {
      directory: this.#directory,
      confirmedAt,
      standsUntil: confirmedAt + FRESH_MS,
      maxPages,
      coverage,
      warnings,
      ...(rendered && { rendered: [...this.#call.rendered] }),
    };
  }

  #reportProgress(progress: Progress): void {
    for (const call of this.waiting.keys()) call.report(progress);
  }

  async #index(): Promise<void> {
    const { site, request, log } = this;
    const services = this.#services;
    const call = this.#call;
    services.converter.warmUp();
    const outages = await this.#recallOutages();
    const addresses = await this.#stored.known(call);
    const readerWith = (options: FetcherOptions): PageReader<PageText> => {
      const fetcher = new BrowserFetcher(services, { credentials: request.target.credentials, ...options });
      return new PageReader(fetcher, mainText(services.converter), { memory: this.#stored, log });
    };
    const plan = await planIndexing({ services, call, request, site, since: this.#since, readerWith });

    // The answer lacks something if one of these is blocked: a page that was ever read, or that the run needs.
    const awaited = urlsWithText([...addresses, ...(request.savedPages ?? [])]);
    const awaits = (url: string, isNeeded: boolean): boolean => {
      if (isNeeded) awaited.add(url);
      return awaited.has(url) && !outages.blocked.isWrittenOff(url, log);
    };
    plan.run.choose({ awaits });
    this.plan = plan;
    await this.#readLikeliestFirst(plan);
    await this.#settle(plan, addresses, outages, (url) => awaited.has(url));
    await this.#keepReport(plan);
  }

  #recallOutages(): Promise<Outages> {
    const { target, rules = {}, crawl = "always", allowsShrink } = this.request;
    const job = { destination: "index", rules, readsText: true, mode: crawl } as const;
    const options = { ...job, key: this.#earlier.key, start: target.url, allowsShrink };
    return Outages.recall(this.#services.store, options, this.#call);
  }

  async #readLikeliestFirst(plan: IndexingPlan): Promise<void> {
    const order = new ReadingOrder(plan, interestOf(this.request));
    this.order = order;
    this.prioritize();
    // Whoever waits for the whole site gains nothing from its order.
    if (this.request.hasAnswer) await order.consultOwnIndex(this.#call);
    await this.#readThrough(plan.run).finally(() => order.close());
  }

  /** Judges the run, and only then lets it overwrite and remove. */
  async #settle(plan: IndexingPlan, addresses: KnownAddress[], outages: Outages, isAwaited: UrlMatcher): Promise<void> {
    const { request, log } = this;
    const call = this.#call;
    const formerDirectory = this.#formerDirectory ?? asDirectory(request.target.url);
    const earlierRuns = await this.#stored.earlierRuns(call, startKeyOf(request));
    const known = new KnownPages(addresses, { plan, request, log, earlierRuns, formerDirectory, since: this.#since });
    const reader = new PageReader(plan.run.fetcher, mainText(this.#services.converter), { isProbe: true });
    const behindNotice = await pagesBehindNotice(
      { known, sharedTexts: outages.sharedTexts, request, log, reader },
      call,
    );
    const hidden = new Set([...known.hidden(), ...behindNotice]);
    const unreached = new Set(hidden.values().filter((url) => !log.endingOf(url)));
    plan.run.add(hidden);
    await this.#readThrough(plan.run);

    const findings = {
      directory: this.#formerDirectory ?? (plan.pageList.directory as string),
      sizes: known.sizes(),
      fileDates: plan.pageList.fileDates ?? {},
      lacksListed: known.lacksListed,
      earlierTexts: { holdings: known.holdings, isReached: (url: string) => !unreached.has(url) },
    };
    const { heldBack, withNotice } = await outages.judge(findings, log, isAwaited, call);
    this.heldBack = heldBack;
    this.#withNotice = withNotice.filter(known.isInScope);
    for (const url of withNotice) this.named.delete(url);
    if (this.heldBack) {
      if (known.hasWidened) this.#formerDirectory = formerDirectory;
      await this.#stored.rollBack({ isSiteDown: true });
      await this.#stored.drop(known.newTargets(), call);
      return;
    }
    this.writtenOff = outages.blocked.writtenOff(log);
    if (!plan.run.isSiteDown) this.unchecked = new Set(known.unmet().map(({ url }) => url));
    await this.#stored.commit(log, known.isInScope, call);
    await this.#stored.retract(withNotice, addresses, call);
    await this.#stored.drop([...known.gone(), ...this.writtenOff], call);
  }

  /** A report that cannot stand in for another run is stored all the same, since it replaces one that may be wrong now. */
  async #keepReport(plan: IndexingPlan): Promise<void> {
    const { site, request } = this;
    const report = this.report(true);
    const { sitemaps_failed, pages_failed = 0, pages_read, complete } = report.coverage;
    const hasFailures = sitemaps_failed + pages_failed > 0 || this.heldBack !== undefined || this.log.mayShowOutage;
    const isRetry = this.#earlier.report?.awaitsRetry && !request.refresh;
    report.awaitsRetry = hasFailures;
    if (plan.excess || this.heldBack || pages_read === 0 || (hasFailures && !isRetry)) report.standsUntil = 0;
    else if (hasFailures) report.standsUntil = Math.min(report.standsUntil, Date.now() + RETRY_MS);
    const key = { site, start: startKeyOf(request), choice: choiceOf(request, this.#services) };
    await this.#services.store.write("keepRun", { ...key, report, reached: [...this.#reached] }, this.#call.signal);
    if (complete && plan.followsLinks && !request.rules?.exclude?.length)
      await this.#stored.keepCrawl(report.directory, report.confirmedAt, this.#call);
  }

  /** A request gives up when the site asks for a long pause. This run has no deadline, so it waits and goes on. */
  async #readThrough(run: SiteRun<PageText>): Promise<void> {
    try {
      for await (const step of run.steps(this.#call)) if ("page" in step) await this.#take(step, run);
    } catch (error) {
      const isThrottled = error instanceof ScoutError && error.code === "RATE_LIMITED";
      const pauseMs = isThrottled ? 1000 * (error.details.retry_after ?? 1) : Infinity;
      if (pauseMs > MAX_THROTTLED_MS) throw error;
      await sleep(pauseMs, this.#call.signal);
      await this.#readThrough(run);
    } finally {
      await this.#stored.updates.flush();
    }
  }

  async #take({ url, asked, page, name, isLost }: RunPage<PageText>, run: SiteRun<PageText>): Promise<void> {
    // The site itself can be read, so a page that needs a browser makes the answer incomplete and no error.
    if (isLost && !isUndrawn(page) && (page.outcome !== "blocked" || isBotCheck(page)))
      this.firstFailure ??= page.error ?? page.contentError;
    if (isLost || page.outcome !== "ok") return;
    this.#reached.add(url);
    const isListed = run.isListed(asked) || run.isListed(url);
    if (name !== undefined) this.named.set(name, { isListed });
    await this.#stored.name(page, name ?? null, isListed);
  }
}
