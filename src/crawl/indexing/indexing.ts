// Reads a site's pages into the store's index. It has a call of its own, so that it can outlast those that wait for it.

import type { Progress } from "../../base/call.ts";
import { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { PATIENCE_MS } from "../../base/limits.ts";
import { sleep } from "../../base/waiting.ts";
import type { PageText } from "../../content/document.ts";
import { NO_SITEMAPS } from "../../schemas/meta.ts";
import type { RunReport } from "../../store/pages/rows.ts";
import { matcherOf, parentOf } from "../../urls/scope.ts";
import { BrowserFetcher } from "../page/browser-fetcher.ts";
import { mainText } from "../page/details.ts";
import { isUndrawn } from "../page/drawing.ts";
import type { FetcherOptions } from "../page/http-fetcher.ts";
import { OutcomeLog } from "../page/outcome-log.ts";
import { PageReader } from "../page/reader.ts";
import { isBotCheck } from "../page/record.ts";
import { FRESH_MS, StoredPages } from "../page/stored-pages.ts";
import type { RunPage, SiteRun } from "../run/site-run.ts";
import { NO_PAGES, withPages } from "../run/tally.ts";
import type { IndexingPlan } from "./plan.ts";
import { planIndexing } from "./plan.ts";
import { ReadingOrder } from "./reading-order.ts";
import type { SiteRequest, TextServices } from "./request.ts";
import { choiceOf, interestOf, startKeyOf, topicOf } from "./request.ts";

/** What failed is tried again for the next question, and after that no more often than this. */
const RETRY_MS = 10 * 60_000;
const DROPPED_AT_ONCE = 200;

export class Indexing {
  readonly site: number;
  readonly request: SiteRequest;
  /** The calls that wait for it. */
  readonly waiting = new Map<Call, SiteRequest>();
  readonly log = new OutcomeLog();
  /** Never rejects: see `error`. */
  readonly ended: Promise<void>;
  /** Why it stopped early, if it did. */
  error: ScoutError | undefined;
  /** That of the first page that failed. */
  firstFailure: ScoutError | undefined;
  hasEnded = false;
  /** A call has had its answer while this went on. */
  hasAnswered = false;
  plan: IndexingPlan | undefined;
  order: ReadingOrder | undefined;
  readonly #services: TextServices;
  readonly #call = new Call({ onProgress: (progress) => this.#tell(progress) });
  readonly #since: number;
  readonly #stored: StoredPages;
  readonly #reached = new Set<string>();

  /** `isRetry`: the run before this one had failures. */
  constructor(services: TextServices, site: number, request: SiteRequest, isRetry: boolean) {
    this.site = site;
    this.request = request;
    this.#services = services;
    this.#since = this.#call.startedAt - (request.refresh ? 0 : FRESH_MS);
    this.#stored = new StoredPages(services, { site, start: request.target.url, since: this.#since });
    this.ended = this.#index(isRetry)
      .catch((error: unknown) => {
        this.error = ScoutError.from(error);
      })
      .finally(() => {
        this.hasEnded = true;
        this.cancel();
      });
  }

  get #directory(): string {
    const { url } = this.request.target;
    return this.plan?.pageList.directory ?? (url.endsWith("/") ? url : parentOf(url));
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
    const early = (this.plan?.run.earlyPages() ?? []).map(({ url, page }) => this.#stored.name(page, url));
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
      read: Math.max(0, read - unindexed),
      failed,
      rendered,
      pending: hasEnded ? 0 : undone,
      left: left + (excess?.left ?? 0) + (hasEnded ? undone : 0),
    });
    coverage.complete &&= read > 0;
    const warnings = [
      ...(pageList?.warnings ?? []),
      ...(excess?.warning ? [excess.warning] : []),
      ...(run?.warnings() ?? []),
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

  #tell(progress: Progress): void {
    for (const call of this.waiting.keys()) call.report(progress);
  }

  async #index(isRetry: boolean): Promise<void> {
    const [services, call, { site, request, log }] = [this.#services, this.#call, this];
    const readerWith = (options: FetcherOptions): PageReader<PageText> => {
      const fetcher = new BrowserFetcher(services, { credentials: request.target.credentials, ...options });
      return new PageReader(fetcher, mainText(services.converter), { memory: this.#stored, log });
    };
    services.converter.warmUp();
    const plan = await planIndexing({ services, call, request, site, since: this.#since, readerWith });
    this.plan = plan;
    const order = new ReadingOrder(plan, interestOf(request));
    this.order = order;
    this.prioritize();
    // Whoever waits for the whole site gains nothing from its order.
    if (request.hasAnswer) await order.consultOwnIndex(call);
    await this.#readThrough(plan.run).finally(() => order.close());
    await this.#settleUnmet(plan);

    const report = this.report(true);
    // What cannot stand in for another run is kept all the same, as it may have outdated the one before.
    if (plan.excess || report.coverage.pages_read === 0 || (hasFailures(report) && !isRetry)) report.standsUntil = 0;
    else if (hasFailures(report)) report.standsUntil = Math.min(report.standsUntil, Date.now() + RETRY_MS);
    const key = { site, start: startKeyOf(request), choice: choiceOf(request, services) };
    await services.store.write("keepRun", { ...key, report, reached: [...this.#reached] }, call.signal);
    if (report.coverage.complete && plan.followsLinks && !request.rules?.exclude?.length)
      await this.#stored.keepCrawl(report.directory, report.confirmedAt, call);
  }

  /** The stored addresses in scope that this run has not confirmed. */
  async #unmet(): Promise<string[]> {
    const older = await this.#services.store.read(
      "addressesOlderThan",
      { site: this.site, moment: this.#since },
      this.#call.signal,
    );
    const isInScope = matcherOf({ directory: this.#directory, rules: this.request.rules ?? {} });
    return older.filter((url) => isInScope(url));
  }

  /** Stored pages that a failure may have hidden are asked for directly. Of the rest, only those that failed stay. */
  async #settleUnmet({ run, pageList, excess }: IndexingPlan): Promise<void> {
    const { failed, left } = run.counts();
    if ((failed > 0 || !pageList.coverage.complete) && left === 0 && !excess && !run.isSiteDown) {
      run.add(await this.#unmet());
      await this.#readThrough(run);
    }
    const stays = (url: string): boolean =>
      (run.isSiteDown || this.#hasFailed(url)) && run.judge(url).refusal !== "robots";
    const gone = (await this.#unmet()).filter((url) => !stays(url));
    for (let from = 0; from < gone.length; from += DROPPED_AT_ONCE) {
      const urls = gone.slice(from, from + DROPPED_AT_ONCE);
      await this.#services.store.write("dropAddresses", { site: this.site, urls }, this.#call.signal);
    }
  }

  #hasFailed(url: string): boolean {
    const ending = this.log.endingOf(url);
    return (
      ending?.error !== undefined && (ending.outcome === "failed" || ending.outcome === "ok" || isBotCheck(ending))
    );
  }

  /** A server's requests wait no longer than its deadline, but this has time. */
  async #readThrough(run: SiteRun<PageText>): Promise<void> {
    try {
      for await (const step of run.steps(this.#call)) if ("page" in step) await this.#take(step);
    } catch (error) {
      const isThrottled = error instanceof ScoutError && error.code === "RATE_LIMITED";
      const pauseMs = isThrottled ? 1000 * (error.details.retry_after ?? 1) : Infinity;
      if (pauseMs > PATIENCE_MS) throw error;
      await sleep(pauseMs, this.#call.signal);
      await this.#readThrough(run);
    } finally {
      await this.#stored.updates.flush();
    }
  }

  async #take({ url, page, name, isLost }: RunPage<PageText>): Promise<void> {
    // The site itself can be read, so a page that needs a browser makes the answer incomplete and no error.
    if (isLost && !isUndrawn(page)) this.firstFailure ??= page.error ?? page.contentError;
    if (isLost || page.outcome !== "ok") return;
    this.#reached.add(url);
    await this.#stored.name(page, name);
  }
}

export function hasFailures({ coverage }: RunReport): boolean {
  return coverage.sitemaps_failed + (coverage.pages_failed ?? 0) > 0;
}
