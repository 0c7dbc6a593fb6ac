import { FIELD_MASK, Field, marksEdition, SUPERSEDED } from "../words/editions.ts";
import type { Corpus } from "./corpus.ts";

/** The pages that match a query, in parallel columns. */
export interface Matches {
  count: number;
  pages: Uint32Array;
  scores: Float64Array;
  /** Among the editions of one page, the one with the highest precedence stands for it. */
  precedence: Float32Array;
  /** The terms, as bits, that name the version or language. */
  named: Uint32Array;
}

type MatchedBy = "whole path" | "name";

/** A translation that answers the query this much better, through its title, is no mere copy. */
const BETTER_TRANSLATION = 1.15;

/** Moves every match that is another match in another version or language below all that are not. */
export function demoteCopies(corpus: Corpus, matches: Matches): void {
  const { count, scores, precedence } = matches;
  const isCopy = new Uint8Array(count);
  markCopies(corpus, matches, isCopy, "whole path");
  // Pages move between directories from one version to the next, but keep their names.
  if (precedence.some((value, match) => match < count && !isCopy[match] && value < SUPERSEDED)) {
    markCopies(corpus, matches, isCopy, "name");
  }
  let weakestOriginal = Number.POSITIVE_INFINITY;
  let strongestCopy = 0;
  for (let match = 0; match < count; match++) {
    if (isCopy[match]) strongestCopy = Math.max(strongestCopy, scores[match]);
    else weakestOriginal = Math.min(weakestOriginal, scores[match]);
  }
  const scale = Math.min(1, (0.9 * weakestOriginal) / strongestCopy);
  for (let match = 0; match < count; match++) if (isCopy[match]) scores[match] *= scale;
}

function markCopies(corpus: Corpus, matches: Matches, isCopy: Uint8Array, by: MatchedBy): void {
  const { count, pages, scores, precedence, named } = matches;
  const originals = findOriginals(corpus, matches, isCopy, by);
  for (let match = 0; match < count; match++) {
    if (isCopy[match] || (by === "name" && precedence[match] >= SUPERSEDED)) continue;
    const original = originals[match];
    const edition = corpus.editions.all[corpus.editionIds[pages[match]]];
    const other = corpus.editions.all[corpus.editionIds[pages[original]]];
    const standsOut = edition.language !== other.language && scores[match] > scores[original] * BETTER_TRANSLATION;
    const isNamedToo = (named[match] & ~named[original]) !== 0;
    isCopy[match] = edition === other || standsOut || isNamedToo ? 0 : 1;
  }
}

/** For each match not yet known as a copy, the match that stands for its page. */
function findOriginals(
  corpus: Corpus,
  { count, pages, precedence }: Matches,
  isCopy: Uint8Array,
  by: MatchedBy,
): Uint32Array {
  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 1)) - 1;
  const families = new Float64Array(mask + 1);
  const leaders = new Uint32Array(mask + 1);
  const originals = new Uint32Array(count);
  for (let match = 0; match < count; match++) {
    if (isCopy[match]) continue;
    const family = familyOf(corpus, pages[match], by === "name");
    let slot = family & mask;
    while (families[slot] !== 0 && families[slot] !== family) slot = (slot + 1) & mask;
    if (families[slot] === 0 || precedence[match] > precedence[leaders[slot]]) leaders[slot] = match;
    families[slot] = family;
    originals[match] = slot;
  }
  for (let match = 0; match < count; match++) originals[match] = leaders[originals[match]];
  return originals;
}

/** A 52-bit hash, never 0, of a URL without its version and language; `byName` keeps one word of its directories. */
function familyOf({ tokens, spans, editions, editionIds }: Corpus, page: number, byName: boolean): number {
  const { hasPages } = editions.all[editionIds[page]];
  let low = 1;
  let high = 1;
  let directoryWords = 0;
  for (let at = spans[2 * page]; at < spans[2 * page + 1]; at++) {
    const field = tokens[at] & FIELD_MASK;
    if (field === Field.Title || marksEdition(field) || (field === Field.FinalEdition && hasPages)) continue;
    if (byName && field === Field.Directory && directoryWords++ > 0) continue;
    low = Math.imul(low ^ (tokens[at] | FIELD_MASK), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + (tokens[at] | FIELD_MASK), 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
