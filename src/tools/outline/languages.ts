// Counts the languages that a site's URLs name. A code such as `hr` or `it` may be a department, so it needs evidence.

import { detached } from "../../base/url-text.ts";
import { isPlainlyLanguage, languageInHost, languageInPath, languageInQuery } from "../../rank/words/languages.ts";
import { childEnd } from "./scope.ts";

const MAX_LANGUAGES = 24;
const MAX_CANDIDATES = 2000;
const NAMES_KEPT = 32;
const FILTER_BITS = 2 ** 23;

/** A language code in one place of the site. */
interface PlacedCode {
  code: string;
  /** The directory that holds the code, "." for a subdomain or "?" for a query. */
  parent: string;
  urls: number;
  /** A sample of the names under the code, each as the bit that it would have in `#plainNames` without the code. */
  names: Set<number>;
}

/** FNV-1a over `text[from, to)`, continuing from the hash `before`. */
function fnv1a(text: string, from: number, to: number, before = 0x811c9dc5 | 0): number {
  let hash = before;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

function bitOf(hash: number): number {
  return (hash ^ (hash >>> 15)) & (FILTER_BITS - 1);
}

export class LanguageCounter {
  readonly #candidates = new Map<string, PlacedCode>();
  /** A bit for each first and second directory or page of the URLs that name no language. */
  readonly #plainNames = new Uint8Array(FILTER_BITS / 8);
  #host = { name: "", code: "" };

  get bytes(): number {
    return this.#plainNames.length + this.#candidates.size * 1000;
  }

  /** `path` is in lower case, with its query. A URL that is not counted still serves as evidence. */
  add(host: string, path: string, isCounted: boolean): void {
    if (host !== this.#host.name) this.#host = { name: host, code: languageInHost(host) };
    const inQuery = languageInQuery(path);
    const inPath = languageInPath(path, 0);
    if (inQuery) this.#note(inQuery, "?", path, 0, isCounted);
    else if (inPath) this.#note(inPath.code, path.slice(0, inPath.start), path, inPath.end, isCounted);
    else if (this.#host.code) this.#note(this.#host.code, ".", path, 0, isCounted);
    else this.#notePlainNames(path);
  }

  /** The largest first. */
  languages(): { code: string; urls: number }[] {
    const candidates = [...this.#candidates.values()];
    const certain = candidates.filter(
      (each) => each.parent === "?" || isPlainlyLanguage(each.code) || this.#mirrorsSite(each),
    );
    // A doubtful code counts as a language when a certain one is in the same directory.
    const parents = new Set(certain.map(({ parent }) => parent));
    const counted = candidates.filter(({ parent, urls }) => urls > 0 && parents.has(parent));
    const totals = new Map<string, number>();
    for (const { code, urls } of counted) totals.set(code, (totals.get(code) ?? 0) + urls);
    return Array.from(totals, ([code, urls]) => ({ code, urls }))
      .sort((a, b) => b.urls - a.urls || (a.code < b.code ? -1 : 1))
      .slice(0, MAX_LANGUAGES);
  }

  #note(code: string, parent: string, path: string, codeEnd: number, isCounted: boolean): void {
    const candidate = this.#candidates.get(`${code} ${parent}`) ?? this.#admit(code, parent);
    if (isCounted) candidate.urls++;
    const nameEnd = candidate.names.size < NAMES_KEPT ? childEnd(path, codeEnd) : -1;
    const parentHash = fnv1a(parent, 0, parent.startsWith("/") ? parent.length : 0);
    if (nameEnd >= 0) candidate.names.add(bitOf(fnv1a(path, codeEnd, nameEnd, parentHash)));
  }

  /** Past `MAX_CANDIDATES`, codes in further directories are pooled and judged together. */
  #admit(code: string, place: string): PlacedCode {
    const parent = this.#candidates.size < MAX_CANDIDATES || place === "?" ? detached(place) : "*";
    const candidate = { code: detached(code), parent, urls: 0, names: new Set<number>() };
    return this.#candidates.getOrInsert(`${candidate.code} ${parent}`, candidate);
  }

  #notePlainNames(path: string): void {
    let hash: number | undefined;
    for (let depth = 0, start = 0; depth < 2; depth++) {
      const end = childEnd(path, start);
      if (end < 0) return;
      hash = fnv1a(path, start, end, hash);
      this.#plainNames[bitOf(hash) >> 3] |= 1 << (bitOf(hash) & 7);
      start = end;
    }
  }

  /** Whether most names under the code are also found without it, as those of a translation are. */
  #mirrorsSite({ names }: PlacedCode): boolean {
    const mirrored = [...names].filter((bit) => this.#plainNames[bit >> 3] & (1 << (bit & 7)));
    return 2 * mirrored.length > names.size;
  }
}
