import type { Referrer, Suspicion } from "../traps/traps.ts";

/** An address that a crawl has learnt of, and may request. */
export interface Lead {
  readonly url: string;
  /** The page that linked to it; empty for the start and for a listed page. */
  readonly from: string;
  readonly label: string;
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

export function leadTo(url: string, from = "", label = ""): Lead {
  return { url, from, label, isTaken: false, round: 0, referrer: undefined, suspicion: undefined, chainLength: 0 };
}
