// Writes a warning for each trap that a crawl has left, with a pattern that matches the trap and spares real pages.

import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import { compilePatterns, type UrlMatcher } from "../../urls/patterns.ts";
import type { QueuedLink } from "./queued-link.ts";
import type { RequestBudget } from "./request-budget.ts";
import { areaOf, pathAndQueryOf, shapeOf, templateOf } from "./shapes.ts";

const MAX_PARTS = 8;
const MAX_PART_LENGTH = 80;
/** Enough to choose among patterns. */
const SAMPLE = 300;

/** What a pattern should not match. */
interface Spared {
  real: string[];
  /** Pages that lead into the trap, or look like its pages. They are spared only if that costs nothing. */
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

/**
 * Candidate patterns: the address's prefixes, shortest first, and then its parameters and directories at any position.
 */
function patternsFor(url: string): string[] {
  // Stop at the first character that has a meaning in a pattern.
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

/** The patterns that match the first address, best first. */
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

/**
 * The fallback if no few patterns spare every real page: the one that covers the trap and matches the fewest real
 * pages.
 */
function leastHarmful(trapped: string[], spared: Spared): string {
  const whole = candidatesFor(trapped, spared).filter(({ matches }) => trapped.every(matches));
  const harms = whole.map(({ matches }) => spared.real.filter(matches).length);
  return whole[harms.indexOf(Math.min(...harms))].pattern;
}

function patternFor(trapped: string[], spared: Spared): string {
  const parts: string[] = [];
  for (let rest = trapped; rest.length > 0; ) {
    const best = candidatesFor(rest, spared).find(({ matches }) => !spared.real.some(matches));
    if (!best || parts.push(best.pattern) > MAX_PARTS) return leastHarmful(trapped, spared);
    rest = rest.filter((url) => !best.matches(url));
  }
  return parts.length === 1 ? parts[0] : `{${parts.join(",")}}`;
}

/** After this many warnings, traps of one kind are reported together, wherever they are. */
const MAX_PLACES = 5;

/** The budget that holds back the link, or others like it. */
function trapOf({ suspicion }: QueuedLink): RequestBudget | undefined {
  const { heldBy, violation, stale } = suspicion ?? {};
  return [heldBy, violation, stale?.pattern.budget, stale?.branch].find((budget) => budget?.held.size);
}

function isHeld(link: QueuedLink): boolean {
  return link.suspicion?.heldBy?.held.has(link.url) ?? false;
}

/** A trap's first pages look real, so pages that lead into it or share its shape count only as doubtful. */
function sparedAmong(links: QueuedLink[], trapped: QueuedLink[], stale: Set<QueuedLink>): Spared {
  const sources = new Map(links.map(({ url, from }) => [url, from]));
  const waysIn = new Set([...trapped, ...stale].map(({ from }) => from));
  for (const url of waysIn) waysIn.add(sources.get(url) ?? "");
  const shapes = new Set(trapped.map(({ url }) => shapeOf(templateOf(url))));
  const isDoubtful = ({ url, from }: QueuedLink): boolean =>
    from !== "" && (waysIn.has(url) || shapes.has(shapeOf(templateOf(url))));
  const others = links.filter((link) => !trapOf(link) && !stale.has(link));
  const { real = [], doubtful = [] } = Object.groupBy(others, (link) => (isDoubtful(link) ? "doubtful" : "real"));
  return { real: real.map(({ url }) => url), doubtful: doubtful.map(({ url }) => url) };
}

/** `stale` are the links whose pages had no new text. */
export function trapWarnings(links: QueuedLink[], stale: Set<QueuedLink>): string[] {
  let rest = links.filter((link) => trapOf(link) && (!link.isTaken || stale.has(link) || link.suspicion?.violation));
  const spared = sparedAmong(links, rest, stale);
  const warnings: string[] = [];
  for (let first = rest.find(isHeld); first; first = rest.find(isHeld)) {
    const kind = trapOf(first)?.kind;
    const area = areaOf(first.url);
    const isAlike = (link: QueuedLink): boolean =>
      trapOf(link)?.kind === kind && (warnings.length >= MAX_PLACES || areaOf(link.url) === area);
    const pattern = patternFor(
      rest.filter(isAlike).map(({ url }) => url),
      spared,
    );
    const matches = compilePatterns([pattern]);
    const left = rest.filter((link) => isHeld(link) && matches(link.url)).length;
    warnings.push(
      `Left "${pattern}" as a trap (${kind}), with ${counted(left, "link")} unread, such as ${shortened(first.url)}. ` +
        `Give that pattern as ${option("exclude")} to skip it, or as ${option("include")} to read on.`,
    );
    rest = rest.filter((link) => !isAlike(link) && !matches(link.url));
  }
  return warnings;
}
