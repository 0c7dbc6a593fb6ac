// Leaves the parts of a site that make up addresses without end.
//
// A page with no new text is stale, and the links that only it gives are suspect. Suspects draw on allowances, which a
// page with new text among them renews. So a list of real pages is read to its end, however long it is.

import type { UrlMatcher } from "../../urls/patterns.ts";
import type { Boundary } from "../links/boundary.ts";
import type { Lead } from "../links/lead.ts";
import type { CrawledPage } from "../links/types.ts";
import { AddressRules } from "./address-rules.ts";
import { Allowance } from "./allowance.ts";
import { Family } from "./family.ts";
import { NewTextJudge } from "./new-text.ts";
import type { Probe } from "./probe.ts";
import { trapWarnings } from "./report.ts";
import { areaOf, hasToken, isPageOfList, shapeOf, templateOf } from "./shapes.ts";
import { Tokens } from "./tokens.ts";

/** For all that one stale page leads to, whatever the shapes of the addresses. */
const BRANCH_REQUESTS = 150;
const OFFENCE_REQUESTS = 30;
const MIN_FEEDERS = 3;
/** So far a list is paged through on trust, while each page shows another selection of known text. */
const MAX_TRUSTED_PAGES = 150;

export interface Suspicion {
  /** For a lead from a stale page: the allowances that it draws on, and the family of that page. */
  stale?: { family: Family; branch: Allowance; source: Family };
  /** For an address that breaks a rule. Nothing renews it. */
  offence?: Allowance;
  heldBy?: Allowance;
}

/** The page that gave a lead, and its new letters. */
export interface Referrer {
  lead: Lead;
  family: Family;
  letters: number;
}

interface TrapsOptions {
  isExempt: UrlMatcher | undefined;
  /** Puts a lead that was held back into the queue again. */
  release(lead: Lead): void;
}

export class Traps {
  /** Leads that are left, as things stand. */
  heldBack = 0;
  readonly #options: TrapsOptions;
  readonly #freshness = new NewTextJudge();
  readonly #rules = new AddressRules();
  readonly #tokens = new Tokens();
  readonly #families = new Map<string, Family>();
  readonly #allowances = new Map<string, Allowance>();
  readonly #stale = new Set<Lead>();
  readonly #toProbe = new Set<Family>();

  constructor(options: TrapsOptions) {
    this.#options = options;
  }

  get bytes(): number {
    return this.#freshness.bytes + this.#tokens.bytes + 400 * this.#families.size;
  }

  /** Judges the page at `url` that `lead` led to, and marks the new leads `found` on it. */
  examine(lead: Lead, url: string, page: CrawledPage, found: Lead[]): void {
    const suspected = lead.suspicion?.stale;
    if (found.length === 0 && !suspected) return;
    const family = this.#familyOf(url);
    if (suspected && !url.startsWith(lead.url)) suspected.family.noteRedirect();
    const news = this.#freshness.newsOf(page, url, lead.from);
    // What changes on every request there will do so on the pages that it links to.
    const isFresh = news.letters > Math.max(family.noise, suspected?.source.measuredNoise ?? 0);
    if (!isFresh) this.#stale.add(lead);
    if (suspected && isFresh)
      for (const each of [suspected.family.allowance, suspected.source.allowance, suspected.branch]) this.#renew(each);
    if (found.length === 0) return;
    if (suspected && !isFresh) suspected.branch.feeders++;
    const shapes = found.map((next) => shapeOf(templateOf(next.url)));
    for (const [at, next] of found.entries()) if (shapes[at] === family.shape) next.chainLength = lead.chainLength + 1;
    if (isFresh || shapes.includes(family.shape)) family.noteFeeder(isFresh);
    if (isFresh && lead.chainLength > 0) family.noteFreshFeeder(url, news, shapes);
    if (family.isDoubtful) this.#toProbe.add(family);

    // A tag's or a month's pages only quote articles that were read before.
    const isQuoting = !isFresh && news.isNewSelection && !lead.suspicion && lead.chainLength < MAX_TRUSTED_PAGES;
    const isExempt = (next: Lead): boolean =>
      (isQuoting && isPageOfList(next.url, url)) || (this.#options.isExempt?.(next.url) ?? false);
    const branch = isFresh ? undefined : (suspected?.branch ?? this.#branchAt(url));
    this.#mark(
      found.filter((next) => !isExempt(next)),
      { family, letters: news.letters, lead },
      branch,
    );
  }

  /** With a `branch`, the page that gave the leads was stale. */
  #mark(found: Lead[], referrer: Referrer, branch: Allowance | undefined): void {
    const repeated = this.#tokens.repeatedAmong(found);
    for (const next of found) {
      next.referrer = referrer;
      const offence = this.#rules.offenceOf(next.url, next.from);
      if (offence) next.suspicion = { offence: this.#allowance(offence.kind, offence.place, OFFENCE_REQUESTS) };
      if (branch || repeated.has(next)) this.#suspect(next, referrer.family, branch ?? this.#branchAt(next.url));
    }
  }

  #suspect(lead: Lead, source: Family, branch: Allowance): void {
    lead.suspicion = { ...lead.suspicion, stale: { family: this.#familyOf(lead.url), branch, source } };
  }

  #branchAt(url: string): Allowance {
    if (hasToken(url)) return this.#allowance("random tokens", "", BRANCH_REQUESTS);
    return this.#allowance("pages with no new text", areaOf(url), BRANCH_REQUESTS);
  }

  #allowance(kind: string, place: string, requests: number): Allowance {
    return this.#allowances.getOrInsertComputed(`${kind} ${place}`, () => new Allowance(kind, requests));
  }

