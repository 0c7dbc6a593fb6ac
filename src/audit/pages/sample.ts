// Chooses the pages to request: evenly over hosts, then over their sections, then within each section.

import { SeededRandom } from "../../base/random.ts";
import { detached } from "../../base/url-text.ts";
import { originOf } from "../../base/urls.ts";
import type { Place } from "../../schemas/audit.ts";

/** Later sections share one sample for each host, which bounds the memory. */
const MAX_SECTIONS = 64;
const BYTES_PER_PAGE = 256;

export type SampledPage = Place & { url: string };

interface Section {
  seen: number;
  pages: SampledPage[];
}

export function interleaved<T>(lists: T[][]): T[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

export class PageSample {
  bytes = 0;
  readonly #size: number;
  readonly #hosts = new Map<string, Map<string, Section>>();
  readonly #random = new SeededRandom();

  constructor(size: number) {
    this.#size = size;
  }

  #sectionOf(url: string): Section {
    const origin = originOf(url);
    const sections = this.#hosts.get(origin) ?? new Map<string, Section>();
    this.#hosts.set(origin, sections);
    const directory = /^\/[^/?#]*\//.exec(url.slice(origin.length))?.[0] ?? "/";
    const name = sections.has(directory) || sections.size < MAX_SECTIONS ? directory : "";
    const section = sections.get(name) ?? { seen: 0, pages: [] };
    sections.set(name, section);
    return section;
  }

  /** Reservoir sampling that also shuffles, so that any start of a section's sample is an even one. */
  offer(url: string, { sitemap, line }: Place): void {
    const section = this.#sectionOf(url);
    const { pages } = section;
    const slot = this.#random.below(++section.seen);
    if (slot >= this.#size) return;
    if (pages.length < this.#size) {
      pages.push(pages[slot]);
      this.bytes += BYTES_PER_PAGE;
    }
    pages[slot] = { sitemap, line, url: detached(url) };
  }

  pages(): SampledPage[] {
    const byHost = [...this.#hosts.values()].map((sections) =>
      interleaved([...sections.values()].sort((a, b) => b.seen - a.seen).map(({ pages }) => pages)),
    );
    return interleaved(byHost).slice(0, this.#size);
  }
}
