// Finds copies: a page in another version, language or format, and a passage that repeats another.

import { decoded } from "../../base/url-text.ts";
import { pathEndOf, pathStartOf } from "../../base/urls.ts";
import { type Edition, Editions, Field, isEverydayUse, PathLayout, Prior } from "../words/editions.ts";
import { isPlainlyLanguage, languageInQuery, namesOfLanguage } from "../words/languages.ts";

/** A translation that matches this much better, and by further words, is in the question's language. */
const BETTER_TRANSLATION = 1.25;
/** A bare number names a version only after a word for it or a proper name, as in "PostgreSQL 14". */
const VERSION_NAMED = /(?<=\b(?:v|[Vv]ersion ?|[Rr]elease |[A-Z]\w+ ))\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+/g;
/** Release notes and changelogs rank lower, because questions are seldom about a product's past. */
const HISTORY = /\/(?:releases?|release[-_]?notes|change[-_]?log|changes|whats[-_]?new)(?:[-_]?v?\d|[/.]|$)/i;
const HISTORY_PRIOR = 0.8;
const LANGUAGE_IN_QUERY = /(?<=[?&])(?:hl|lang|language|locale)=[^&]*&?/i;

export interface EditionPlace {
  /** The path without version, language and ending, which copies share. */
  family: string;
  edition: number;
  isHtml: boolean;
  depth: number;
  /** What its path says of the kind of page, up to 1. */
  prior: number;
}

interface CopyMatch {
  place: EditionPlace;
  score: number;
}

function namesVersion(question: string, version: string): boolean {
  if (version === "") return false;
  if (!/\d/.test(version)) {
    const words = question.toLowerCase().split(/\W+/);
    return words.some((word, i) => word === version && !isEverydayUse(word, words[i + 1]));
  }
  const numbers = (text: string): string => `${text.replace(/^\D+/, "").replace(/[-_]/g, ".").replace(/\.x$/, "")}.`;
  const own = numbers(version);
  return (question.match(VERSION_NAMED) ?? [])
    .map(numbers)
    .some((named) => own.startsWith(named) || named.startsWith(own));
}

function namesLanguage(question: string, language: string): boolean {
  if (language === "") return false;
  const names = namesOfLanguage(language.slice(0, 2));
  return names.some((name) => new RegExp(`(?<![a-z])${RegExp.escape(name)}(?![a-z])`, "i").test(question));
}

export class Copies {
  readonly #editions = new Editions();
  readonly #layout = new PathLayout();

  placeOf(url: string, isHtml: boolean): EditionPlace {
    const layout = this.#layout;
    const [pathStart, pathEnd] = [pathStartOf(url), pathEndOf(url)];
    const written = decoded(url.slice(pathStart, pathEnd));
    const path = isHtml ? written : written.replace(/\.html\.md$/, ".md");
    layout.read(path);
    const segments = Array.from({ length: layout.count }, (_, i) =>
      path.slice(layout.starts[i], layout.starts[i + 1] - 1),
    );
    // /releases/1.2 is a page of its own, where /de is a copy of /.
    const marksEdition = (i: number): boolean =>
      layout.fields[i] === Field.Edition ||
      (layout.fields[i] === Field.FinalEdition && (segments[i] !== layout.version || path.endsWith("/")));
    const own = segments.filter((_, i) => !marksEdition(i));
    const language = layout.language || languageInQuery(url);
    return {
      family: own.join("/") + url.slice(pathEnd).replace(LANGUAGE_IN_QUERY, "").replace(/[?&]$/, ""),
      edition: this.#editions.idOf(layout, language),
      isHtml,
      depth: own.length,
      prior: (layout.prior / Prior.Page) * (HISTORY.test(path) ? HISTORY_PRIOR : 1),
    };
  }

  /** For each edition: how many of its version and language the question names, and otherwise its weight up to 1. */
  claimsFor(question: string): number[] {
    const weights = this.#editions.weights();
    const languages = new Map<string, boolean>();
    const namedIn = ({ version, language }: Edition): number =>
      Number(namesVersion(question, version)) +
      Number(languages.getOrInsertComputed(language, () => namesLanguage(question, language)));
    return this.#editions.all.map((edition, id) => namedIn(edition) + weights[id]);
  }

  /** Among the matches of one family, the one with the highest claim stands for the rest. */
  copiesAmong<Each extends CopyMatch>(
    matches: Each[],
    claims: number[],
    hasFurtherWord: (match: Each, than: Each) => boolean,
  ): Map<Each, "version" | "translation"> {
    const claimOf = ({ place }: CopyMatch): number => claims[place.edition] + (place.isHtml ? 1e-6 : 0);
    const languageOf = ({ place }: CopyMatch): string => this.#editions.all[place.edition].language;
    const copies = new Map<Each, "version" | "translation">();
    for (const family of Map.groupBy(matches, ({ place }) => place.family).values()) {
      let [leader, ...others] = family.sort((a, b) => claimOf(b) - claimOf(a));
      const translation = others.find(
        (other) =>
          languageOf(other) !== languageOf(leader) &&
          other.score > leader.score * BETTER_TRANSLATION &&
          hasFurtherWord(other, leader),
      );
      if (translation && claims[leader.place.edition] <= 1) leader = translation;
      for (const match of family) {
        const languages = [languageOf(match), languageOf(leader)];
        // /hr/contact and /it/contact are more likely two departments' pages.
        if (languages[0] !== languages[1] && languages.some(isPlainlyLanguage)) copies.set(match, "translation");
        if (languages[0] === languages[1] && claimOf(match) !== claimOf(leader)) copies.set(match, "version");
      }
    }
    return copies;
  }
}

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
