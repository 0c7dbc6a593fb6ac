// Leaves the parts of a site that make up addresses without end.
//
// A page with no new text is stale, and the links that only it gives are suspect. Suspect links share a budget of
// requests, which resets when one leads to new text. So a list of real pages is read to its end, however long it is.

import type { UrlMatcher } from "../../urls/patterns.ts";
import type { PageRecord } from "../page/record.ts";
import { AddressRules, RandomTokens } from "./address-rules.ts";
import { NewTextJudge } from "./new-text.ts";
import type { Probe } from "./probe.ts";
import type { QueuedLink, Referrer } from "./queued-link.ts";
import { trapWarnings } from "./report.ts";
import { RequestBudget } from "./request-budget.ts";
import { areaOf, hasToken, isPageOfList, shapeOf, templateOf } from "./shapes.ts";
import { UrlPattern } from "./url-pattern.ts";

/** The budget for everything that one stale page leads to, whatever the shapes of the addresses. */
const BRANCH_REQUESTS = 150;
const VIOLATION_REQUESTS = 30;
const MIN_FEEDERS = 3;
/** A list is followed for this many pages without suspicion, as long as each shows a new selection of known text. */
const MAX_TRUSTED_PAGES = 150;

interface TrapsOptions {
  isExempt: UrlMatcher | undefined;
  /** Puts a link that was held back into the queue again. */
  release(link: QueuedLink): void;
}

export class Traps {
  /** By address. */
  readonly #held = new Map<string, QueuedLink>();
  readonly #options: TrapsOptions;
  readonly #judge = new NewTextJudge();
  readonly #rules = new AddressRules();
  readonly #tokens = new RandomTokens();
  readonly #patterns = new Map<string, UrlPattern>();
  readonly #budgets = new Map<string, RequestBudget>();
  readonly #stale = new Set<QueuedLink>();
  readonly #toProbe = new Set<UrlPattern>();

  constructor(options: TrapsOptions) {
    this.#options = options;
  }

  /** How many links are held back at present. */
  get heldBack(): number {
    return this.#held.size;
  }

  get bytes(): number {
    return this.#judge.bytes + this.#tokens.bytes + 400 * this.#patterns.size;
  }

  /** Judges the page at `url` that `link` led to, and marks the suspect ones among the new links `found` on it. */
  examine(link: QueuedLink, url: string, page: PageRecord, found: QueuedLink[]): void {
    const suspected = link.suspicion?.stale;
    if (found.length === 0 && !suspected) return;
    const pattern = this.#patternOf(url);
    if (suspected && !url.startsWith(link.url)) suspected.pattern.noteRedirect();
    const novelty = this.#judge.noveltyOf(page, url, link.from);
    // Text that changes on every request on the linking page probably does so on this page too.
    const isFresh = novelty.letters > Math.max(pattern.noise, suspected?.source.measuredNoise ?? 0);
    if (!isFresh) this.#stale.add(link);
    if (suspected && isFresh)
      for (const each of [suspected.pattern.budget, suspected.source.budget, suspected.branch]) this.#renew(each);
    if (found.length === 0) return;
    if (suspected && !isFresh) suspected.branch.feeders++;
    const shapes = found.map((next) => shapeOf(templateOf(next.url)));
    for (const [at, next] of found.entries()) if (shapes[at] === pattern.shape) next.chainLength = link.chainLength + 1;
    if (isFresh || shapes.includes(pattern.shape)) pattern.noteFeeder(isFresh);
    if (isFresh && link.chainLength > 0) pattern.noteFreshFeeder(url, novelty, shapes);
    if (pattern.needsProbe) this.#toProbe.add(pattern);

    // A tag's or a month's pages only quote articles that were read before.
    const isQuoting = !isFresh && novelty.isNewSelection && !link.suspicion && link.chainLength < MAX_TRUSTED_PAGES;
    const isExempt = (next: QueuedLink): boolean =>
      (isQuoting && isPageOfList(next.url, url)) || (this.#options.isExempt?.(next.url) ?? false);
    const branch = isFresh ? undefined : (suspected?.branch ?? this.#branchAt(url));
    this.#mark(
      found.filter((next) => !isExempt(next)),
      { pattern, letters: novelty.letters, link },
      branch,
    );
  }

  /** `branch` is given if the page that held the links was stale. */
  #mark(found: QueuedLink[], referrer: Referrer, branch: RequestBudget | undefined): void {
    const repeated = this.#tokens.repeatedAmong(found);
    for (const next of found) {
      next.referrer = referrer;
      const violation = this.#rules.violationOf(next.url, next.from);
      if (violation) next.suspicion = { violation: this.#budget(violation.kind, violation.place, VIOLATION_REQUESTS) };
      if (branch || repeated.has(next)) this.#suspect(next, referrer.pattern, branch ?? this.#branchAt(next.url));
    }
  }

  #suspect(link: QueuedLink, source: UrlPattern, branch: RequestBudget): void {
    link.suspicion = { ...link.suspicion, stale: { pattern: this.#patternOf(link.url), branch, source } };
  }

  #branchAt(url: string): RequestBudget {
    if (hasToken(url)) return this.#budget("random tokens", "", BRANCH_REQUESTS);
    return this.#budget("pages with no new text", areaOf(url), BRANCH_REQUESTS);
  }

  #budget(kind: string, place: string, requests: number): RequestBudget {
    return this.#budgets.getOrInsertComputed(`${kind} ${place}`, () => new RequestBudget(kind, requests));
  }

