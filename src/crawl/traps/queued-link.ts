import type { RequestBudget } from "./request-budget.ts";
import type { UrlPattern } from "./url-pattern.ts";

export interface Suspicion {
  /**
   * Set for a link from a page with no new text: the pattern and branch whose budgets it spends, and that page's
   * pattern.
   */
  stale?: { pattern: UrlPattern; branch: RequestBudget; source: UrlPattern };
  /** The budget of an address that breaks a rule. It is never reset. */
  violation?: RequestBudget;
  heldBy?: RequestBudget;
}

/** The page that held a link, and how many new letters it had. */
export interface Referrer {
  link: QueuedLink;
  pattern: UrlPattern;
  letters: number;
}

/** An address that a crawl has found, and may request. */
export interface QueuedLink {
  readonly url: string;
  /** The page that linked to it; empty for the start and for a listed page. */
  readonly from: string;
  readonly label: string;
  /** A sitemap lists it. */
  isListed: boolean;
  /** The link has left the queue, or a redirect has led to it. */
  isTaken: boolean;
  /** Links with a lower round are requested first. */
  round: number;
  referrer?: Referrer;
  /** Why the trap rules suspect the link, if they do. */
  suspicion?: Suspicion;
  /** How many pages of the same shape led to this link, each linking to the next. */
  chainLength: number;
}

export function queuedLink(url: string, from = "", label = ""): QueuedLink {
  return {
    url,
    from,
    label,
    isListed: false,
    isTaken: false,
    round: 0,
    referrer: undefined,
    suspicion: undefined,
    chainLength: 0,
  };
}
