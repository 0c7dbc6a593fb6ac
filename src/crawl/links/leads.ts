// Every address that a crawl has learnt of, and which is to be requested next.

import { counted } from "../../base/counted.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { withoutFragment } from "../../urls/names.ts";
import { Traps } from "../traps/traps.ts";
import type { Boundary } from "./boundary.ts";
import { type Lead, leadTo } from "./lead.ts";
import { LeadQueue } from "./queue.ts";
import type { CrawledPage, CrawlPlan, LinkRefusal, Priority } from "./types.ts";

/** Bounds memory. It is well above the highest cap, so what is not kept could not have been read. */
const MAX_KNOWN = 500_000;
const MAX_URL_LENGTH = 4096;
const BYTES_PER_ADDRESS = 200;

interface Refused {
  count: number;
  example: string;
}

export class Leads {
  readonly boundary: Boundary;
  readonly traps: Traps;
  /** Leads that are not yet taken, those in traps included. */
  untaken = 0;
  /** Links for which there was no room. */
  dropped = 0;
  bytes = 0;
  readonly #plan: CrawlPlan<unknown>;
  /** A refused address has no lead. */
  readonly #known = new Map<string, Lead | undefined>();
  readonly #queue: LeadQueue;
  readonly #refused = new Map<LinkRefusal, Refused>();

  constructor(boundary: Boundary, plan: CrawlPlan<unknown>) {
    this.boundary = boundary;
    this.#plan = plan;
    this.#queue = new LeadQueue(plan.priority);
    // A pattern that takes in the start page names no trap in particular.
    const include = plan.include?.(plan.start) ? undefined : plan.include;
    this.traps = new Traps({ isExempt: include, release: (lead) => this.#queue.add(lead) });
  }

  get nextRound(): number {
    return this.#queue.nextRound;
  }

  reprioritize(priority: Priority): void {
    this.#queue.reprioritize(priority);
  }

  addListed(urls: Iterable<string>): void {
    for (const url of urls) {
      const lead = this.#learn(url, "", "");
      if (lead) this.#queue.add(lead);
      else this.#trust(this.#known.get(url));
    }
  }

  /** A link may have led to a page before it was known to be listed. */
  #trust(lead: Lead | undefined): void {
    if (!lead || lead.isTaken) return;
    if (this.traps.forget(lead)) this.#queue.add(lead);
    lead.referrer = lead.suspicion = undefined;
  }

  /** `lead` is what led to the page at `url`, perhaps by redirects. */
  addLinksOf(page: CrawledPage, url: string, lead: Lead): void {
    const { followsNofollow, priority } = this.#plan;
    const found: Lead[] = [];
    // A trap must not take the room that real pages need.
    const room = lead.suspicion ? MAX_KNOWN / 2 : MAX_KNOWN;
    for (const link of page.isNofollow && !followsNofollow ? [] : page.links) {
      if (link.isNofollow && !followsNofollow) continue;
      const next = this.#learn(link.url, url, priority ? (link.label ?? "") : "", room);
      if (next) found.push(next);
    }
    this.traps.examine(lead, url, page, found);
    for (const next of found) this.#queue.add(next);
  }

  /** A lead, if the link is new and may be followed. */
  #learn(link: string, from: string, label: string, room = MAX_KNOWN): Lead | undefined {
    if (this.#known.has(withoutFragment(link))) return undefined;
    const { url, refusal } = this.boundary.judge(link);
    if (refusal === "outside" || this.#known.has(url)) return undefined;
    if (this.#known.size >= room || url.length > MAX_URL_LENGTH) {
      if (!refusal) this.dropped++;
      return undefined;
    }
    const own = detached(url);
    const lead = refusal ? undefined : leadTo(own, from, label && detached(label));
    this.#remember(own, lead);
    if (refusal) this.#countRefusal(refusal, own);
    else this.untaken++;
    return lead;
  }

  #remember(url: string, lead: Lead | undefined): void {
    this.#known.set(url, lead);
    this.bytes += BYTES_PER_ADDRESS + url.length;
  }

  #countRefusal(refusal: LinkRefusal, url: string): void {
    const tally = this.#refused.get(refusal) ?? { count: 0, example: url };
    tally.count++;
    this.#refused.set(refusal, tally);
  }

  /** The next lead that no trap rule holds back. */
  take(): Lead | undefined {
    for (let lead = this.#queue.take(); lead; lead = this.#queue.take()) {
      if (!lead.isTaken && this.traps.admits(lead)) return this.#markTaken(lead);
    }
    return undefined;
  }

  /** Takes an address out of its turn, as when a redirect leads to it. False if it was taken before. */
  claim(url: string): boolean {
    const lead = this.#known.get(url);
    if (lead?.isTaken) return false;
    if (lead) this.#markTaken(lead);
    else this.#remember(url, { ...leadTo(url), isTaken: true });
    return true;
  }

  #markTaken(lead: Lead): Lead {
    lead.isTaken = true;
    this.untaken--;
    this.traps.forget(lead);
    return lead;
  }

  /** Names the links that were not followed, where a caller might have expected otherwise. */
  warnings(): string[] {
    const warnings = this.traps.warnings(() => this.#known.values().filter((lead) => lead !== undefined));
    const [actions, forbidden] = [this.#refused.get("action"), this.#refused.get("robots")];
    if (actions) warnings.push(`Did not follow ${described(actions)}: a request might log out or change something.`);
    if (forbidden) warnings.push(`Did not follow ${described(forbidden)}: robots.txt forbids it.`);
    if (this.dropped > 0) {
      warnings.push(
        `Dropped ${counted(this.dropped, "link")} past the limit of ${MAX_KNOWN} addresses, or of ${MAX_URL_LENGTH} characters in one. Start at a deeper directory.`,
      );
    }
    return warnings;
  }
}

function described({ count, example }: Refused): string {
  return `${counted(count, "link")}${count > 1 ? ", such as" : " to"} ${shortened(example)}`;
}
