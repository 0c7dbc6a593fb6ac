/** A number of requests that suspect links share. Once it is spent, further links are held back. */
export class RequestBudget {
  /** The kind of trap, in words for a warning. */
  readonly kind: string;
  /** The addresses that it holds back. */
  readonly held = new Set<string>();
  readonly #requests: number;
  spent = 0;
  /** How many pages on this budget had no new text, but still led to more links. */
  feeders = 0;

  constructor(kind: string, requests: number) {
    this.kind = kind;
    this.#requests = requests;
  }

  get isSpent(): boolean {
    return this.spent >= this.#requests;
  }
}
