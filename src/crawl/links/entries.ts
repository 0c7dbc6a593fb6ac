import { HashSet, hashOf } from "../../base/hash-set.ts";
import { detached } from "../../base/url-text.ts";
import { stemOf } from "../../urls/scope.ts";
import type { Boundary } from "./boundary.ts";
import type { CrawledPage } from "./types.ts";

/**
 * Only another spelling of the same address is believed: sites often name their home page, or another origin, as
 * canonical on every page.
 */
function folded(url: string, canonical: string | undefined, boundary: Boundary): string {
  if (!canonical || canonical === url || stemOf(canonical) !== stemOf(url)) return url;
  const judged = boundary.judge(canonical);
  return judged.refusal ? url : detached(judged.url);
}

/** Gives each page one address, and each address once. */
export class EntryRegister {
  readonly #given = new HashSet();

  get bytes(): number {
    return this.#given.bytes;
  }

  /** Whether the page would be entered under its own address, if its turn were now. */
  wouldEnter(url: string, page: CrawledPage, boundary: Boundary): boolean {
    return !page.isAsset && folded(url, page.canonical, boundary) === url && this.#given.idOf(...hashOf(url)) < 0;
  }

  enter(url: string, page: CrawledPage, boundary: Boundary): string | undefined {
    if (page.isAsset) return undefined;
    const entry = folded(url, page.canonical, boundary);
    return this.#given.add(...hashOf(entry)) ? entry : undefined;
  }
}
