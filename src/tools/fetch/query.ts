// The passages of one page that answer a query.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { operationNamed } from "../../content/openapi/names.ts";
import { withoutAddresses } from "../../content/plain.ts";
import type { Structured } from "../../content/types.ts";
import { weighQuestion } from "../../rank/passages/question.ts";
import { Scorer, type Statistics } from "../../rank/passages/scorer.ts";
import {
  addressOfPassage,
  headingOfPassage,
  PASSAGE_BYTES,
  type Passage,
  passagesOf,
} from "../../rank/passages/split.ts";
import { type Term, TermReader, termsOfPage } from "../../rank/passages/terms.ts";
import { languageOf } from "../../rank/words/stems.ts";

/** A passage that scores less than this share of the best only fills the reader's context. */
const LEAST_SHARE_OF_BEST = 0.6;
/** Where little is asked for, passages are this share of it, so that their headings and addresses fit too. */
const PASSAGE_SHARE = 0.6;
const SMALLEST_PASSAGE_BYTES = 60;

interface Placed extends Passage {
  place: number;
}

interface Scored extends Placed {
  terms: Int32Array;
  score: number;
}

const reader = new TermReader();

function statisticsOf(passages: Scored[], counts: Map<Term, number>): Statistics {
  const length = passages.reduce((sum, { terms }) => sum + terms.length, 0);
  return {
    parts: passages.length,
    partsWith: (term) => counts.get(term) ?? 0,
    termsInPassage: length / passages.length,
    termsInPage: length,
  };
}

function passagesAt(page: Structured, anchor: string, size: number): Placed[] {
  const own = [...passagesOf(withoutAddresses(page), size).filter((passage) => passage.anchor === anchor)];
  return own.map((passage, place) => ({ ...passage, place }));
}

/** A query that names an operation of an API asks for all of it. */
async function bestFirst(page: Structured, query: string, size: number, call: Call): Promise<Placed[]> {
  const operation = operationNamed(page.headings, query);
  if (operation) return passagesAt(page, operation, size);
  const passages: Scored[] = [];
  const counts = new Map<Term, number>();
  const plain = withoutAddresses(page);
  const language = languageOf(plain.content);
  for (const passage of passagesOf(plain, size)) {
    const terms = termsOfPage(reader, { passages: [passage], language });
    passages.push({ ...passage, place: passages.length, terms, score: 0 });
    for (const term of new Set(terms)) counts.set(term, (counts.get(term) ?? 0) + 1);
    await call.giveWay();
  }
  const has = (term: Term): boolean => counts.has(term);
  const question = weighQuestion({ question: query }, reader, { languages: [language], has });
  const scorer = new Scorer(question, statisticsOf(passages, counts));
  for (const passage of passages) [passage.score] = scorer.score(passage.terms).passages;
  const matches = passages.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const texts = new Set<string>();
  return matches.filter(
    ({ score, text }) => score >= LEAST_SHARE_OF_BEST * matches[0].score && texts.size < texts.add(text).size,
  );
}

function headOf(passage: Passage, url: string): string {
  const heading = headingOfPassage(passage);
  return `${heading && `## ${heading}\n`}${addressOfPassage(url, passage)}\n\n`;
}

/** Sections come best first, and a section's passages in their own order. */
function written(passages: Placed[], url: string): string {
  const sections = Array.from(
    Map.groupBy(passages, (passage) => headOf(passage, url)),
    ([head, own]) => {
      own.sort((a, b) => a.place - b.place);
      return (
        head +
        own.map(({ text, place }, i) => (i > 0 && own[i - 1].place + 1 < place ? `…\n\n${text}` : text)).join("\n\n")
      );
    },
  );
  return sections.join("\n\n");
}

/** "" where nothing matches. It is longer than `length` only if not even one passage fits. */
export async function answerQuery(
  page: Structured,
  url: string,
  query: string,
  length: number,
  call: Call,
): Promise<string> {
  const size = Math.min(PASSAGE_BYTES, Math.max(SMALLEST_PASSAGE_BYTES, length * PASSAGE_SHARE));
  const matches = await bestFirst(page, query, size, call);
  const heads = new Set<string>();
  let left = length;
  const unfit = matches.findIndex((passage, index) => {
    const head = headOf(passage, url);
    left -= (heads.has(head) ? "…\n\n" : head).length + passage.text.length + "\n\n".length;
    heads.add(head);
    return left < 0 && index > 0;
  });
  if (unfit > 0)
    call.warn(
      `Left out ${counted(matches.length - unfit, "weaker passage")}. To have more, raise ${option("max_length")}.`,
    );
  return written(unfit > 0 ? matches.slice(0, unfit) : matches, url);
}
