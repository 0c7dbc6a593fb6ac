// What a site's sitemaps list near the URL given, which decides whether its links are followed.

import type { Call } from "../../base/call.ts";
import { asDirectory, parentOf, Scope } from "../../urls/scope.ts";
import type { Position, UrlBatch, UrlSource } from "../../urls/source.ts";

/** More than any crawl can read. */
const MAX_KEPT = 250_000;
const BYTES_PER_URL = 150;
const FACTS = ["isBelowOwn", "isBelowParent", "hasRows", "hasKept"] as const;

export class Listed {
  /** A sitemap lists a page below the URL itself, or below its parent. Feeds do not count. */
  isBelowOwn = false;
  isBelowParent = false;
  /** Any sitemap or feed has given a row. */
  hasRows = false;
  /** `urls` is not empty, here or in the process that gave the position. */
  hasKept = false;
  /** Those that a crawl may meet, in their order. */
  readonly urls = new Set<string>();
  readonly own: Scope;
  readonly parent: Scope;
  readonly #keepsAll: boolean;

  /** Unless it `keepsAll`, URLs are kept only while a crawl may be needed. */
  constructor(url: string, keepsAll: boolean) {
    this.own = new Scope(asDirectory(url));
    this.parent = new Scope(parentOf(url));
    this.#keepsAll = keepsAll;
  }

  /** The facts as one number, for a position. */
  get bits(): number {
    return FACTS.reduce((bits, fact, at) => bits | (Number(this[fact]) << at), 0);
  }

  set bits(bits: number) {
    for (const [at, fact] of FACTS.entries()) this[fact] = (bits & (1 << at)) > 0;
  }

  get bytes(): number {
    return BYTES_PER_URL * this.urls.size;
  }

  /** No later row can add anything. */
  get isSettled(): boolean {
    return this.isBelowOwn && !this.#keepsAll;
  }

  add({ urls, foundBy }: UrlBatch): void {
    this.hasRows ||= urls.length > 0;
    for (const url of urls) {
      if (this.isSettled) return;
      if (!this.parent.has(url)) continue;
      if (foundBy === "sitemap") {
        this.isBelowParent ||= this.parent.hasBelow(url);
        this.isBelowOwn ||= this.own.hasBelow(url);
      }
      const mayBeMet = this.#keepsAll || !this.isBelowParent || this.own.has(url);
      if (mayBeMet && this.urls.size < MAX_KEPT) this.urls.add(url);
      this.hasKept ||= mayBeMet;
    }
  }
}

/** A walk through the sitemaps only to learn what they list. After a deadline, the next call carries it on. */
export class ListingWalk {
  readonly listed: Listed;
  readonly #source: UrlSource;
  #position: Position | undefined;

  constructor(source: UrlSource, listed: Listed) {
    this.#source = source;
    this.listed = listed;
  }

  async finish(call: Call): Promise<Listed> {
    for await (const batch of this.#source.batches(call, this.#position)) {
      this.listed.add(batch);
      this.#position = batch.positionAt(batch.length);
      if (this.listed.isSettled) break;
    }
    return this.listed;
  }
}
