export type Chunks = AsyncIterable<Uint8Array>;

/**
 * A stream of bytes that can be looked into, and have bytes put back, before it is read on. The source may overwrite
 * a chunk when it is asked for the next.
 */
export class ChunkReader implements Chunks {
  readonly #source: AsyncIterator<Uint8Array>;
  readonly #held: Uint8Array[] = [];
  /** A read that `peek` stopped waiting for. */
  #pending: Promise<IteratorResult<Uint8Array>> | undefined;
  /** Whether all that is left is held here. */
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

  async #arrivesWithin(patienceMs: number): Promise<boolean> {
    this.#pending ??= this.#source.next();
    const arrival = this.#pending.then(() => true);
    return Promise.race([arrival, Bun.sleep(patienceMs).then(() => false)]);
  }

  async read(): Promise<Uint8Array | undefined> {
    return this.#held.shift() ?? this.#pull();
  }

  /**
   * The next `size` bytes, which stay unread. Fewer at the end of the stream or, given `patienceMs`, once some have
   * come and the rest take longer than that.
   */
  async peek(size: number, patienceMs?: number): Promise<Buffer> {
    let length = this.#held.reduce((sum, chunk) => sum + chunk.length, 0);
    let patientUntil: number | undefined;
    while (length < size && !this.isDrained) {
      const last = this.#held.pop();
      if (last) this.#held.push(new Uint8Array(last));
      if (patienceMs !== undefined && length > 0) {
        patientUntil ??= performance.now() + patienceMs;
        if (!(await this.#arrivesWithin(Math.max(patientUntil - performance.now(), 0)))) break;
      }
      const chunk = await this.#pull();
      if (chunk) this.#held.push(chunk);
      length += chunk?.length ?? 0;
    }
    return Buffer.concat(this.#held, Math.min(length, size));
  }

  putBack(chunk: Uint8Array): void {
    if (chunk.length > 0) this.#held.unshift(chunk);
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
export async function* capped(source: Chunks, limit: number, refusal: () => Error): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of source) {
    total += chunk.length;
    if (total > limit) throw refusal();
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