  #familyOf(url: string): Family {
    const template = templateOf(url);
    const family = this.#families.getOrInsertComputed(shapeOf(template), (shape) => new Family(shape, url, template));
    family.add(url, template);
    return family;
  }

  /** The page that gave the lead passed for fresh, but may since have proved to be noise, or a trap's beginning. */
  #suspectInHindsight(lead: Lead): void {
    const { referrer, chainLength, from } = lead;
    if (!referrer) return;
    const { family, letters } = referrer;
    const isDry = chainLength > 0 && family.hasRunDry;
    if (letters > family.measuredNoise && !isDry) return;
    if (!isDry) this.#stale.add(referrer.lead);
    this.#suspect(lead, family, this.#branchAt(from));
  }

  /** Whether a lead may be requested now. If not, it is held back until its allowance is renewed. */
  admits(lead: Lead): boolean {
    if (!lead.suspicion?.stale) this.#suspectInHindsight(lead);
    const { suspicion } = lead;
    if (!suspicion) return true;
    const { offence, stale } = suspicion;
    const renewable = stale && !stale.family.isBoundedList ? [stale.family.allowance, stale.branch] : [];
    const allowances = offence ? [offence, ...renewable] : renewable;
    // Stale pages that lead no further are only copies, and come to an end by themselves.
    const feedsItself = (stale?.branch.feeders ?? 0) >= MIN_FEEDERS;
    suspicion.heldBy = allowances.find((allowance) => allowance.isSpent && (feedsItself || allowance === offence));
    if (!suspicion.heldBy) {
      for (const allowance of allowances) allowance.spent++;
      return true;
    }
    suspicion.heldBy.held.add(lead);
    this.heldBack++;
    if (stale?.family.mayBeList) this.#toProbe.add(stale.family);
    return false;
  }

  /** The lead is no longer held back. False if it was not. */
  forget(lead: Lead): boolean {
    const wasHeld = lead.suspicion?.heldBy?.held.delete(lead) ?? false;
    if (wasHeld) this.heldBack--;
    return wasHeld;
  }

  #renew(allowance: Allowance): void {
    allowance.spent = 0;
    this.#reconsider(allowance);
  }

  #reconsider({ held }: Allowance): void {
    for (const lead of held) {
      this.forget(lead);
      this.#options.release(lead);
    }
  }

  nextProbe(boundary: Boundary): Probe | undefined {
    for (const family of this.#toProbe) {
      this.#toProbe.delete(family);
      const probe = family.probe();
      if (probe?.urls.every((url) => !boundary.judge(url).refusal)) return probe;
    }
    return undefined;
  }

  /** Takes in what a probe has found. */
  conclude(probe: Probe): void {
    const family = this.#families.get(probe.shape) as Family;
    family.learn(probe);
    if (!family.isBoundedList) return;
    for (const allowance of [family.allowance, ...this.#allowances.values()]) this.#reconsider(allowance);
  }

  warnings(leads: () => Iterable<Lead>): string[] {
    return this.heldBack === 0 ? [] : trapWarnings([...leads()], this.#stale);
  }
}
