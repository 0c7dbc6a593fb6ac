// Finds a pattern that takes in a trap's addresses, and spares the site's real pages.

import { compilePatterns } from "../../../urls/patterns.ts";
import { pathAndQueryOf } from "./shapes.ts";

const MAX_PARTS = 12;
const MAX_PART_LENGTH = 80;
/** Enough to choose among patterns. */
const SAMPLE = 200;

/** From the widest to the narrowest: the address's beginnings, and then its parameters and directories wherever they stand. */
function candidatesFor(url: string): string[] {
  // These have a meaning in a pattern.
  const address = pathAndQueryOf(url)
    .replace(/[{},*].*/, "")
    .slice(0, MAX_PART_LENGTH);
  const ends = [...address.matchAll(/[/?=&]|(?<=[a-z][-_]?)(?=\d)|(?<=\/)\d|$/gi)].map(
    (end) => end.index + end[0].length,
  );
  const beginnings = ends.filter((end) => end > 1).map((end) => `${address.slice(0, end)}*`);
  const parameters = [...address.matchAll(/[?&]([^=&]+=)([a-z]*)/gi)].flatMap(([, name, value]) => [
    `*${name}*`,
    `*${name}${value}*`,
  ]);
  const directories = [...address.matchAll(/\/[^/?\d]+(?=[/?])/g)].map(
    ([name]) => `/*${name}${address.includes(`${name}?`) ? "?" : "/"}*`,
  );
  return [...new Set([...beginnings, ...parameters, ...directories])];
}

function bestFor(trapped: string[], real: string[]): string {
  const step = Math.ceil(trapped.length / SAMPLE);
  const sample = trapped.filter((_, index) => index % step === 0);
  const candidates = candidatesFor(trapped[0]).map((pattern) => {
    const matches = compilePatterns([pattern]);
    return { pattern, matches, covered: sample.filter(matches).length };
  });
  const sparing = candidates.toSorted((a, b) => b.covered - a.covered).find(({ matches }) => !real.some(matches));
  return sparing?.pattern ?? candidates.findLast(({ pattern }) => !/^\/?\*/.test(pattern))?.pattern ?? "/*";
}

export function patternFor(trapped: string[], real: string[]): string {
  const parts: string[] = [];
  for (let rest = trapped; rest.length > 0 && parts.length < MAX_PARTS; ) {
    const part = bestFor(rest, real);
    const matches = compilePatterns([part]);
    parts.push(part);
    rest = rest.slice(1).filter((url) => !matches(url));
  }
  return parts.length === 1 ? parts[0] : `{${parts.join(",")}}`;
}
