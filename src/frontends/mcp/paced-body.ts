/** The socket takes this much at once, so a reply up to this size counts as sent immediately. */
export const PIECE_BYTES = 64 * 1024;

interface Listeners {
  /** Called with true while bytes wait for the client, and with false while the client waits for us. */
  onWaiting(isForClient: boolean): void;
  onEnd(): void;
}

/** Streams a body only as fast as the client reads. Bun would buffer a whole body, and not report when it was sent. */
export function pacedByClient(
  body: ReadableStream<Uint8Array>,
  { onWaiting, onEnd }: Listeners,
): ReadableStream<Uint8Array> {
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
