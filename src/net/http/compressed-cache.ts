// Holds large evicted files compressed. Without it, clients that page through more files than the cache holds would
// evict each other's, and every page of results would download its file again.

import { LRUCache } from "lru-cache";
import type { CachedResponse } from "./cached-response.ts";

const FASTEST = { level: 1 };

type Numbers = Uint8Array | Uint32Array | Int32Array;

class Packed {
  readonly bytes: Uint8Array;
  readonly #View: new (
    buffer: ArrayBufferLike,
    offset: number,
    length: number,
  ) => Numbers;
  readonly #length: number;

  constructor(bytes: Uint8Array, array: Numbers) {
    this.bytes = bytes;
    this.#View = (Buffer.isBuffer(array) ? Uint8Array : array.constructor) as never;
    this.#length = array.length;
  }

  async unpack(): Promise<Numbers> {
    const { buffer, byteOffset } = await Bun.zstdDecompress(this.bytes);
    return new this.#View(buffer, byteOffset, this.#length);
  }
}

/** A copy of nested plain objects, with every other value put through `change`. */
async function mapped(value: unknown, change: (leaf: unknown) => unknown): Promise<unknown> {
  if (value?.constructor !== Object) return change(value);
  const entries = Object.entries(value as object).map(async ([key, inner]) => [key, await mapped(inner, change)]);
  return Object.fromEntries(await Promise.all(entries));
}

export class CompressedCache {
  readonly #copies: LRUCache<
    string,
    { original: WeakRef<CachedResponse<unknown>>; packed: Promise<CachedResponse<unknown>> }
  >;

  constructor(maxBytes: number) {
    this.#copies = new LRUCache({ maxSize: Math.max(maxBytes, 1) });
  }

  get bytes(): number {
    return this.#copies.calculatedSize;
  }

  async put(key: string, copy: CachedResponse<unknown>): Promise<void> {
    const entry = this.#copies.get(key);
    if (entry?.original.deref() === copy) return;
    let size = copy.bytes;
    const pack = async (leaf: unknown): Promise<unknown> => {
      if (!ArrayBuffer.isView(leaf) || leaf.byteLength === 0) return leaf;
      const packed = new Packed(await Bun.zstdCompress(leaf as Numbers, FASTEST), leaf as Numbers);
      size += packed.bytes.length - Math.min(leaf.buffer.byteLength, size);
      return packed;
    };
    const packed = mapped(copy, pack) as Promise<CachedResponse<unknown>>;
    const original = new WeakRef(copy);
    this.#copies.set(key, { original, packed }, { size: 1 });
    await packed;
    if (this.#copies.peek(key)?.packed === packed) this.#copies.set(key, { original, packed }, { size });
  }

  has(key: string): boolean {
    return this.#copies.has(key);
  }

  /** The compressed copy is kept, so that it need not be compressed again. */
  async get(key: string): Promise<CachedResponse<unknown> | undefined> {
    const entry = this.#copies.get(key);
    if (!entry) return undefined;
    const unpack = (leaf: unknown): unknown => (leaf instanceof Packed ? leaf.unpack() : leaf);
    const copy = entry.original.deref() ?? ((await mapped(await entry.packed, unpack)) as CachedResponse<unknown>);
    entry.original = new WeakRef(copy);
    return copy;
  }

  /** The size of a copy once it is unpacked. */
  async bytesOf(key: string): Promise<number | undefined> {
    return (await this.#copies.peek(key)?.packed)?.bytes;
  }

  delete(key: string): void {
    this.#copies.delete(key);
  }
}
