import { LRUCache } from "lru-cache";
import type { Call } from "../../base/call.ts";
import { MIB } from "../../base/limits.ts";
import { abortable } from "../../base/waiting.ts";
import type { ByteBudget } from "../budget.ts";
import type { HttpClient, RequestOptions, SiteResponse } from "../client.ts";
import {
  type Cacheable,
  type CachedResponse,
  conditionalHeaders,
  confirmed,
  copyOf,
  type FreshnessPolicy,
  isAwaitedByRetry,
  isFreshEnough,
  validatorsOf,
} from "./cached-response.ts";
import { CompressedCache } from "./compressed-cache.ts";

export type { Cacheable, CachedResponse, FreshnessPolicy };

/** What an entry costs besides its content. */
const OVERHEAD_BYTES = 2048;
/** The most of the cache's room that compressed copies may take. */
const COMPRESSED_SHARE = 0.4;
/** An evicted copy of at least this size is compressed and kept. The size is lower if a client is paging through it. */
const COMPRESSED_FROM = { paged: MIB, any: 24 * MIB };

export interface Download<T> extends Omit<RequestOptions, "signal" | "headers" | "holder"> {
  /** Separates the cache entries of one URL that is parsed in different ways. */
  kind: string;
  /**
   * Running downloads are shared only within a variant. A cached copy of any variant is used if `suffices` accepts it.
   */
  variant?: string;
  url: string;
  suffices?(value: T): boolean;
  /** Whether earlier pages of results came from this copy. If so, it is used at any age. */
  isPinned?(value: T): boolean;
  read(response: SiteResponse, signal: AbortSignal): Promise<Cacheable<T>>;
  /** Turns a failure into a value, if the failure should be cached. */
  recover?(error: unknown): T | undefined;
}

/** The call that asks for a download, and what it will accept. */
export interface Requester {
  call: Call;
  freshness: FreshnessPolicy;
  headers: Record<string, string>;
  /** The URL, with everything that may make the site answer this caller differently from others. */
  key: string;
}

interface SharedDownload {
  copy: Promise<CachedResponse<unknown>>;
  waiters: number;
  controller: AbortController;
}

/**
 * The HTTP cache. It is bounded in bytes, revalidates, and shares running downloads. With a size of 0 it only shares.
 */
export class Cache {
  readonly hasRoom: boolean;
  readonly #client: HttpClient;
  readonly #copies: LRUCache<string, CachedResponse<unknown>>;
  readonly #downloads = new Map<string, SharedDownload>();
  readonly #budget: ByteBudget;
  readonly #room: () => number;
  readonly #compressed: CompressedCache;
  /** The large buffers that were read while the cache has no room, for `close` to free. */
  readonly #uncachedBuffers: WeakRef<ArrayBuffer>[] = [];
  /** Only downloads are compressed, since a derived value can be computed again. */
  readonly #compressible = new WeakMap<CachedResponse<unknown>, keyof typeof COMPRESSED_FROM>();

