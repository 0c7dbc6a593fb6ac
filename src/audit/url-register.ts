// Every URL that the audit has met, as a hash with the place where it is listed.

import { HashSet, hashOf } from "../base/hash-set.ts";
import type { Place } from "../schemas/audit.ts";
import { type Column, valueAt } from "../sitemaps/parse/column.ts";
import { comparable } from "./values.ts";

/** Why an entry lists its URL. Google suggests separate sitemaps for these, so a URL may stand once for each. */
export const PURPOSES = { feed: 0, page: 1, link: 2, image: 4, video: 8, news: 16 } as const;

const LISTED = 32;
const HAS_ALTERNATES = 64;
/** The numbers kept for each URL. */
const [FLAGS, FILE, ROW, LINE, STRIDE] = [0, 1, 2, 3, 4];
const BYTES_PER_FILE = 256;

interface ListedAt {
  file: number;
  row: number;
  line: number | undefined;
  purpose: number;
  hasAlternates: boolean;
}

export class UrlRegister {
  /** Distinct URLs that have an entry of their own. */
  listed = 0;
  readonly #ids = new HashSet();
  readonly #files: { name: string; urls?: Column }[] = [];
  #records = new Uint32Array(256 * STRIDE);
  #textBytes = 0;

  get bytes(): number {
    return this.#ids.bytes + this.#records.byteLength + this.#textBytes + BYTES_PER_FILE * this.#files.length;
  }

  addFile(name: string): number {
    return this.#files.push({ name }) - 1;
  }

  /** Keeps a file's URLs as text, so that a fault which shows only at the end can name them. */
  keepUrls(file: number, urls: Column | undefined): void {
    if (this.#files[file].urls || !urls) return;
    this.#files[file].urls = urls;
    this.#textBytes += urls.bytes.length + urls.ends.byteLength;
  }

  /** The number of a URL in normal form, listed or not. */
  idOf(url: string): number {
    const [low, high] = hashOf(comparable(url));
    if (!this.#ids.add(low, high)) return this.#ids.idOf(low, high);
    if (this.#ids.size * STRIDE > this.#records.length) {
      this.#records = new Uint32Array(this.#records.buffer.transfer(2 * this.#records.byteLength));
    }
    return this.#ids.size - 1;
  }

  isListed(id: number): boolean {
    return (this.#records[id * STRIDE + FLAGS] & LISTED) !== 0;
  }

  hasAlternates(id: number): boolean {
    return (this.#records[id * STRIDE + FLAGS] & HAS_ALTERNATES) !== 0;
  }

  /** Notes an entry. If that repeats an earlier one, in the same file or for the same purpose, gives its place. */
  list(id: number, { file, row, line, purpose, hasAlternates }: ListedAt): Place | undefined {
    const [records, at] = [this.#records, id * STRIDE];
    const isRepeat = this.isListed(id) && (records[at + FILE] === file || (records[at + FLAGS] & purpose) !== 0);
    const earlier = isRepeat ? this.placeOf(id) : undefined;
    if (!this.isListed(id)) this.listed++;
    if (hasAlternates || !this.hasAlternates(id)) {
      records[at + FILE] = file;
      records[at + ROW] = row;
      records[at + LINE] = line ?? 0;
    }
    records[at + FLAGS] |= LISTED | purpose | (hasAlternates ? HAS_ALTERNATES : 0);
    return earlier;
  }

  placeOf(id: number): Place {
    const at = id * STRIDE;
    const { name, urls } = this.#files[this.#records[at + FILE]];
    const url = valueAt(urls, this.#records[at + ROW]) || undefined;
    return { sitemap: name, line: this.#records[at + LINE] || undefined, url };
  }
}
