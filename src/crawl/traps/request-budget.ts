/** A number of requests that suspect links share. Once it is spent, further links are held back. */
export class RequestBudget {
  /** What kind of trap it guards against, in words. */
  readonly kind: string;
  /** The addresses that it holds back. */
  readonly held = new Set<string>();
  readonly #requests: number;
  spent = 0;
  /** How many pages were requested on this budget, had no new text, and still led to more links. */
  feeders = 0;

  constructor(kind: string, requests: number) {
    this.kind = kind;
    this.#requests = requests;
  }

  get isSpent(): boolean {
    return this.spent >= this.#requests;
  }
}
