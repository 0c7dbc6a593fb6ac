import type { GlobMatcher, MatchEnding } from "./pieces.ts";
import { type Glob, STAR } from "./syntax.ts";

/**
 * Matches the rare glob whose groups multiply beyond what an expression can try. It carries every position that the
 * glob so far can reach, one bit each, so each part is visited once, however many ways lead to it.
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
