import { LRUCache } from "lru-cache";
import type { Call } from "../base/call.ts";
import { MIB } from "../base/limits.ts";
import { Sweeper } from "../base/sweeper.ts";
import { abortable } from "../base/waiting.ts";
import type { HttpClient, RequestOptions, SiteResponse } from "../net/client.ts";
import {
  type Copy,
  conditionalHeaders,
  confirmed,
  copyOf,
  type Freshness,
  isFreshEnough,
  isOwed,
  type Reading,
  validatorsOf,
} from "./copy.ts";

export type { Copy, Freshness, Reading };

/** What an entry costs besides its content. */
const OVERHEAD_BYTES = 2048;
const MIN_BYTES_PER_SWEEP = 32 * MIB;

export interface Download<T> extends Omit<RequestOptions, "signal" | "headers"> {
  /** Keeps apart different readings of one URL. */
  kind: string;
  /** Downloads of one kind are shared only within a variant. Any variant's copy may serve, if `suffices` agrees. */
  variant?: string;
  url: string;
  suffices?(value: T): boolean;
  /** Whether this is the very copy that earlier pages came from, which then serves at any age. */
  isPinned?(value: T): boolean;
  read(response: SiteResponse, signal: AbortSignal): Promise<Reading<T>>;
  /** A failure that is worth remembering, as a value. */
  recover?(error: unknown): T | undefined;
}

/** Who asks for a download. */
export interface Asker {
  call: Call;
  freshness: Freshness;
  headers: Record<string, string>;
  /** The URL, and all that may make the site answer this caller differently from others. */
  key: string;
}

interface Flight {
  copy: Promise<Copy<unknown>>;
  waiters: number;
  controller: AbortController;
}

/** The one cache: bounded in bytes, with shared downloads and revalidation. With no room, it only shares. */
export class Cache {
  readonly hasRoom: boolean;
  readonly #client: HttpClient;
  readonly #copies: LRUCache<string, Copy<unknown>>;
  readonly #sweeper: Sweeper;
  readonly #flights = new Map<string, Flight>();

  constructor(client: HttpClient, maxBytes: number) {
    this.hasRoom = maxBytes > 0;
    this.#client = client;
    // A sweep pauses every call, so a server with a large cache has few.
    this.#sweeper = new Sweeper(Math.max(MIN_BYTES_PER_SWEEP, maxBytes / 4));
    const sizeCalculation = (copy: Copy<unknown>, key: string): number => copy.bytes + key.length + OVERHEAD_BYTES;
    const dispose = (copy: Copy<unknown>, _key: string, reason: string): void => {
      if (reason === "evict") this.#sweeper.did(copy.bytes);
    };
    this.#copies = new LRUCache({ maxSize: Math.max(maxBytes, 1), sizeCalculation, dispose });
  }

  /** One hop's answer. The download stops once every caller has cancelled. */
  async get<T>(download: Download<T>, asker: Asker): Promise<Copy<T>> {
    const { isPinned } = download;
    const { signal, deadline } = asker.call;
    signal.throwIfAborted();
    const key = `${download.kind} ${asker.key}`;
    const usable = (name: string): Copy<T> | undefined => {
      const copy = this.#copies.get(name) as Copy<T> | undefined;
      return copy && (download.suffices?.(copy.value) ?? true) ? copy : undefined;
    };
    const held = usable(key);
    const pinned = isPinned && [held, usable(`previous ${key}`)].find((copy) => copy && isPinned(copy.value));
    if (pinned) return pinned;
    if (held && !isOwed(held) && isFreshEnough(held, asker.freshness)) return held;
    const load = (shared: AbortSignal): Promise<Copy<T>> => this.#load(key, download, asker, held, shared);
    const copy = held && isOwed(held) ? held : await this.#join(`${download.variant} ${key}`, signal, load);
    copy.deadline = deadline;
    return copy;
  }

  /** Something worked out from a copy, kept and shared like one. The key must tell the copy's content. */
  async derive<T>(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<Reading<T>>): Promise<T> {
    const load = async (shared: AbortSignal): Promise<Copy<T>> => {
      const copy = copyOf(await work(shared), new Headers());
      this.#copies.set(key, copy);
      return copy;
    };
    return ((this.#copies.get(key) as Copy<T> | undefined) ?? (await this.#join(key, signal, load))).value;
  }

  async #join<T>(key: string, signal: AbortSignal, load: (signal: AbortSignal) => Promise<Copy<T>>): Promise<Copy<T>> {
    let flight = this.#flights.get(key);
    if (!flight) {
      const controller = new AbortController();
      flight = { copy: load(controller.signal), waiters: 0, controller };
      this.#flights.set(key, flight);
    }
    flight.waiters++;
    try {
      return (await abortable(flight.copy, signal)) as Copy<T>;
    } finally {
      if (--flight.waiters === 0) {
        this.#flights.delete(key);
        if (signal.aborted) flight.controller.abort(signal.reason);
      }
    }
  }

  async #load<T>(
    key: string,
    download: Download<T>,
    asker: Asker,
    held: Copy<T> | undefined,
    signal: AbortSignal,
  ): Promise<Copy<T>> {
    const { url, delayMs, maxWaitMs, readsFailure } = download;
    const isConfirmable = held && !held.isFlawed && !held.headers.has("location");
    const headers = { ...asker.headers, ...(isConfirmable && conditionalHeaders(validatorsOf(held.headers))) };
    const read = async (response: SiteResponse): Promise<Copy<T>> => {
      if (held && response.status === 304) return confirmed(held, response.headers);
      return copyOf(await download.read(response, signal), response.headers, response.redirect !== undefined);
    };
    const options = { signal, headers, delayMs, maxWaitMs, readsFailure };
    const copy = await this.#client.get(url, options, read).catch((error: unknown) => {
      const value = download.recover?.(error);
      if (value === undefined) throw error;
      return copyOf({ value, bytes: 0 }, new Headers());
    });
    const replaced = this.#copies.peek(key);
    if (replaced && replaced.value !== copy.value) this.#copies.set(`previous ${key}`, replaced);
    if (!this.#copies.set(key, copy).has(key)) this.#sweeper.did(copy.bytes);
    return copy;
  }
}
