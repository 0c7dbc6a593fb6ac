// Which pages link to which, for the table's `depth` and `inlinks`.

import type { Call } from "../../base/call.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import type { Alias, ReadPage, RecordSource } from "./source.ts";

export interface LinkCounts {
  depth: number | undefined;
  inlinks: number;
}

/** Addresses are kept as numbers, since every page of a site repeats its menu. */
export class LinkGraph {
  readonly #source: RecordSource;
  readonly #numbers = new Map<string, number>();
  readonly #links = new Map<number, Uint32Array>();
  readonly #aliases = new Map<number, number>();

  constructor(source: RecordSource) {
    this.#source = source;
  }

  numberOf(link: string): number {
    const name = this.#source.nameOf(link);
    return this.#numbers.get(name) ?? this.#numbers.getOrInsert(detached(name), this.#numbers.size);
  }

  add(step: ReadPage | Alias): void {
    const from = this.numberOf(step.url);
    if ("to" in step) this.#aliases.set(from, this.numberOf(step.to));
    else {
      const links = step.page.outcome === "ok" ? step.page.facts.links : [];
      this.#links.set(from, Uint32Array.from(new Set(links.map(({ url }) => this.numberOf(url)))));
    }
  }

  #pageAt(address: number): number {
    let end = address;
    for (let hops = 0; hops < MAX_REDIRECTS && !this.#links.has(end); hops++) end = this.#aliases.get(end) ?? end;
    return end;
  }

  #targetsOf(page: number): Set<number> {
    const targets = new Set(Array.from(this.#links.get(page) ?? [], (address) => this.#pageAt(address)));
    targets.delete(page);
    return targets;
  }

  /** Once every page has been added. The result takes what `numberOf` gave. */
  async counts(call: Call): Promise<(page: number) => LinkCounts> {
    const { start, redirectOf } = this.#source;
    // Redirects may lead on without end, so only so many rounds of new addresses are looked at.
    for (let [hops, known] = [0, 0]; redirectOf && hops < MAX_REDIRECTS; hops++) {
      const added = [...this.#numbers].slice(known);
      known = this.#numbers.size;
      for (const [url, number] of added) {
        const to = this.#links.has(number) || this.#aliases.has(number) ? undefined : await redirectOf(url, call);
        if (to) this.add({ url, to });
      }
    }
    const inlinks = new Uint32Array(this.#numbers.size);
    for (const page of this.#links.keys()) for (const target of this.#targetsOf(page)) inlinks[target]++;
    const depths = new Map(start === undefined ? [] : [[this.#pageAt(this.numberOf(start)), 0]]);
    // A map's loop also meets what is added during it, which makes this a search by breadth.
    for (const [page, depth] of depths)
      for (const target of this.#targetsOf(page)) depths.getOrInsert(target, depth + 1);
    return (page) => ({ depth: depths.get(page), inlinks: inlinks[page] });
  }
}
