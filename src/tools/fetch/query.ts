// The passages of one page that answer a query.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { operationAskedFor } from "../../content/openapi/names.ts";
import { withoutAddresses } from "../../content/plain.ts";
import type { Structured } from "../../content/types.ts";
import { weighQuestion } from "../../rank/passages/question.ts";
import { Scorer, type Statistics } from "../../rank/passages/scorer.ts";
import {
  addressOfPassage,
  headingOfPassage,
  joined,
  PASSAGE_BYTES,
  type Passage,
  passagesOf,
  withWholeCode,
} from "../../rank/passages/split.ts";
import { asOnePage, type Term, TermReader, termsOfPage } from "../../rank/passages/terms.ts";
import { languageOf } from "../../rank/words/stems.ts";

/** A passage that scores less than this share of the best only fills the reader's context. */
const LEAST_SHARE_OF_BEST = 0.6;
/** Where little is asked for, passages are this share of it, so that their headings and addresses fit too. */
const PASSAGE_SHARE = 0.6;
const SMALLEST_PASSAGE_BYTES = 60;
const GAP = "\n\n…";

interface Placed extends Passage {
  place: number;
}

const reader = new TermReader();

function placedPassages(page: Structured, size: number): IteratorObject<Placed> {
  return passagesOf(page, size).map((passage, place) => ({ ...passage, place }));
}

/** Best first. A match brings the rest of its code along, where that has no more than `length` bytes. */
async function matchesOf(page: Structured, query: string, size: number, length: number, call: Call): Promise<Placed[]> {
  const [passages, terms]: [Placed[], Int32Array[]] = [[], []];
  const counts = new Map<Term, number>();
  const language = languageOf(page.content);
  for (const passage of placedPassages(page, size)) {
    passages.push(passage);
    terms.push(termsOfPage(reader, { passages: [passage], language }));
    for (const term of new Set(terms[passage.place])) counts.set(term, (counts.get(term) ?? 0) + 1);
    await call.giveWay();
  }
  const all = asOnePage(terms);
  const statistics: Statistics = {
    parts: passages.length,
    partsWith: (term) => counts.get(term) ?? 0,
    termsInPassage: all.length / passages.length,
    termsInPage: all.length,
  };
  const question = weighQuestion({ question: query }, reader, {
    languages: [language],
    has: (term) => counts.has(term),
  });
  const scores = new Scorer(question, statistics).score(all).passages;
  const matches = passages.filter(({ place }) => scores[place] > 0).sort((a, b) => scores[b.place] - scores[a.place]);
  const [texts, chosen] = [new Set<string>(), new Set<Placed>()];
  for (const { place, text } of matches) {
    if (scores[place] < LEAST_SHARE_OF_BEST * scores[matches[0].place]) break;
    if (texts.has(text)) continue;
    texts.add(text);
    const { first = place, last = place } = withWholeCode(passages, place, length) ?? {};
    for (const passage of [passages[place], ...passages.slice(first, last + 1)]) chosen.add(passage);
  }
  return [...chosen];
}

function headOf(passage: Passage, url: string): string {
  const heading = headingOfPassage(passage);
  return `${heading && `## ${heading}\n`}${addressOfPassage(url, passage)}\n\n`;
}

/** A section's passages in their own order, with a mark wherever it goes on and the next is not given. */
function sectionText(passages: Placed[]): string {
  const [first, ...others] = passages.toSorted((a, b) => a.place - b.place);
  let [text, last] = [first.text, first];
  for (const passage of others) {
    text = last.place + 1 === passage.place ? joined(text, last, passage.text) : `${text}${GAP}\n\n${passage.text}`;
    last = passage;
  }
  return last.continues ? text + GAP : text;
}

/** Sections come best first. It is "" where nothing matches, and longer than `length` only if not even one passage fits. */
export async function answerQuery(
  page: Structured,
  url: string,
  query: string,
  length: number,
  call: Call,
): Promise<string> {
  const size = Math.min(PASSAGE_BYTES, Math.max(SMALLEST_PASSAGE_BYTES, length * PASSAGE_SHARE));
  const plain = withoutAddresses(page);
  const operation = operationAskedFor(page.headings, query);
  const matches = operation
    ? [...placedPassages(plain, size).filter(({ anchor }) => anchor === operation)]
    : await matchesOf(plain, query, size, length, call);
  const heads = new Set<string>();
  let left = length;
  const unfit = matches.findIndex((passage, index) => {
    const head = headOf(passage, url);
    left -= (heads.has(head) ? "" : head).length + `${passage.text}${GAP}\n\n`.length;
    heads.add(head);
    return left < 0 && index > 0;
  });
  if (unfit > 0) {
    const rest = operation ? "the end of the operation" : counted(matches.length - unfit, "weaker passage");
    call.warn(`Left out ${rest}. To have more, raise ${option("max_length")}.`);
  }
  const sections = Map.groupBy(unfit > 0 ? matches.slice(0, unfit) : matches, (passage) => headOf(passage, url));
  return Array.from(sections, ([head, own]) => head + sectionText(own)).join("\n\n");
}
