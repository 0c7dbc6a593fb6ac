// Tells when a passage says what another has said, whatever their markup.

/** Of two pages' passages that are this much alike, one is enough. */
const SAME = 0.9;
/** A page's source has its own markup between the page's words. */
const SAME_IN_SOURCE = 0.5;

function phraseAt(terms: Int32Array, at: number): number {
  return Math.imul(Math.imul(terms[at], 31) + (terms[at + 1] ?? 0), 31) ^ (terms[at + 2] ?? 0);
}

/** How many of the passage's runs of three terms the other text has, as a share. A shorter passage is one run. */
function shareWithin(passage: Int32Array, other: Int32Array): number {
  const missing = new Set(Array.from({ length: Math.max(1, passage.length - 2) }, (_, at) => phraseAt(passage, at)));
  const all = missing.size;
  for (let at = 0; at < other.length; at++) missing.delete(phraseAt(other, at));
  return 1 - missing.size / all;
}

export function repeats(passage: Int32Array, earlier: Int32Array): boolean {
  return (
    shareWithin(passage, earlier) >= SAME ||
    (shareWithin(earlier, passage) >= SAME && 2 * earlier.length > passage.length)
  );
}

export function isSourceOf(passage: Int32Array, page: Int32Array): boolean {
  return shareWithin(passage, page) >= SAME_IN_SOURCE;
}
