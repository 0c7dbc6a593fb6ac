/** The network takes this much at once, so a reply of this size is as good as sent. */
export const PIECE_BYTES = 64 * 1024;

interface Listeners {
  /** Told whether bytes are waiting for the client, or the client for us. */
  onWaiting(isForClient: boolean): void;
  onEnd(): void;
}

/** Hands a body over as fast as the client takes it. Bun would take a whole one at once, and not say when it has gone. */
export function metered(body: ReadableStream<Uint8Array>, { onWaiting, onEnd }: Listeners): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let rest: Uint8Array = new Uint8Array();
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    while (rest.length === 0) {
      onWaiting(false);
      const { done, value } = await reader.read();
      if (done) {
        onEnd();
        return controller.close();
      }
      rest = value;
    }
    onWaiting(true);
    controller.enqueue(rest.subarray(0, PIECE_BYTES));
    rest = rest.subarray(PIECE_BYTES);
  }
  return new ReadableStream({ pull, cancel: onEnd }, { highWaterMark: 0 });
}
