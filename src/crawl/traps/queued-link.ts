import type { RequestBudget } from "./request-budget.ts";
import type { UrlPattern } from "./url-pattern.ts";

export interface Suspicion {
  /** For a link from a stale page: the budgets that it draws on, and the pattern of that page. */
  stale?: { pattern: UrlPattern; branch: RequestBudget; source: UrlPattern };
  /** For an address that breaks a rule. Nothing renews it. */
  violation?: RequestBudget;
  heldBy?: RequestBudget;
}

/** The page that gave a link, and its new letters. */
export interface Referrer {
  link: QueuedLink;
  pattern: UrlPattern;
  letters: number;
}

/** An address that a crawl has learnt of, and may request. */
export interface QueuedLink {
  readonly url: string;
  /** The page that linked to it; empty for the start and for a listed page. */
  readonly from: string;
  readonly label: string;
  /** A sitemap lists it. */
  isListed: boolean;
  /** Its turn has come, or a redirect has led to it. */
  isTaken: boolean;
  /** The lower, the sooner it is taken. */
  round: number;
  referrer?: Referrer;
  /** What the trap rules hold against it. */
  suspicion?: Suspicion;
  /** How many pages of its own shape led up to it, one linking to the next. */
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
