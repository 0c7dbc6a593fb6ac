// Tells which words of an answer were found in place of the question's own.

import { readQuery } from "../words/query.ts";
import type { Language } from "../words/stems.ts";
import type { Question } from "./question.ts";
import { termOf } from "./terms.ts";

export interface Replacement {
  written: string;
  /** The first word of the answer that stands for it. */
  readAs: string;
}

/** A term is the hash of a stem, so the word is looked up in the texts. One that none of them has is left out. */
export function replacementsIn(texts: string[], { replaced }: Question, languages: Language[]): Replacement[] {
  if (replaced.length === 0) return [];
  const words = texts
    .flatMap(readQuery)
    .flatMap(({ written, parts }) => [
      ...parts,
      ...(parts.length > 1 ? [{ written, text: parts.map(({ text }) => text).join("") }] : []),
    ]);
  const stemmers: Language[] = ["en", ...languages];
  return replaced.flatMap(({ written, terms }) => {
    const found = words.find(({ text }) => stemmers.some((language) => terms.includes(termOf(text, language))));
    return found ? { written, readAs: found.written } : [];
  });
}
