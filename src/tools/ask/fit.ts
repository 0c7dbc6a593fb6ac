// Fits passages and further pages into a reply of a given size.

import { MAX_MORE_PAGES, sizeAsJson } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import { addressOfPassage, headingOfPassage, shortenedPassage } from "../../rank/passages/split.ts";
import type { AskAnswer, AskResult } from "../../schemas/ask.ts";
import type { FoundPage, FoundPassage } from "../../store/pages/search.ts";

const LONGEST_TITLE = 120;
const LONGEST_FURTHER_TITLE = 60;
/** A passage that is cut shorter says too little to be worth its place. */
const SHORTEST_TEXT = 200;
/** The most of a reply that further pages take, and that the best passage takes to keep its code whole. */
const MORE_PAGES_SHARE = 0.25;
const BEST_PASSAGE_SHARE = 0.75;

type Listing = Pick<AskAnswer, "results" | "more_pages">;

function resultOf(passage: FoundPassage): AskResult {
  const title = shortened(passage.title, LONGEST_TITLE);
  return {
    url: addressOfPassage(passage.url, passage),
    title,
    heading: headingOfPassage(passage) || title,
    text: passage.text,
    score: Number(passage.score.toPrecision(3)),
    ...(passage.continues && { continues: true }),
    ...(passage.isOutside && { outside_main: true }),
  };
}

/** The best passage may take room from the others for its code. They get theirs where there is room to spare. */
function withWholeCode(passages: FoundPassage[], bytes: number): FoundPassage[] {
  let kept = passages;
  for (const passage of passages) {
    const span = passage.withWholeCode;
    if (!span || !kept.includes(passage)) continue;
    const isWithin = ({ url, place }: FoundPassage): boolean =>
      url === passage.url && place >= span.first && place <= span.last;
    if (kept.find(isWithin) !== passage) continue;
    const whole = { ...passage, text: span.text, continues: span.continues };
    const widened = kept.flatMap((other) => (other === passage ? whole : isWithin(other) ? [] : other));
    const fitsAlone = passage === passages[0] && sizeAsJson(resultOf(whole)) <= bytes * BEST_PASSAGE_SHARE;
    if (fitsAlone || sizeAsJson(widened.map(resultOf)) <= bytes) kept = widened;
  }
  return kept;
}

/** Shortens the last results first, and leaves out one that would be too short. Their addresses give the rest. */
function resultsWithin(passages: FoundPassage[], bytes: number): AskResult[] {
  const kept = passages.map(resultOf);
  const excess = (): number => sizeAsJson(kept) - bytes;
  for (const result of kept.slice(1).reverse()) {
    const whole = result.text;
    for (let length = whole.length; excess() > 0 && length > SHORTEST_TEXT; ) {
      length = Math.max(SHORTEST_TEXT, length - Math.ceil(excess() / 3) - 10);
      result.text = shortenedPassage(whole, length);
      result.continues = true;
    }
  }
  while (excess() > 0 && kept.length > 1) kept.pop();
  return kept;
}

function pagesWithin(pages: FoundPage[], bytes: number): FoundPage[] {
  const distinct = new Map(
    pages.map(({ url, title }) => [url, { url, title: shortened(title, LONGEST_FURTHER_TITLE) }]),
  );
  const kept = [...distinct.values()].slice(0, MAX_MORE_PAGES);
  while (kept.length > 0 && sizeAsJson(kept) > bytes) kept.pop();
  return kept;
}

/** The page of a passage that is left out, for want of room or past the first `most`, heads the further pages. */
export function fitted(passages: FoundPassage[], morePages: FoundPage[], most: number, bytes: number): Listing {
  const pagesAfter = (given: FoundPassage[]): FoundPage[] =>
    [...passages, ...morePages].filter(({ url }) => !given.some((passage) => passage.url === url));
  const wanted = passages.slice(0, most);
  const room = bytes - sizeAsJson(pagesWithin(pagesAfter(wanted), bytes * MORE_PAGES_SHARE));
  const widened = withWholeCode(wanted, room);
  const results = resultsWithin(widened, room);
  return {
    results,
    more_pages: pagesWithin(pagesAfter(widened.slice(0, results.length)), bytes - sizeAsJson(results)),
  };
}
