// A site's full-text table, which shortlists pages. Each site has one, so its statistics are its own and it can be dropped whole.

import type { Database } from "bun:sqlite";
import { collectIfGrown } from "../../base/memory.ts";
import { FIELDS_BEFORE_PASSAGES, FIELDS_IN_PASSAGE, fieldsOf, type Term } from "../../rank/passages/terms.ts";

/** A long page has a row for every so many passages, or its length would hide the one that matches. */
const PASSAGES_IN_ROW = 8;
/** A row's id is its page's times this, plus its place in the page. */
const ROWS_IN_PAGE = 2 ** 20;
const NAMES_WEIGHT = 3;
/** After spelling this many terms, there is enough garbage to collect. */
const MANY_TERMS = 100_000;
const TOKEN_LETTERS = 8;
const SPACE = 32;
const LETTER_A = 97;

export interface PageTerms {
  main: Int32Array;
  /** Of the prose outside the main content, if there is any. */
  outside?: Int32Array;
}

/** Prose outside the main content is indexed under other terms, or a footer would make its words seem common. */
export function asOutside(term: Term): Term {
  return ~term;
}

/** Terms as words of the letters a to p, which any tokenizer leaves alone and which are never query syntax. */
function spelt(fields: Int32Array[]): string {
  const letters = Buffer.allocUnsafe(fields.reduce((sum, field) => sum + field.length, 0) * (TOKEN_LETTERS + 1));
  let at = 0;
  for (const field of fields) {
    for (let i = 0; i < field.length; i++) {
      for (let shift = 0; shift < 32; shift += 4) letters[at++] = LETTER_A + ((field[i] >>> shift) & 15);
      letters[at++] = SPACE;
    }
  }
  return letters.toString("latin1");
}

function* rowsOf(page: number, { main, outside }: PageTerms): Generator<[id: number, names: string, text: string]> {
  const fields = fieldsOf(main);
  const step = PASSAGES_IN_ROW * FIELDS_IN_PASSAGE;
  for (let from = FIELDS_BEFORE_PASSAGES, id = page * ROWS_IN_PAGE; from < fields.length; from += step) {
    if (main.length > MANY_TERMS) collectIfGrown();
    const own = fields.slice(from, from + step);
    const names = [
      ...fields.slice(0, FIELDS_BEFORE_PASSAGES),
      own[0],
      ...own.filter((_, i) => i % FIELDS_IN_PASSAGE === 1),
    ];
    yield [id++, spelt(names), spelt(own.filter((_, i) => i % FIELDS_IN_PASSAGE === 2))];
  }
  if (outside) yield [(page + 1) * ROWS_IN_PAGE - 1, "", spelt(fieldsOf(outside).map((field) => field.map(asOutside)))];
}

export class Words {
  readonly #db: Database;
  readonly #table: string;

  constructor(db: Database, site: number) {
    this.#db = db;
    this.#table = `words_${site}`;
  }

  create(): void {
    this.#db.run(`CREATE VIRTUAL TABLE ${this.#table} USING fts5(names, text, content = '', tokenize = 'ascii')`);
  }

  drop(): void {
    this.#db.run(`DROP TABLE ${this.#table}`);
  }

  add(page: number, terms: PageTerms): void {
    const insert = this.#db.query(`INSERT INTO ${this.#table} (rowid, names, text) VALUES (?, ?, ?)`);
    for (const row of rowsOf(page, terms)) insert.run(...row);
  }

  /** The table keeps no text, so it must be told the terms that it was given. */
  remove(page: number, terms: PageTerms): void {
    const remove = this.#db.query(
      `INSERT INTO ${this.#table} (${this.#table}, rowid, names, text) VALUES ('delete', ?, ?, ?)`,
    );
    for (const row of rowsOf(page, terms)) remove.run(...row);
  }

  /** Removing only marks terms as gone. This takes them out. */
  compact(): void {
    this.#db.run(`INSERT INTO ${this.#table} (${this.#table}) VALUES ('optimize')`);
  }

  bytes(): number {
    return this.#db.query(`SELECT total(length(block)) FROM ${this.#table}_data`).values()[0][0] as number;
  }

  rowsWith(term: Term): number {
    const count = this.#db.query(`SELECT count(*) FROM ${this.#table} WHERE ${this.#table} MATCH ?`);
    return count.values(spelt([Int32Array.of(term)]))[0][0] as number;
  }

  /** The pages that have the term, unranked. A long page may come more than once. */
  pagesHaving(term: Term): number[] {
    const select = this.#db.query(`SELECT rowid / ${ROWS_IN_PAGE} FROM ${this.#table} WHERE ${this.#table} MATCH ?`);
    return select.values(spelt([Int32Array.of(term)])).flat() as number[];
  }

  /** The pages that have any of the terms, best first. A long page may come more than once. */
  pagesWith(terms: Term[]): [page: number, score: number][] {
    const query = terms.map((term) => spelt([Int32Array.of(term)])).join("OR ");
    const select = `SELECT rowid / ${ROWS_IN_PAGE} AS page, -bm25(${this.#table}, ${NAMES_WEIGHT}, 1) AS score FROM ${this.#table}
      WHERE ${this.#table} MATCH ? ORDER BY score DESC`;
    return this.#db.query(select).values(query) as [number, number][];
  }
}

export function rowCountOf(passageCount: number): number {
  return Math.ceil(passageCount / PASSAGES_IN_ROW);
}
