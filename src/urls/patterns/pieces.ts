// Two ways to match a glob without backtracking over its stars.

import picomatch from "picomatch";
import { countChoices, type Glob, hasStar, STAR } from "./syntax.ts";

/**
 * Matches the rare glob with too many combinations of choices for a regular expression. It tracks every position that
 * the glob so far can reach, one bit each, so each part is visited only once.
 */
export function matchByPositions(glob: Glob, ending: MatchEnding): GlobMatcher {
  const endings = new RegExp(ending, "g");
  return (text, start) => {
    const places = new Map<string, bigint>();
    for (const [at, unit] of text.toLowerCase().split("").entries()) {
      places.set(unit, (places.get(unit) ?? 0n) | (1n << BigInt(at)));
    }
    const ends = advance(glob, places, 1n << BigInt(start));
    return text.matchAll(endings).some(({ index }) => ((ends >> BigInt(index)) & 1n) === 1n);
  };
}

function advance(glob: Glob, places: ReadonlyMap<string, bigint>, starts: bigint): bigint {
  let reached = starts;
  for (const part of glob) {
    if (reached === 0n) break;
    // A number's negation has every bit set above its lowest one.
    if (part === STAR) reached |= -reached;
    else if (Array.isArray(part)) reached = part.reduce((any, choice) => any | advance(choice, places, reached), 0n);
    else for (const unit of part.split("")) reached = (reached & (places.get(unit) ?? 0n)) << 1n;
  }
  return reached;
}

/** Whether a glob matches `text` from `start` on. */
export type GlobMatcher = (text: string, start: number) => boolean;
/** The source of an expression for where a match may stop. */
export type MatchEnding = string;

/** An expression may try every way through its groups at each place in a URL. */
const MAX_CHOICES = 512;

/**
 * picomatch's expressions backtrack over stars, so it compiles only the pieces between them. They are matched from left
 * to right, each ending as early as it can. Undefined if a group holds a star, or a piece has too many choices.
 */
export function matchByPieces(glob: Glob, ending: MatchEnding): GlobMatcher | undefined {
  const pieces = splitAtStars(glob);
  if (pieces.some((piece) => piece.some(hasStar) || countChoices(piece) > MAX_CHOICES)) return undefined;
  const last = pieces.findLastIndex((piece) => piece.length > 0);
  const steps = pieces.flatMap((piece, place) => {
    if (piece.length === 0) return [];
    const source = picomatch.parse(inPicomatchSyntax(piece)).output + (place === pieces.length - 1 ? ending : "");
    const mayEndEarlier = place < last && countChoices(piece) > 1;
    return { expression: new RegExp(source, place === 0 ? "iy" : "gi"), mayEndEarlier };
  });
  return (text, start) => {
    let at = start;
    for (const { expression, mayEndEarlier } of steps) {
      const end = endOfMatch(expression, text, at);
      if (end < 0) return false;
      at = mayEndEarlier ? earliestEnd(expression, text, at, end) : end;
    }
    return true;
  };
}

function splitAtStars(glob: Glob): Glob[] {
  const pieces: Glob[] = [[]];
  for (const part of glob) {
    if (part === STAR) pieces.push([]);
    else pieces[pieces.length - 1].push(part);
  }
  return pieces;
}

/** In picomatch's syntax. It drops or merges some backslash escapes, but hands `\uXXXX` on as it is. */
function inPicomatchSyntax(piece: Glob): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return piece
    .map((part) =>
      Array.isArray(part) ? `{${part.map(inPicomatchSyntax).join()}}` : String(part).replace(/[^a-z\d]/g, escaped),
    )
    .join("");
}

function endOfMatch(expression: RegExp, text: string, from: number): number {
  expression.lastIndex = from;
  return expression.test(text) ? expression.lastIndex : -1;
}

/** An expression takes the first choice that fits, and a shorter one would leave more for the pieces after it. */
function earliestEnd(expression: RegExp, text: string, from: number, end: number): number {
  const earlier = end > from ? endOfMatch(expression, text.slice(0, end - 1), from) : -1;
  return earlier < 0 ? end : earliestEnd(expression, text, from, earlier);
}
