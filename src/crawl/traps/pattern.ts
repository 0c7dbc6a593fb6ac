// Finds a pattern that takes in a trap's addresses, and spares the site's real pages.

import { compilePatterns, type UrlMatcher } from "../../urls/patterns.ts";
import { pathAndQueryOf } from "./shapes.ts";

const MAX_PARTS = 8;
const MAX_PART_LENGTH = 80;
/** Enough to choose among patterns. */
const SAMPLE = 300;

/** What a pattern should not match. */
export interface Spared {
  real: string[];
  /** Pages that lead into the trap, or look like its own. They are spared where that costs nothing. */
  doubtful: string[];
}

interface Candidate {
  pattern: string;
  matches: UrlMatcher;
  covered: number;
  doubtful: number;
}

function sampleOf(urls: string[]): string[] {
  const step = Math.ceil(urls.length / SAMPLE);
  return urls.filter((_, index) => index % step === 0);
}

/** The address's beginnings from the shortest on, and then its parameters and directories wherever they stand. */
function patternsFor(url: string): string[] {
  // These have a meaning in a pattern.
  const address = pathAndQueryOf(url)
    .replace(/[{},*].*/, "")
    .slice(0, MAX_PART_LENGTH);
  const ends = [...address.matchAll(/[/?=&]|(?<=[a-z][-_]?)(?=\d)|(?<=^\/)\d|(?<=^\/\d)\d+\/|$/gi)].map(
    (end) => end.index + end[0].length,
  );
  const beginnings = ends.filter((end) => end > 1).map((end) => `${address.slice(0, end)}*`);
  const parameters = [...address.matchAll(/[?&]([^=&]+=)([a-z]*)/gi)].flatMap(([, name, value]) => [
    `*${name}*`,
    `*${name}${value}*`,
  ]);
  const directories = [...address.matchAll(/(?!^)\/[^/?\d]+([/?])/g)].map(([name]) => `/*${name}*`);
  return [...new Set([...beginnings, ...parameters, ...directories, "/*"])];
}

/** Those that match the first address, the most useful first. */
function candidatesFor(trapped: string[], { doubtful }: Spared): Candidate[] {
  const samples = { trapped: sampleOf(trapped), doubtful: sampleOf(doubtful) };
  return patternsFor(trapped[0])
    .map((pattern) => ({ pattern, matches: compilePatterns([pattern]) }))
    .filter(({ matches }) => matches(trapped[0]))
    .map(({ pattern, matches }) => ({
      pattern,
      matches,
      covered: samples.trapped.filter(matches).length,
      doubtful: samples.doubtful.filter(matches).length,
    }))
    .sort((a, b) => b.covered - a.covered || a.doubtful - b.doubtful);
}

/** Where no few patterns spare every real page: the one that takes in the whole trap and the fewest of them. */
function leastHarmful(trapped: string[], spared: Spared): string {
  const whole = candidatesFor(trapped, spared).filter(({ matches }) => trapped.every(matches));
  const harms = whole.map(({ matches }) => spared.real.filter(matches).length);
  return whole[harms.indexOf(Math.min(...harms))].pattern;
}

export function patternFor(trapped: string[], spared: Spared): string {
  const parts: string[] = [];
  for (let rest = trapped; rest.length > 0; ) {
    const best = candidatesFor(rest, spared).find(({ matches }) => !spared.real.some(matches));
    if (!best || parts.push(best.pattern) > MAX_PARTS) return leastHarmful(trapped, spared);
    rest = rest.filter((url) => !best.matches(url));
  }
  return parts.length === 1 ? parts[0] : `{${parts.join(",")}}`;
}
