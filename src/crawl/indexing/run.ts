// One run through a site's pages into the store. It has a call of its own, so that it can outlast those that wait for it.

import { Call, type Progress } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { PATIENCE_MS } from "../../base/limits.ts";
import { sleep } from "../../base/waiting.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { RunReport } from "../../store/pages/types.ts";
import { parentOf } from "../../urls/scope.ts";
import { Crawl } from "../links/crawl.ts";
import type { CrawlOutcome, Loaded, PageLoader } from "../links/types.ts";
import type { IndexingServices } from "./needs.ts";
import type { IndexedPage } from "./page-answer.ts";
import { planRun, priorityIn, type RunPlan } from "./plan.ts";
import { choiceOf, FRESH_MS, type SiteRequest } from "./request.ts";
import { StoreLoader } from "./store-loader.ts";
import { dropUrls, isSiteDown, unmetUrls } from "./unmet.ts";
import { UpdateQueue, updateFor } from "./updates.ts";

/** Loads beyond the host's limit, for the pages that are being converted. */
const CONVERTING_AT_ONCE = 6;
/** What failed is tried again for the next question, and after that no more often than this. */
const RETRY_MS = 10 * 60_000;
const NO_SITEMAPS: Coverage = { complete: true, sitemaps_read: 0, sitemaps_failed: 0, sitemaps_pending: 0 };

function withoutLinks(loaded: Loaded<IndexedPage>): Loaded<IndexedPage> {
  if ("page" in loaded) return { page: { ...loaded.page, links: [] } };
  const { follow } = loaded;
  return { ...loaded, follow: follow && ((call) => follow(call).then(withoutLinks)) };
}

export class IndexingRun {
  readonly site: number;
  readonly request: SiteRequest;
  /** The calls that wait for it. */
  readonly waiting = new Set<Call>();
  /** Never rejects: see `error`. */
  readonly ended: Promise<void>;
  /** Why it stopped early, if it did. */
  error: ScoutError | undefined;
  /** That of the first page that failed. */
  firstFailure: ScoutError | undefined;
  hasEnded = false;
  readonly #services: IndexingServices;
  readonly #call = new Call({ onProgress: (progress) => this.#tell(progress) });
  readonly #since: number;
  readonly #loader: StoreLoader;
  readonly #updates: UpdateQueue;
  readonly #reached = new Set<string>();
  readonly #failed: string[] = [];
  #latest: SiteRequest;
  #shells = 0;
  #plan: RunPlan | undefined;
  #crawl: Crawl<IndexedPage> | undefined;
  #directory: string;

  /** `isRetry`: the run before this one had failures. */
  constructor(services: IndexingServices, site: number, request: SiteRequest, isRetry: boolean) {
    const { target, refresh = false } = request;
    this.site = site;
    this.request = this.#latest = request;
    this.#services = services;
    this.#since = this.#call.startedAt - (refresh ? 0 : FRESH_MS);
    this.#directory = target.url.endsWith("/") ? target.url : parentOf(target.url);
    this.#loader = new StoreLoader(services, { site, target, refresh, since: this.#since });
    this.#updates = new UpdateQueue(services.store, site, this.#call.signal);
    this.ended = this.#index(isRetry)
      .catch((error: unknown) => {
        this.error = ScoutError.from(error);
      })
      .finally(() => {
        this.hasEnded = true;
        this.cancel();
      });
  }

  /** Whether it takes only the likeliest pages for a question other than this one. */
  isForAnother({ question }: SiteRequest): boolean {
    return this.#plan?.excess?.warning !== undefined && question !== this.request.question;
  }

