// Leaves the parts of a site that make up addresses without end.
//
// A page with no new text is stale, and the links that only it gives are suspect. Suspects draw on allowances, which a
// page with new text among them renews. So a list of real pages is read to its end, however long it is.

import type { UrlMatcher } from "../../../urls/patterns.ts";
import type { Boundary } from "../boundary.ts";
import type { Lead } from "../lead.ts";
import type { CrawledPage } from "../types.ts";
import { AddressRules } from "./address-rules.ts";
import { Allowance } from "./allowance.ts";
import { Family } from "./family.ts";
import { Freshness } from "./freshness.ts";
import type { Probe } from "./probe.ts";
import { trapWarnings } from "./report.ts";
import { areaOf, hasToken, shapeOf, templateOf } from "./shapes.ts";
import { Tokens } from "./tokens.ts";

/** For all that one stale page leads to, whatever the shapes of the addresses. */
const BRANCH_REQUESTS = 150;
const OFFENCE_REQUESTS = 30;
const MIN_FEEDERS = 3;

export interface Suspicion {
  /** For a lead from a stale page: the allowances that it draws on, and the family of that page. */
  stale?: { family: Family; branch: Allowance; source: Family };
  /** For an address that breaks a rule. Nothing renews it. */
  offence?: Allowance;
  heldBy?: Allowance;
}

/** The page that gave a lead, and its new letters. */
export interface Origin {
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
  readonly #freshness = new Freshness();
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
    const letters = this.#freshness.newLettersOf(page, url, lead.from);
    // What changes on every request there will do so on the pages that it links to.
    const isFresh = letters > Math.max(family.noise, suspected?.source.measuredNoise ?? 0);
    if (!isFresh && suspected && found.length > 0) suspected.branch.feeders++;
    if (!isFresh) this.#stale.add(lead);
    else if (suspected)
      for (const each of [suspected.family.allowance, suspected.source.allowance, suspected.branch]) this.#renew(each);
    if (found.length > 0) family.noteFeeder(isFresh);
    if (found.length > 0 && family.isDoubtfulAfter(lead, letters)) this.#toProbe.add(family);

    const origin = { family, letters, lead };
    const branch = isFresh ? undefined : (suspected?.branch ?? this.#branchAt(url));
    const repeated = this.#tokens.repeatedAmong(found);
    for (const next of found) {
      if (shapeOf(templateOf(next.url)) === family.shape) next.chainLength = lead.chainLength + 1;
      if (this.#options.isExempt?.(next.url)) continue;
      next.origin = origin;
      const offence = this.#rules.offenceOf(next.url, url);
      if (offence) next.suspicion = { offence: this.#allowance(offence.kind, offence.place, OFFENCE_REQUESTS) };
      if (branch) this.#suspect(next, family, branch);
      else if (repeated.has(next)) this.#suspect(next, family, this.#branchAt(next.url));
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
    const { origin, chainLength, from } = lead;
    if (!origin) return;
    const { family, letters } = origin;
    const isDry = chainLength > 0 && family.hasRunDry;
    if (letters > family.measuredNoise && !isDry) return;
    if (!isDry) this.#stale.add(origin.lead);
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

  /** The lead is no longer held back, if it was. */
  forget(lead: Lead): void {
    if (lead.suspicion?.heldBy?.held.delete(lead)) this.heldBack--;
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
