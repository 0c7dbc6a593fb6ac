// Gives each page of a run one name, and each name once.

import { HashSet, hashOf } from "../../base/hash-set.ts";
import { detached } from "../../base/url-text.ts";
import { pathKeyOf, routeOf, withoutFragment } from "../../urls/names.ts";
import type { PageRecord } from "../page/record.ts";
import type { Boundary } from "./boundary.ts";

export class PageNames {
  readonly #boundary: Boundary;
  readonly #given = new HashSet();
  /** Of the text that each name was given to, by the name's number. */
  readonly #fingerprints: (number | undefined)[] = [];

  constructor(boundary: Boundary) {
    this.#boundary = boundary;
  }

  get bytes(): number {
    return this.#given.bytes + 8 * this.#fingerprints.length;
  }

  has(name: string): boolean {
    return this.#given.idOf(...hashOf(name)) >= 0;
  }

  /**
   * The address that a page folds into. Only another spelling of its own address is believed, since sites often name
   * their home page, or another origin, as canonical on every page.
   */
  canonicalOf(address: string, { facts }: PageRecord): string {
    const url = facts.signals.hasRoutes ? address : withoutFragment(address);
    const [canonical] = facts.signals.canonicals;
    // The routes of an app share one shell, and so its canonical address.
    if (routeOf(url)) return url;
    if (!canonical || canonical === url || pathKeyOf(canonical) !== pathKeyOf(url)) return url;
    const judged = this.#boundary.judge(canonical);
    return judged.refusal ? url : detached(judged.url);
  }

  /** Undefined for a copy. A page with other text than its canonical one, such as a thread's second, keeps its address. */
  give(url: string, page: PageRecord): string | undefined {
    const canonical = this.canonicalOf(url, page);
    const { fingerprint } = page;
    if (this.#add(canonical, fingerprint)) return canonical;
    const ofCanonical = this.#fingerprints[this.#given.idOf(...hashOf(canonical))];
    if (fingerprint === ofCanonical) return undefined;
    return this.#add(`${canonical} ${fingerprint}`, fingerprint) && this.#add(url, fingerprint) ? url : undefined;
  }

  #add(name: string, fingerprint: number | undefined): boolean {
    const isNew = this.#given.add(...hashOf(name));
    if (isNew) this.#fingerprints.push(fingerprint);
    return isNew;
  }
}