  /** Of the pages still to be read, the likeliest for this request's question come next. */
  favour(request: SiteRequest): void {
    if (request.question === this.#latest.question) return;
    this.#latest = request;
    const priority = this.#plan && !this.#plan.excess && priorityIn(this.#plan.pageList, request);
    if (priority) this.#crawl?.reprioritize(priority);
  }

  /** Puts what has been read into the store, even the pages that the crawl holds back behind a slow one. */
  async flush(): Promise<void> {
    const early = (this.#crawl?.earlyPages() ?? []).filter(({ page }) => page.document);
    const added = early.map(({ url, page: { answer, document } }) =>
      this.#updates.add({ url, entry: url, checkedAt: Date.now(), answer, document }),
    );
    await Promise.all([...added, this.#updates.flush()]);
  }

  cancel(): void {
    this.#call.cancel();
  }

  report(): RunReport {
    return this.#report(this.hasEnded);
  }

  #report(hasEnded: boolean): RunReport {
    const { pageList, excess } = this.#plan ?? {};
    const counts = this.#crawl?.counts() ?? { read: 0, failed: 0, pending: 0, left: 0 };
    const { unwritten } = this.#updates;
    const undone = hasEnded && !this.error ? 0 : Math.max(1, counts.pending + unwritten);
    const left = counts.left + (excess?.left ?? 0) + (hasEnded ? undone : 0);
    const sitemaps = pageList?.coverage ?? NO_SITEMAPS;
    const coverage: Coverage = {
      ...sitemaps,
      complete: sitemaps.complete && counts.read > this.#shells && undone + counts.failed + left === 0,
      pages_read: Math.max(0, counts.read - unwritten),
      pages_failed: counts.failed,
      pages_pending: hasEnded ? 0 : undone,
      pages_left: left,
    };
    const shells = this.#shells > 0 && counts.read > 1;
    const warnings = [
      ...(pageList?.warnings ?? []),
      ...(excess?.warning ? [excess.warning] : []),
      ...(this.#crawl?.warnings() ?? []),
      ...(shells ? [`The text of ${counted(this.#shells, "page")} needs JavaScript, and was not read.`] : []),
    ];
    const confirmedAt = Math.min(this.#call.retrievedAt, pageList?.listedAt ?? Date.now());
    const { maxPages } = this.request;
    const report = { directory: this.#directory, confirmedAt, maxPages, coverage, warnings, failed: this.#failed };
    return { ...report, standsUntil: confirmedAt + FRESH_MS };
  }

  #tell(progress: Progress): void {
    for (const call of this.waiting) call.report(progress);
  }

  async #index(isRetry: boolean): Promise<void> {
    const [services, call, { site, request }] = [this.#services, this.#call, this];
    const key = { site, start: request.target.url, choice: choiceOf(request) };
    const plan = await planRun({ services, call, request, site, since: this.#since, arrive: () => this.#arrive() });
    const { crawl: crawlPlan, pageList, excess } = plan;
    const priority = this.#latest === request || excess ? crawlPlan.priority : priorityIn(pageList, this.#latest);
    const atOnce = services.concurrency + CONVERTING_AT_ONCE;
    const crawl = new Crawl({ ...crawlPlan, priority, atOnce, loader: this.#loaderFor(plan) });
    [this.#plan, this.#crawl] = [plan, crawl];
    this.#directory = crawlPlan.directory ?? (await crawl.scope(call)).directory;
    await this.#readThrough(crawl);
    await this.#settleUnmet(crawl, plan);
    const report = this.#report(true);
    // What cannot stand in for another run is kept all the same, as it may have outdated the one before.
    if (excess || report.coverage.pages_read === 0 || (hasFailures(report) && !isRetry)) report.standsUntil = 0;
    else if (hasFailures(report)) report.standsUntil = Math.min(report.standsUntil, Date.now() + RETRY_MS);
    await services.store.write("keepRun", { ...key, report, reached: [...this.#reached] }, call.signal);
  }

  /** Stored pages that a failure may have hidden are asked for directly. Of the rest, only those that failed stay. */
  async #settleUnmet(crawl: Crawl<IndexedPage>, { pageList, excess }: RunPlan): Promise<void> {
    const [{ store }, call, { site }] = [this.#services, this.#call, this];
    const scope = { site, directory: this.#directory, rules: this.request.rules ?? {} };
    const { failed, left } = crawl.counts();
    if ((failed > 0 || !pageList.coverage.complete) && left === 0 && !excess && !isSiteDown(crawl)) {
      crawl.add(await unmetUrls(store, call, scope, this.#since));
      await this.#readThrough(crawl);
    }
    const [isDown, failures] = [isSiteDown(crawl), new Set(this.#failed)];
    const stays = (url: string): boolean => (isDown || failures.has(url)) && crawl.judge(url).refusal !== "robots";
    const unmet = await unmetUrls(store, call, scope, this.#since);
    await dropUrls(
      store,
      call,
      site,
      unmet.filter((url) => !stays(url)),
    );
  }

  /** What sitemaps list has passed robots.txt already, so pages that are stored need no request for it. */
  #loaderFor({ followsLinks }: RunPlan): PageLoader<IndexedPage> {
    return followsLinks ? this.#loader : { load: (url, call) => this.#loader.loadListed(url, call).then(withoutLinks) };
  }

  async #arrive(): Promise<{ url: string; page?: IndexedPage }> {
    const start = this.request.target.url;
    const loader: PageLoader<IndexedPage> = { load: (url, call) => this.#loader.load(url, call) };
    let arrival: { url: string; page?: IndexedPage } = { url: start };
    for await (const outcome of new Crawl({ start, loader, maxPages: 1, atOnce: 1 }).outcomes(this.#call)) {
      await this.#store(outcome);
      arrival = { url: outcome.url, page: outcome.kind === "page" ? outcome.page : undefined };
    }
    await this.#updates.flush();
    this.#loader.lookAgain();
    return arrival;
  }

  /** A server's requests wait no longer than its deadline, but a run has time. */
  async #readThrough(crawl: Crawl<IndexedPage>): Promise<void> {
    try {
      for await (const outcome of crawl.outcomes(this.#call)) await this.#take(outcome, crawl);
    } catch (error) {
      const pauseMs =
        error instanceof ScoutError && error.code === "RATE_LIMITED"
          ? 1000 * (error.details.retry_after ?? 1)
          : Infinity;
      if (pauseMs > PATIENCE_MS) throw error;
      await sleep(pauseMs, this.#call.signal);
      await this.#readThrough(crawl);
    } finally {
      await this.#updates.flush();
    }
  }

  async #take(outcome: CrawlOutcome<IndexedPage>, crawl: Crawl<IndexedPage>): Promise<void> {
    if (outcome.kind === "page") {
      this.#reached.add(outcome.url);
      if (outcome.page.needsScripts) this.#shells++;
    } else if (outcome.kind === "failed" && !outcome.isGone) {
      if (outcome.error.details.reason === "store") throw outcome.error;
      this.#failed.push(outcome.url);
      this.firstFailure ??= outcome.error;
    }
    const { read, pending } = crawl.counts();
    this.#call.report({ pagesRead: read, pagesPending: pending });
    await this.#store(outcome);
  }

  async #store(outcome: CrawlOutcome<IndexedPage>): Promise<void> {
    const update = updateFor(outcome, this.#loader.servedFromStore(outcome.url));
    if (update) await this.#updates.add(update);
  }
}

export function hasFailures({ coverage }: RunReport): boolean {
  return coverage.sitemaps_failed + (coverage.pages_failed ?? 0) > 0;
}
