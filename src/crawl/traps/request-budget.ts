import type { Lead } from "../links/lead.ts";

/** So many requests for suspect leads. Those that come after it is spent are held back. */
export class RequestBudget {
  /** What kind of trap it guards against, in words. */
  readonly kind: string;
  readonly held = new Set<Lead>();
  readonly #requests: number;
  spent = 0;
  /** Stale pages that drew on it and gave still more leads. */
  feeders = 0;

  constructor(kind: string, requests: number) {
    this.kind = kind;
    this.#requests = requests;
  }

  get isSpent(): boolean {
    return this.spent >= this.#requests;
  }
}
