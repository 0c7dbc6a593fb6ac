// What becomes of the pages that earlier runs found, once a run has gone through the site.

import type { KnownAddress } from "../../store/pages/rows.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { PageRules } from "../../urls/scope.ts";
import { compileRules, matcherOf } from "../../urls/scope.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import { FRESH_MS } from "../page/stored-pages.ts";
import { type Sizes, sizesOf } from "../run/outages.ts";
import type { IndexingPlan } from "./plan.ts";

export interface Comparing {
  plan: IndexingPlan;
  log: OutcomeLog;
  rules: PageRules;
  /** What was checked from this moment on is not in doubt. */
  since: number;
}

export class KnownPages {
  readonly #comparing: Comparing;
  readonly #isInScope: UrlMatcher;
  readonly #addresses: KnownAddress[];
  readonly #excludesSome: boolean;

  constructor(addresses: KnownAddress[], comparing: Comparing) {
    const { plan, rules } = comparing;
    const [directory, { exclude }] = [plan.pageList.directory as string, compileRules(rules)];
    this.#comparing = comparing;
    this.#isInScope = matcherOf({ directory, rules });
    this.#addresses = addresses.filter(({ url }) => this.#isInScope(url));
    this.#excludesSome = addresses.some(({ url }) => exclude?.(url));
  }

  #unmet(): KnownAddress[] {
    const { log, since } = this.#comparing;
    return this.#addresses.filter(
      ({ url, checkedAt }) => (checkedAt < since || checkedAt > Date.now()) && !log.endingOf(url),
    );
  }

  /** Without links, a page that only a link led to is not looked for. */
  #wasSought({ isListed }: Pick<KnownAddress, "isListed">): boolean {
    return isListed || this.#comparing.plan.followsLinks;
  }

  /** The pages that something may have hidden: a failure, a sitemap that has gone, or an excluded page. */
  hidden(): string[] {
    const { run, pageList, excess } = this.#comparing.plan;
    const [{ failed, left }, { complete, sitemaps_read }] = [run.counts(), pageList.coverage];
    if (left > 0 || excess || run.isSiteDown) return [];
    const isInDoubt = ({ isListed }: KnownAddress): boolean =>
      failed > 0 || !complete || this.#excludesSome || (isListed && sitemaps_read === 0);
    return this.#unmet().flatMap((known) => (this.#wasSought(known) && isInDoubt(known) ? known.url : []));
  }

  /** Those that no sitemap lists and no page links to any more, and those that the cap left unchecked for too long. */
  gone(): string[] {
    const { run } = this.#comparing.plan;
    const isGone = (known: KnownAddress): boolean =>
      run.judge(known.url).refusal === "robots" ||
      (!run.isSiteDown && (this.#wasSought(known) || known.checkedAt < Date.now() - FRESH_MS));
    return this.#unmet().flatMap((known) => (isGone(known) ? known.url : []));
  }

  /** Whether the sitemaps were read, and no longer lead to a page that they listed. */
  get lacksListed(): boolean {
    return this.#unmet().some(({ isListed }) => isListed) && this.#comparing.plan.run.counts().left === 0;
  }

  sizes(earlier: Omit<KnownAddress, "checkedAt">[]): Sizes {
    const { log, plan } = this.#comparing;
    const hasReadAll = plan.run.counts().left === 0 && !plan.excess && !plan.run.isSiteDown;
    return sizesOf(earlier, log, this.#isInScope, (known) => hasReadAll && this.#wasSought(known));
  }

  /** The new addresses that known pages now redirect to, such as that of a notice. */
  newTargets(earlier: { url: string }[]): string[] {
    const known = new Set(earlier.map(({ url }) => url));
    return [
      ...new Set(earlier.flatMap(({ url }) => this.#comparing.log.endingOf(url)?.movedTo ?? [])).difference(known),
    ];
  }
}
