// A page as one run of terms: its title, its path, and for each passage the outer headings, its own, and its text.

import { decoded } from "../../base/url-text.ts";
import type { Passage } from "./split.ts";
import type { TermReader } from "./terms.ts";

/** Each field ends with this. */
export const FIELD_END = 0;
export const FIELDS_BEFORE_PASSAGES = 2;
export const FIELDS_IN_PASSAGE = 3;

/** Headings are repeated for each passage under them, so an endless one must not count whole. */
const LONGEST_NAME = 300;

export function termsOfPage(reader: TermReader, title: string, path: string, passages: Passage[]): Int32Array {
  const terms: number[] = [];
  const add = (field: string): void => {
    reader.read(field, terms);
    terms.push(FIELD_END);
  };
  add(title.slice(0, LONGEST_NAME));
  add(
    decoded(path)
      .replace(/\.\w+$/, "")
      .slice(0, LONGEST_NAME),
  );
  for (const { headings, text } of passages) {
    const names = headings.map((heading) => heading.slice(0, LONGEST_NAME));
    add(names.slice(0, -1).join(" "));
    add(names.at(-1) ?? "");
    add(text);
  }
  return Int32Array.from(terms);
}

export function fieldsOf(terms: Int32Array): Int32Array[] {
  const fields: Int32Array[] = [];
  for (
    let start = 0, end = terms.indexOf(FIELD_END);
    end >= 0;
    start = end + 1, end = terms.indexOf(FIELD_END, start)
  ) {
    fields.push(terms.subarray(start, end));
  }
  return fields;
}

/** Which field is the text of a passage. */
export function textFieldOf(passage: number): number {
  return FIELDS_BEFORE_PASSAGES + FIELDS_IN_PASSAGE * (passage + 1) - 1;
}
