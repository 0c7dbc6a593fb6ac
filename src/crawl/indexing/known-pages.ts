// What becomes of the pages that earlier runs found, once a run has gone through the site.

import { type EarlierRuns, type KnownAddress, urlsWithText } from "../../store/pages/rows.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { compileRules, matcherOf } from "../../urls/scope.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import { FRESH_MS } from "../page/stored-pages.ts";
import { type CountedPage, expectedPages, hasWidened, type SiteCount, sizesOf } from "../run/sizes.ts";
import type { IndexingPlan } from "./plan.ts";
import type { KnownPage, SiteRequest } from "./request.ts";

export interface RunContext {
  plan: IndexingPlan;
  request: SiteRequest;
  log: OutcomeLog;
  earlierRuns: EarlierRuns;
  /** The directory that the start stood for until this run. */
  formerDirectory: string;
  /** What was checked from this moment on is not in doubt. */
  since: number;
}

type Page = Omit<KnownAddress, "checkedAt">;

export class KnownPages {
  readonly isInScope: UrlMatcher;
  /** The start now redirects out of its former directory, to one that holds it. */
  readonly hasWidened: boolean;
  readonly #context: RunContext;
  readonly #wasInScope: UrlMatcher;
  readonly #isExpected: UrlMatcher;
  /** Those in the run's directory or in the former one. The start may now lead to one in which nothing is known. */
  readonly #stored: KnownAddress[];
  readonly #saved: KnownPage[];
  readonly #excludesSome: boolean;

  constructor(addresses: KnownAddress[], context: RunContext) {
    const { plan, request, log, earlierRuns, formerDirectory } = context;
    const { rules = {}, target, savedPages = [] } = request;
    const directory = plan.pageList.directory as string;
    const { exclude } = compileRules(rules);
    this.isInScope = matcherOf({ directory, rules });
    this.hasWidened = hasWidened(target.url, formerDirectory, directory, log);
    this.#context = context;
    this.#wasInScope = matcherOf({ directory: formerDirectory, rules });
    this.#isExpected = expectedPages(earlierRuns, plan.pageList.isOneFile ? undefined : directory);
    const isOrWasInScope = ({ url }: Page): boolean => this.isInScope(url) || this.#wasInScope(url);
    this.#stored = addresses.filter(isOrWasInScope);
    this.#saved = savedPages.filter(isOrWasInScope);
    this.#excludesSome = addresses.some(({ url }) => exclude?.(url));
  }

  /** The stored pages in the scope that were due to be checked, and that the run has not asked for. */
  unmet(): KnownAddress[] {
    const { log, since } = this.#context;
    return this.#stored.filter(
      ({ url, checkedAt }) =>
        (checkedAt < since || checkedAt > Date.now()) && !log.endingOf(url) && this.isInScope(url),
    );
  }

  /** Without links, a page that only a link led to is not looked for. */
  #isWithinReach({ isListed }: Page): boolean {
    return isListed || this.#context.plan.followsLinks;
  }

  #wasSought(stored: Page): boolean {
    return this.#isWithinReach(stored) && this.#isExpected(stored.url);
  }

  get #hasReadAll(): boolean {
    const { run, excess } = this.#context.plan;
    return run.counts().left === 0 && !excess && !run.isSiteDown;
  }

  /** Those with a text that the run should have met, and has not. */
  unreached(): CountedPage[] {
    if (!this.#hasReadAll) return [];
    const isLacking = (page: Page): boolean =>
      this.isInScope(page.url) && this.#isWithinReach(page) && !this.#context.log.endingOf(page.url);
    const stored = this.unmet().filter((known) => known.likeness !== undefined && this.#wasSought(known));
    return [...stored, ...this.#onlySaved().filter(isLacking)];
  }

  /** Of the store, and of the saved copy. */
  get holdings(): CountedPage[][] {
    return [this.#stored, this.#saved];
  }

  /** Each page once, as the store has it or else the saved copy. */
  get latest(): CountedPage[] {
    return [...this.#stored, ...this.#onlySaved()];
  }

  #onlySaved(): KnownPage[] {
    const stored = urlsWithText(this.#stored);
    return this.#saved.filter(({ url }) => !stored.has(url));
  }

  /** The pages that something may have hidden: a failure, a sitemap that has gone, an excluded page or a redirect. */
  hidden(): string[] {
    if (!this.#hasReadAll) return [];
    const { run, pageList } = this.#context.plan;
    const { complete, sitemaps_read } = pageList.coverage;
    const mayHideAny = run.counts().failed > 0 || !complete || this.#excludesSome;
    const isInDoubt = ({ isListed }: Page): boolean => mayHideAny || (isListed && sitemaps_read === 0);
    const inDoubt = this.unmet().filter((known) => this.#wasSought(known) && isInDoubt(known));
    // Where each of these now leads tells a manual that has moved from one that is down.
    const left = this.hasWidened ? this.#earlierPages().filter(({ url }) => this.#wasInScope(url)) : [];
    return [...inDoubt, ...left].map(({ url }) => url);
  }

  /**
   * Those that robots.txt now forbids, or that no sitemap lists and no page links to any more. A question is answered
   * from all stored pages in its scope, so it also drops those that it had no room to check, or that have grown stale.
   */
  gone(): string[] {
    const { plan, request } = this.#context;
    const isUp = !plan.run.isSiteDown;
    const isForQuestion = request.question !== undefined && isUp;
    const isGone = (known: KnownAddress): boolean => {
      if (plan.run.judge(known.url).refusal === "robots") return true;
      if (this.#wasSought(known)) return this.#hasReadAll || isForQuestion;
      return isForQuestion && known.checkedAt < Date.now() - FRESH_MS;
    };
    return this.unmet().flatMap((known) => (isGone(known) ? known.url : []));
  }

  /** Whether the sitemaps were read, and no longer lead to a page that they listed. */
  get lacksListed(): boolean {
    const isLacking = ({ url, isListed }: Page): boolean => isListed && this.#isExpected(url);
    return this.unmet().some(isLacking) && this.#context.plan.run.counts().left === 0;
  }

  /** Of the store, and of the saved copy. */
  sizes(): SiteCount[] {
    const { log } = this.#context;
    const hasReadAll = this.#hasReadAll;
    const sizesIn = (isInScope: UrlMatcher, counts: (page: Page) => boolean): SiteCount[] => [
      sizesOf(this.#stored.filter(counts), log, isInScope, (page) => hasReadAll && this.#wasSought(page)),
      sizesOf(this.#saved.filter(counts), log, isInScope, (page) => hasReadAll && this.#isWithinReach(page)),
    ];
    return [
      ...sizesIn(this.isInScope, () => true),
      ...(this.hasWidened ? sizesIn(this.#wasInScope, ({ url }) => this.#wasInScope(url)) : []),
    ];
  }

  #earlierPages(): Page[] {
    return [...this.#stored, ...this.#saved].filter(({ likeness }) => likeness !== undefined);
  }

  /** The new addresses that known pages now redirect to, such as that of a notice. */
  newTargets(): string[] {
    const known = new Set(this.#earlierPages().map(({ url }) => url));
    const targets = new Set([...known].flatMap((url) => this.#context.log.endingOf(url)?.movedTo ?? []));
    return [...targets.difference(known)];
  }
}
