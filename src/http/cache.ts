import { LRUCache } from "lru-cache";
import { MIB } from "../base/limits.ts";
import { Sweeper } from "../base/sweeper.ts";
import { abortable } from "../base/waiting.ts";
import type { HttpClient, SiteResponse } from "../net/client.ts";
import { type Credentials, privateKey } from "../net/target.ts";

const MAX_FRESH_MS = 60_000;
/** What an entry costs besides its content. */
const OVERHEAD_BYTES = 1024;
const MIN_BYTES_PER_SWEEP = 32 * MIB;

export interface Copy<T> {
  value: T;
  /** When the site last sent or confirmed it. */
  confirmedAt: number;
  freshUntil: number;
  /** Request headers that let the site answer 304. */
  validators: Record<string, string>;
  bytes: number;
  isFlawed?: boolean;
}

/** A copy will do if it was fresh at `since`, or came later. With `revalidate`, only if it came later. */
export interface Freshness {
  since: number;
  revalidate: boolean;
}

export interface Download<T> {
  /** Keeps apart different readings of one URL. */
  kind: string;
  /** Downloads of one kind are shared only within a variant. Any variant's copy may serve, if `suffices` agrees. */
  variant?: string;
  url: string;
  accept: string;
  credentials?: Credentials;
  freshness: Freshness;
  signal: AbortSignal;
  suffices?(value: T): boolean;
  /** Whether this is the very copy that earlier pages came from, which then serves at any age. */
  isPinned?(value: T): boolean;
  /** Runs before each request, retries included, and not when a copy serves. */
  prepare?(signal: AbortSignal): Promise<void>;
  read(response: SiteResponse, signal: AbortSignal): Promise<Reading<T>>;
  /** A failure that is worth remembering, as a value. */
  recover?(error: unknown): T | undefined;
}

export interface Reading<T> {
  value: T;
  bytes: number;
  /** A flawed copy serves only those who are paging through it. */
  isFlawed?: boolean;
}

interface Flight {
  copy: Promise<Copy<unknown>>;
  waiters: number;
  controller: AbortController;
}

function lifetimeMs(headers: Headers): number {
  const control = headers.get("cache-control") ?? "";
  if (/no-cache|no-store/i.test(control)) return 0;
  const seconds = /(?:^|[\s,])max-age\s*=\s*"?(\d+)/i.exec(control)?.[1];
  return seconds === undefined ? MAX_FRESH_MS : Math.min(Number(seconds) * 1000, MAX_FRESH_MS);
}

function validatorsOf(headers: Headers): Record<string, string> {
  const [etag, modified] = [headers.get("etag"), headers.get("last-modified")];
  return { ...(etag && { "if-none-match": etag }), ...(modified && { "if-modified-since": modified }) };
}

function isFreshEnough(
  { confirmedAt, freshUntil, isFlawed }: Copy<unknown>,
  { since, revalidate }: Freshness,
): boolean {
  return !isFlawed && (confirmedAt > since || (!revalidate && freshUntil > since));
}

function copyOf<T>(value: T, bytes: number, lifetime: number, validators: Record<string, string>): Copy<T> {
  const confirmedAt = Date.now();
  return { value, bytes, validators, confirmedAt, freshUntil: confirmedAt + lifetime };
}

/** The one cache: bounded in bytes, with shared downloads and revalidation. With no room, it only shares. */
export class Cache {
  readonly #client: HttpClient;
  readonly #copies: LRUCache<string, Copy<unknown>>;
  readonly #sweeper: Sweeper;
  readonly #flights = new Map<string, Flight>();

  constructor(client: HttpClient, maxBytes: number) {
    this.#client = client;
    // A sweep pauses every call, so a server with a large cache has few.
    this.#sweeper = new Sweeper(Math.max(MIN_BYTES_PER_SWEEP, maxBytes / 4));
    const sizeCalculation = (copy: Copy<unknown>, key: string): number => copy.bytes + key.length + OVERHEAD_BYTES;
    const dispose = (copy: Copy<unknown>, _key: string, reason: string): void => {
      if (reason === "evict") this.#sweeper.did(copy.bytes);
    };
    this.#copies = new LRUCache({ maxSize: Math.max(maxBytes, 1), sizeCalculation, dispose });
  }

  /** One hop's answer. The download stops once every caller's signal has fired. */
  async get<T>(download: Download<T>): Promise<Copy<T>> {
    const { freshness, isPinned, signal } = download;
    signal.throwIfAborted();
    const key = `${download.kind} ${privateKey(download.url, download.credentials)}`;
    const usable = (name: string): Copy<T> | undefined => {
      const copy = this.#copies.get(name) as Copy<T> | undefined;
      return copy && (download.suffices?.(copy.value) ?? true) ? copy : undefined;
    };
    const held = usable(key);
    const pinned = isPinned && [held, usable(`previous ${key}`)].find((copy) => copy && isPinned(copy.value));
    if (pinned) return pinned;
    if (held && isFreshEnough(held, freshness)) return held;
    return this.#join(`${download.variant} ${key}`, signal, (shared) => this.#load(key, download, held, shared));
  }

  /** Something worked out from a copy, kept and shared like one. The key must tell the copy's content. */
  async derive<T>(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<Reading<T>>): Promise<T> {
    const load = async (shared: AbortSignal): Promise<Copy<T>> => {
      const { value, bytes } = await work(shared);
      const copy = copyOf(value, bytes, 0, {});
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

  async #load<T>(key: string, download: Download<T>, held: Copy<T> | undefined, signal: AbortSignal): Promise<Copy<T>> {
    const options = {
      signal,
      credentials: download.credentials,
      prepare: download.prepare,
      headers: { accept: download.accept, ...held?.validators },
    };
    const read = async (response: SiteResponse): Promise<Copy<T>> => {
      const { status, headers } = response;
      if (held && status === 304) {
        const lifetime = headers.has("cache-control") ? lifetimeMs(headers) : held.freshUntil - held.confirmedAt;
        return copyOf(held.value, held.bytes, lifetime, held.validators);
      }
      const { value, bytes, isFlawed } = await download.read(response, signal);
      if (isFlawed) return { ...copyOf(value, bytes, 0, {}), isFlawed };
      return copyOf(value, bytes, lifetimeMs(headers), response.redirect ? {} : validatorsOf(headers));
    };
    const copy = await this.#client.get(download.url, options, read).catch((error: unknown) => {
      const value = download.recover?.(error);
      if (value === undefined) throw error;
      return copyOf(value, 0, MAX_FRESH_MS, {});
    });
    const replaced = this.#copies.peek(key);
    if (replaced && replaced.value !== copy.value) this.#copies.set(`previous ${key}`, replaced);
    if (!this.#copies.set(key, copy).has(key)) this.#sweeper.did(copy.bytes);
    return copy;
  }
}
