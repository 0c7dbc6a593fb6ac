import type { ScoutError } from "../base/errors.ts";
import type { WireResponse } from "./exchange.ts";

/** Doubled for each further address, so that a site that is merely slow gets few extra requests. */
const FIRST_PATIENCE_MS = 500;

export interface Attempt {
  /** Rejects with a `ScoutError`. */
  answer: Promise<WireResponse>;
  close(): void;
}

/** Whether another address of the same name may do better. */
export function isUnreachable({ details: { reason } }: ScoutError): boolean {
  return reason === "connection_refused" || reason === "connection" || reason === "no_answer";
}

/**
 * Tries a name's addresses in order, and begins the next as soon as one fails or stays silent for a short while.
 * https://www.rfc-editor.org/rfc/rfc8305#section-5
 */
export function firstAnswer(
  addresses: readonly string[],
  attempt: (address: string) => Attempt,
): Promise<{ address: string; answer: WireResponse }> {
  const { promise, resolve, reject } = Promise.withResolvers<{ address: string; answer: WireResponse }>();
  const running = new Set<Attempt>();
  const untried = [...addresses];
  let firstFailure: ScoutError | undefined;
  let timer: Timer | undefined;

  function stopAll(): void {
    clearTimeout(timer);
    untried.length = 0;
    for (const other of running) other.close();
  }

  function beginNext(): void {
    clearTimeout(timer);
    const address = untried.shift();
    if (address === undefined) return;
    timer = setTimeout(beginNext, FIRST_PATIENCE_MS * 2 ** running.size);
    const current = attempt(address);
    running.add(current);
    current.answer.then(
      (answer) => {
        running.delete(current);
        resolve({ address, answer });
        stopAll();
      },
      (failure: ScoutError) => {
        running.delete(current);
        firstFailure ??= failure;
        if (isUnreachable(failure) && running.size + untried.length > 0) return beginNext();
        reject(isUnreachable(failure) ? firstFailure : failure);
        stopAll();
      },
    );
  }

  beginNext();
  return promise;
}
