// What a page may hold. Memory grows with the number of its parts far more than with its bytes.

import { ScoutError } from "../base/errors.ts";
import { collectNowAndThen } from "../base/memory.ts";
import { optionOn } from "../base/message.ts";

/** Of each kind: elements, links, headings. */
export const MAX_PARTS = 300_000;

const LIMITS = {
  /** Those that a crawl gathers. They wait on the main thread, several pages at a time. */
  links: 150_000,
  /** Margins and long base addresses are repeated, so these may be many times the page. */
  "characters as Markdown": 32_000_000,
  "characters in its links' addresses": 32_000_000,
};

/** To be told of each part as it is made, with the count so far. */
export function checkCount(count: number, parts: keyof typeof LIMITS): void {
  collectNowAndThen();
  if (count <= LIMITS[parts]) return;
  const limit = LIMITS[parts].toLocaleString("en");
  const message = `The page has more than the limit of ${limit} ${parts}. Ask for it with ${optionOn("raw")}.`;
  throw new ScoutError("UPSTREAM_ERROR", message, { reason: "too_large" });
}
