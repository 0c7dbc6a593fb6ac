import { sizeAsJson } from "../../base/limits.ts";
import type { Outline, Section } from "../../schemas/outline.ts";

/** Leaves room for the envelope and its warnings in a reply of 8 KB. */
const MOST_BYTES = 5900;
const LONGEST_SAMPLE = 300;

/** Up to three whole URLs from across a sample, short ones if there are any. */
export function pickSamples(urls: readonly string[]): string[] {
  const short = urls.filter((url) => url.length <= LONGEST_SAMPLE);
  if (short.length === 0) return urls.toSorted((a, b) => a.length - b.length).slice(0, 1);
  return [...new Set([1, 3, 5].map((sixth) => short[Math.floor((short.length * sixth) / 6)]))];
}

/** From the richest outline to the barest: the most sections, and samples and subsections for each. */
const ALLOWANCES = [
  [20, 3, 8],
  [20, 2, 6],
  [20, 1, 4],
  [20, 1, 2],
  [16, 1, 2],
  [12, 1, 2],
  [8, 1, 1],
  [6, 1, 0],
  [12, 0, 0],
  [8, 0, 0],
  [4, 0, 0],
  [2, 0, 0],
  [1, 0, 0],
  [0, 0, 0],
];

/** The richest outline that fits. `complete` makes one of the given sections and that many samples of other URLs. */
export function fitOutline(sections: Section[], complete: (shown: Section[], samples: number) => Outline): Outline {
  let outline: Outline | undefined;
  for (const [most, samples, subsections] of ALLOWANCES) {
    const shown = sections.slice(0, most).map(({ subsections: all = [], ...section }, rank): Section => {
      // The leading sections are where a reader goes next.
      const kept = all.slice(0, rank < 4 ? 2 * subsections : rank < 8 ? subsections : 0);
      return { ...section, samples: section.samples.slice(0, samples), ...(kept.length > 0 && { subsections: kept }) };
    });
    outline = complete(shown, samples);
    if (sizeAsJson(outline) <= MOST_BYTES) break;
  }
  return outline as Outline;
}
