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
import { type Novelty, TextMemory } from "./novelty.ts";
import type { Probe } from "./probe.ts";
import { trapWarnings } from "./report.ts";
import { areaOf, hasToken, segmentsOf, shapeOf, templateOf, withoutTokens } from "./shapes.ts";

/** For all that one stale page leads to, whatever the shapes of the addresses. */
const BRANCH_REQUESTS = 150;
const OFFENCE_REQUESTS = 30;
/** A manual may be there once for each version or language. */
const MAX_COPIES = 40;

export interface Suspicion {
  /** For a lead from a stale page: the allowances that it draws on, and the family of that page. */
  stale?: { family: Family; branch: Allowance; source: Family };
  /** For an address that breaks a rule. Nothing renews it. */
  offence?: Allowance;
  heldBy?: Allowance;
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
  readonly #text = new TextMemory();
  readonly #rules = new AddressRules();
  readonly #families = new Map<string, Family>();
  readonly #allowances = new Map<string, Allowance>();
  readonly #tokenTemplates = new Set<string>();
  /** How often each page with new text was met again under its own name. */
  readonly #copies = new Map<string, number>();
  readonly #stale = new Set<Lead>();
  readonly #toProbe = new Set<Family>();

  constructor(options: TrapsOptions) {
    this.#options = options;
  }

  get bytes(): number {
    return this.#text.bytes + 400 * this.#families.size + 100 * (this.#copies.size + this.#tokenTemplates.size);
  }

  /** Judges the page at `url` that `lead` led to, and marks the new leads `found` on it. */
  examine(lead: Lead, url: string, page: CrawledPage, found: Lead[]): void {
    const suspected = lead.suspicion?.stale;
    if (found.length === 0 && !suspected) return;
    const family = this.#familyOf(url);
    const novelty = this.#text.noveltyOf(page.text(), url);
    // A document whose text is not read, such as a PDF, is no generated page.
    const isFresh = this.#isFresh(novelty, url, family) || (novelty.fingerprint === 0 && page.links.length === 0);
    if (!isFresh) this.#stale.add(lead);
    else if (suspected)
      for (const each of [suspected.family.allowance, suspected.source.allowance, suspected.branch]) this.#renew(each);
    if (found.length > 0 && family.isDoubtfulAfter(lead, novelty.letters)) this.#toProbe.add(family);
    for (const next of found) {
      if (shapeOf(templateOf(next.url)) === family.shape) next.chainLength = lead.chainLength + 1;
      if (!this.#options.isExempt?.(next.url))
        this.#mark(next, family, isFresh ? undefined : (suspected?.branch ?? this.#branchAt(url)));
    }
  }

  #isFresh({ letters, fingerprint }: Novelty, url: string, family: Family): boolean {
    const segments = segmentsOf(url);
    const name = url.includes("?") || hasToken(url) ? "" : (segments.at(-1) ?? "");
    const key = /^\D/.test(name) && !family.isDated ? `${fingerprint} ${segments.length} ${name}` : undefined;
    const copies = key ? this.#copies.get(key) : undefined;
    const isFresh = letters > family.noise || (copies !== undefined && copies < MAX_COPIES);
    if (key && isFresh) this.#copies.set(key, (copies ?? 0) + 1);
    return isFresh;
  }

  /** `branch` is given if the lead was found on a stale page. */
  #mark(lead: Lead, source: Family, branch: Allowance | undefined): void {
    const offence = this.#rules.offenceOf(lead.url, lead.from);
    const drawsOn =
      branch ?? (this.#differsByToken(lead.url) ? this.#allowance("random tokens", "", BRANCH_REQUESTS) : undefined);
    if (!offence && !drawsOn) return;
    lead.suspicion = {
      offence: offence && this.#allowance(offence.kind, offence.place, OFFENCE_REQUESTS),
      stale: drawsOn && { family: this.#familyOf(lead.url), branch: drawsOn, source },
    };
  }

  /** Whether an address that differs only by a random token is known. */
  #differsByToken(url: string): boolean {
    if (!hasToken(url)) return false;
    const known = this.#tokenTemplates.size;
    return this.#tokenTemplates.add(withoutTokens(url)).size === known;
  }

  #branchAt(url: string): Allowance {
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

  /** Whether a lead may be requested now. If not, it is held back until its allowance is renewed. */
  admits(lead: Lead): boolean {
    const { suspicion } = lead;
    if (!suspicion) return true;
    const { offence, stale } = suspicion;
    const allowances = [
      offence,
      ...(stale && !stale.family.isBoundedList ? [stale.family.allowance, stale.branch] : []),
    ].filter((each) => each !== undefined);
    suspicion.heldBy = allowances.find((allowance) => allowance.isSpent);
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