  #patternOf(url: string): UrlPattern {
    const template = templateOf(url);
    const pattern = this.#patterns.getOrInsertComputed(
      shapeOf(template),
      (shape) => new UrlPattern(shape, url, template),
    );
    pattern.add(url, template);
    return pattern;
  }

  /** The linking page looked fresh at the time, but may since have turned out to be noise or the start of a trap. */
  #suspectInHindsight(link: QueuedLink): void {
    const { referrer, chainLength, from } = link;
    if (!referrer) return;
    const { pattern, letters } = referrer;
    const hasGoneStale = chainLength > 0 && pattern.hasGoneStale;
    if (letters > pattern.measuredNoise && !hasGoneStale) return;
    if (!hasGoneStale) this.#stale.add(referrer.link);
    this.#suspect(link, pattern, this.#branchAt(from));
  }

  /** Whether a link may be requested now. If not, it is held back until its budget is renewed. */
  admits(link: QueuedLink): boolean {
    if (!link.suspicion?.stale) this.#suspectInHindsight(link);
    const { suspicion } = link;
    if (!suspicion) return true;
    const { violation, stale } = suspicion;
    const renewable = stale && !stale.pattern.isBoundedList ? [stale.pattern.budget, stale.branch] : [];
    const budgets = violation ? [violation, ...renewable] : renewable;
    // Stale pages that lead nowhere are only copies and end by themselves, so they are not held back.
    const feedsItself = (stale?.branch.feeders ?? 0) >= MIN_FEEDERS;
    suspicion.heldBy = budgets.find((budget) => budget.isSpent && (feedsItself || budget === violation));
    if (!suspicion.heldBy) {
      for (const budget of budgets) budget.spent++;
      return true;
    }
    suspicion.heldBy.held.add(link.url);
    this.#held.set(link.url, link);
    if (stale?.pattern.mayBeList) this.#toProbe.add(stale.pattern);
    return false;
  }

  /** Stops holding a link back, and returns whether it was held. */
  forget(link: QueuedLink): boolean {
    link.suspicion?.heldBy?.held.delete(link.url);
    return this.#held.delete(link.url);
  }

  #renew(budget: RequestBudget): void {
    budget.spent = 0;
    this.#reconsider(budget);
  }

  #reconsider({ held }: RequestBudget): void {
    for (const url of held) {
      const link = this.#held.get(url) as QueuedLink;
      this.forget(link);
      this.#options.release(link);
    }
  }

  nextProbe(mayRequest: (url: string) => boolean): Probe | undefined {
    for (const pattern of this.#toProbe) {
      this.#toProbe.delete(pattern);
      const probe = pattern.probe();
      if (probe?.urls.every(mayRequest)) return probe;
    }
    return undefined;
  }

  /** Applies a probe's result. */
  conclude(probe: Probe): void {
    const pattern = this.#patterns.get(probe.shape) as UrlPattern;
    pattern.learn(probe);
    if (!pattern.isBoundedList) return;
    for (const budget of [pattern.budget, ...this.#budgets.values()]) this.#reconsider(budget);
  }

  warnings(links: () => Iterable<QueuedLink>): string[] {
    return this.heldBack === 0 ? [] : trapWarnings([...links()], this.#stale);
  }
}
