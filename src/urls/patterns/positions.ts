import type { Ending, GlobMatcher } from "./pieces.ts";
import { type Glob, STAR } from "./syntax.ts";

/** A set of positions in a text, one bit each, in words of 32. */
type Positions = number[];
type Occurrences = ReadonlyMap<number, Positions>;

/**
 * Matches a glob whose groups multiply beyond listing. It carries every position that the glob so far can reach, so
 * each part is visited once, however many ways lead to it.
 */
export function matchByPositions(glob: Glob, ending: Ending): GlobMatcher {
  return (text, start) => {
    const starts = none(text);
    add(starts, start);
    const ends = advance(glob, occurrencesIn(text.toLowerCase()), starts);
    for (let end = text.length; end >= start; end--) if (has(ends, end) && ending(text, end)) return true;
    return false;
  };
}

function advance(glob: Glob, occurrences: Occurrences, starts: Positions): Positions {
  let positions = starts;
  for (const part of glob) {
    if (positions.every((word) => word === 0)) break;
    if (part === STAR) positions = fromFirstOn(positions);
    else if (typeof part === "string") positions = pastText(part, occurrences, positions);
    else positions = part.map((choice) => advance(choice, occurrences, positions)).reduce(union);
  }
  return positions;
}

/** Where each character occurs. */
function occurrencesIn(text: string): Occurrences {
  const occurrences = new Map<number, Positions>();
  for (let at = 0; at < text.length; at++) {
    const positions = occurrences.get(text.charCodeAt(at)) ?? none(text);
    add(positions, at);
    occurrences.set(text.charCodeAt(at), positions);
  }
  return occurrences;
}

/** For each character, keeps the positions where it stands and moves them one on. */
function pastText(text: string, occurrences: Occurrences, starts: Positions): Positions {
  const positions = starts.slice();
  for (let at = 0; at < text.length; at++) {
    const places = occurrences.get(text.charCodeAt(at));
    if (!places) return positions.fill(0);
    for (let index = 0, carry = 0; index < positions.length; index++) {
      const kept = positions[index] & places[index];
      positions[index] = (kept << 1) | carry;
      carry = kept >>> 31;
    }
  }
  return positions;
}

function fromFirstOn(positions: Positions): Positions {
  const first = positions.findIndex((word) => word !== 0);
  // A word's negation has every bit set above its lowest one.
  return positions.map((word, index) => (index > first ? ~0 : word | -word));
}

function union(left: Positions, right: Positions): Positions {
  return left.map((word, index) => word | right[index]);
}

function none(text: string): Positions {
  return new Array((text.length >> 5) + 1).fill(0);
}

function add(positions: Positions, at: number): void {
  positions[at >> 5] |= 1 << (at & 31);
}

function has(positions: Positions, at: number): boolean {
  return (positions[at >> 5] & (1 << (at & 31))) !== 0;
}
