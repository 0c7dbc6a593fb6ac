export type Chunks = AsyncIterable<Uint8Array>;

/**
 * A stream of bytes with lookahead and pushback. The source may overwrite a chunk when it is asked for the next one.
 */
export class ChunkReader implements Chunks {
  readonly #source: AsyncIterator<Uint8Array>;
  readonly #buffered: Uint8Array[] = [];
  /** A read that `peek` stopped waiting for. */
  #pending: Promise<IteratorResult<Uint8Array>> | undefined;
  /** Whether the source has ended. Some of its chunks may still be buffered here. */
  isDrained = false;

  constructor(source: Chunks) {
    this.#source = source[Symbol.asyncIterator]();
  }

  async #pull(): Promise<Uint8Array | undefined> {
    if (this.isDrained) return undefined;
    const pending = this.#pending ?? this.#source.next();
    this.#pending = undefined;
    const { done, value } = await pending;
    this.isDrained = done === true;
    return done ? undefined : value;
  }

  async #arrivesWithin(maxWaitMs: number): Promise<boolean> {
    this.#pending ??= this.#source.next();
    const arrival = this.#pending.then(() => true);
    return Promise.race([arrival, Bun.sleep(maxWaitMs).then(() => false)]);
  }

  async read(): Promise<Uint8Array | undefined> {
    return this.#buffered.shift() ?? this.#pull();
  }

  /**
   * Returns the next `size` bytes without consuming them. It returns fewer at the end of the stream, or if some have
   * arrived and the rest take longer than `maxWaitMs`.
   */
  async peek(size: number, maxWaitMs?: number): Promise<Buffer> {
    let length = this.#buffered.reduce((sum, chunk) => sum + chunk.length, 0);
    let waitUntil: number | undefined;
    while (length < size && !this.isDrained) {
      const last = this.#buffered.pop();
      if (last) this.#buffered.push(new Uint8Array(last));
      if (maxWaitMs !== undefined && length > 0) {
        waitUntil ??= performance.now() + maxWaitMs;
        if (!(await this.#arrivesWithin(Math.max(waitUntil - performance.now(), 0)))) break;
      }
      const chunk = await this.#pull();
      if (chunk) this.#buffered.push(chunk);
      length += chunk?.length ?? 0;
    }
    return Buffer.concat(this.#buffered, Math.min(length, size));
  }

  putBack(chunk: Uint8Array): void {
    if (chunk.length > 0) this.#buffered.unshift(chunk);
  }

  async skip(size: number): Promise<void> {
    for (let left = size; left > 0; ) {
      const chunk = await this.read();
      if (!chunk) return;
      this.putBack(chunk.subarray(left));
      left -= chunk.length;
    }
  }

  /** Lets the source clean up, without waiting for a read that may never finish. */
  close(): void {
    this.#pending?.catch(() => {});
    this.#source.return?.().catch(() => {});
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    try {
      for (let chunk = await this.read(); chunk; chunk = await this.read()) yield chunk;
    } finally {
      this.close();
    }
  }
}

export async function* chunksOf(...chunks: Uint8Array[]): AsyncGenerator<Uint8Array> {
  yield* chunks;
}

/** Throws as soon as more than `limit` bytes have passed. */
export async function* capped(source: Chunks, limit: number, limitError: () => Error): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of source) {
    total += chunk.length;
    if (total > limit) throw limitError();
    yield chunk;
  }
}

/** The first `limit` bytes. The rest of the stream is dropped. */
export async function firstBytes(source: Chunks, limit: number): Promise<Buffer> {
  const reader = new ChunkReader(source);
  try {
    return await reader.peek(limit);
  } finally {
    reader.close();
  }
}
