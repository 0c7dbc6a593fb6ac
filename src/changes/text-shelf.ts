// Where the text of pages waits to be compared: in the store for a snapshot, and in memory where nothing is stored.

import type { PageValidators } from "../net/http/pages.ts";
import type { TrackedSite } from "../store/snapshots/records.ts";
import type { PageCopy } from "../store/snapshots/texts.ts";
import type { Store } from "../store/store.ts";

export interface TextShelf {
  /** Rough memory held. */
  readonly bytes: number;
  put(page: PageCopy, signal: AbortSignal): Promise<void>;
  texts(digests: number[], signal: AbortSignal): Promise<(string | undefined)[]>;
  /** By URL, for the pages of which it has a copy. */
  validators?(signal: AbortSignal): Promise<Map<string, PageValidators>>;
  copyOf?(url: string, signal: AbortSignal): Promise<PageCopy | undefined>;
}

/** A whole number that JSON and SQLite keep exactly, and never 0. It is stored, so its algorithm must stay. */
export function digestOf(text: string): number {
  return Number.parseInt(Bun.SHA256.hash(text, "hex").slice(0, 13), 16) || 1;
}

export function storeShelf(store: Store, site: TrackedSite): TextShelf {
  return {
    bytes: 0,
    put: (page, signal) => store.write("putPageCopy", { site, page }, signal),
    texts: (digests, signal) => store.read("snapshotTexts", { site, digests }, signal),
    validators: (signal) => store.read("pageValidators", site, signal),
    copyOf: (url, signal) => store.read("findPageCopy", { site, url }, signal),
  };
}

export class MemoryShelf implements TextShelf {
  bytes = 0;
  readonly #packed = new Map<number, Uint8Array>();

  async put({ digest, text }: PageCopy): Promise<void> {
    if (this.#packed.has(digest)) return;
    const packed = new Uint8Array(Bun.zstdCompressSync(text));
    this.#packed.set(digest, packed);
    this.bytes += packed.length;
  }

  async texts(digests: number[]): Promise<(string | undefined)[]> {
    return digests
      .map((digest) => this.#packed.get(digest))
      .map((packed) => packed && Bun.zstdDecompressSync(packed).toString());
  }
}