  /** `room` returns how much of `maxBytes` may be used at the moment. */
  constructor(client: HttpClient, budget: ByteBudget, maxBytes: number, room: () => number) {
    this.#room = room;
    this.hasRoom = maxBytes > 0;
    this.#client = client;
    this.#budget = budget;
    this.#compressed = new CompressedCache(Math.floor(maxBytes * COMPRESSED_SHARE));
    this.#copies = new LRUCache({
      maxSize: Math.max(maxBytes, 1),
      sizeCalculation: (copy, key) => copy.bytes + key.length + OVERHEAD_BYTES,
      dispose: (copy, key, reason) => reason === "evict" && this.#evicted(key, copy),
    });
  }

  async #evicted(key: string, copy: CachedResponse<unknown>): Promise<void> {
    const { bytes } = copy;
    const use = this.#compressible.get(copy);
    if (this.hasRoom && use && bytes >= COMPRESSED_FROM[use]) {
      await this.#budget.counting(
        () => bytes,
        () => this.#compressed.put(key, copy),
      );
    }
  }

  #keep(key: string, copy: CachedResponse<unknown>): void {
    if (!this.#copies.set(key, copy).has(key)) this.#evicted(key, copy);
    this.trim();
  }

  /** Evicts copies until the cache fits the room that it has now. */
  trim(): void {
    const room = this.#room() - this.#compressed.bytes;
    while (this.#copies.size > 1 && this.#copies.calculatedSize > room) this.#copies.pop();
  }

  async #held<T>(key: string, { suffices }: Download<T>, call: Call): Promise<CachedResponse<T> | undefined> {
    const copy = (this.#copies.get(key) ?? (await this.#decompressed(key, call))) as CachedResponse<T> | undefined;
    return copy && (suffices?.(copy.value) ?? true) ? copy : undefined;
  }

  async #decompressed(key: string, call: Call): Promise<CachedResponse<unknown> | undefined> {
    if (!this.#compressed.has(key)) return undefined;
    const lease = await this.#budget.take((await this.#compressed.bytesOf(key)) ?? 0, call, call.signal);
    const copy = await this.#compressed.get(key).finally(lease.release);
    if (copy && !this.#copies.has(key)) this.#keep(key, copy);
    return copy;
  }

  /** Gives one response, without following a redirect. The download stops once every caller has cancelled. */
  async get<T>(download: Download<T>, requester: Requester): Promise<CachedResponse<T>> {
    const { isPinned } = download;
    const { signal, deadline } = requester.call;
    const key = `${download.kind} ${requester.key}`;
    const held = await this.#held(key, download, requester.call);
    if (isPinned) {
      const pinned =
        held && isPinned(held.value) ? held : await this.#held(`previous ${key}`, download, requester.call);
      if (pinned && isPinned(pinned.value)) {
        this.#compressible.set(pinned, "paged");
        return pinned;
      }
    }
    signal.throwIfAborted();
    const awaited = held && isAwaitedByRetry(held) && !requester.freshness.isStrict ? held : undefined;
    if (held && !awaited && isFreshEnough(held, requester.freshness)) return held;
    const load = (shared: AbortSignal): Promise<CachedResponse<T>> =>
      this.#load(key, download, requester, held, shared);
    const copy = awaited ?? (await this.#join(`${download.variant} ${key}`, signal, load));
    copy.deadline = deadline;
    return copy;
  }

  /** Frees the large buffers now. The library may not force a garbage collection, so they would otherwise pile up. */
  close(): void {
    for (const buffer of this.#uncachedBuffers.splice(0).map((ref) => ref.deref()))
      if (buffer && !buffer.detached) buffer.transfer(0);
  }

  /** Caches and shares a value that is computed from a copy. The key must identify the copy's content. */
  async derive<T>(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<Cacheable<T>>): Promise<T> {
    const load = async (shared: AbortSignal): Promise<CachedResponse<T>> => {
      const copy = copyOf(await work(shared), new Headers());
      this.#keep(key, copy);
      return copy;
    };
    return ((this.#copies.get(key) as CachedResponse<T> | undefined) ?? (await this.#join(key, signal, load))).value;
  }

  async #join<T>(
    key: string,
    signal: AbortSignal,
    load: (signal: AbortSignal) => Promise<CachedResponse<T>>,
  ): Promise<CachedResponse<T>> {
    let shared = this.#downloads.get(key);
    if (!shared) {
      const controller = new AbortController();
      shared = { copy: load(controller.signal), waiters: 0, controller };
      this.#downloads.set(key, shared);
    }
    shared.waiters++;
    try {
      return (await abortable(shared.copy, signal)) as CachedResponse<T>;
    } finally {
      if (--shared.waiters === 0) {
        this.#downloads.delete(key);
        if (signal.aborted) shared.controller.abort(signal.reason);
      }
    }
  }

  async #load<T>(
    key: string,
    download: Download<T>,
    requester: Requester,
    held: CachedResponse<T> | undefined,
    signal: AbortSignal,
  ): Promise<CachedResponse<T>> {
    const { url, delayMs, maxWaitMs, readsFailure, reservedBytes } = download;
    const isConfirmable = held && !held.isFlawed && !held.headers.has("location");
    const headers = { ...requester.headers, ...(isConfirmable && conditionalHeaders(validatorsOf(held.headers))) };
    const read = async (response: SiteResponse): Promise<CachedResponse<T>> => {
      if (held && response.status === 304) return confirmed(held, response.headers);
      const reading = await download.read(response, signal);
      if (!this.hasRoom && reading.bytes >= MIB)
        this.#uncachedBuffers.push(...(reading.buffers ?? []).map((buffer) => new WeakRef(buffer)));
      return copyOf(reading, response.headers, response.redirect !== undefined);
    };
    const options = { signal, headers, delayMs, maxWaitMs, readsFailure, reservedBytes, holder: requester.call };
    const copy = await this.#client.get(url, options, read).catch((error: unknown) => {
      const value = download.recover?.(error);
      if (value === undefined) throw error;
      return copyOf({ value, bytes: 0 }, new Headers());
    });
    const replaced = this.#copies.peek(key);
    if (replaced && replaced.value !== copy.value) this.#copies.set(`previous ${key}`, replaced);
    this.#compressed.delete(key);
    this.#compressible.set(copy, download.isPinned ? "paged" : "any");
    this.#keep(key, copy);
    return copy;
  }
}
