/** Stops waiting for a promise once the signal fires. The work behind the promise goes on. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
    const leave = (): void => signal.removeEventListener("abort", abort);
    promise.then(resolve, reject);
    promise.then(leave, leave);
  });
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  await abortable(promise, signal).finally(() => clearTimeout(timer));
}
