// The indexed pages of a scope, kept in memory between questions until the site is written to.

import type { Database } from "bun:sqlite";
import { LRUCache } from "lru-cache";
import { Copies, type EditionPlace } from "../../rank/passages/copies.ts";
import { TERMS_VERSION } from "../../rank/passages/terms.ts";
import type { Language } from "../../rank/words/stems.ts";
import { matcherOf } from "../../urls/scope.ts";
import type { PageScope } from "./rows.ts";
import { siteDropped } from "./sites.ts";
import { rowCountOf } from "./words.ts";

const MOST_PAGES_REMEMBERED = 250_000;
const STUB_LENGTH = 500;

interface PageRow {
  id: number;
  url: string;
  title: string;
  isHtml: number;
  passageCount: number;
  termCount: number;
  proseLength: number;
  codeShare: number;
  linkShare: number;
  termsVersion: number;
  language: Language;
}

export interface CatalogPage extends Pick<PageRow, "id" | "url" | "title"> {
  place: EditionPlace;
  /** How likely it is to hold an answer, whatever the question. Up to 1. */
  prior: number;
}

export interface Catalog {
  pages: Map<number, CatalogPage>;
  copies: Copies;
  /** How many of the pages are in each. */
  languages: Map<Language, number>;
  /** Some of the site's pages were indexed by an earlier release. */
  isOutdated: boolean;
  /** Over the whole site, as the counts of its words are. */
  totals: { pages: number; rows: number; passages: number; terms: number };
}

const catalogs = new LRUCache<string, { revision: number; catalog: Catalog }>({
  maxSize: MOST_PAGES_REMEMBERED,
  sizeCalculation: ({ catalog }) => catalog.pages.size + 100,
});

/** Answers are likelier in prose than in stubs, source listings, tables of contents and remote corners. */
function priorOf({ proseLength, codeShare, linkShare }: PageRow, { prior, depth }: EditionPlace): number {
  const stubShare = STUB_LENGTH / (STUB_LENGTH + proseLength);
  return (prior * (1 - 0.3 * stubShare) * (1 - 0.1 * codeShare) * (1 - 0.75 * linkShare ** 2)) / (1 + 0.03 * depth);
}

function readCatalog(db: Database, scope: PageScope): Catalog {
  const select = `SELECT address AS id, url, title, is_html AS isHtml, passage_count AS passageCount,
    term_count AS termCount, prose_length AS proseLength, code_share AS codeShare, link_share AS linkShare,
    terms_version AS termsVersion, language
    FROM pages WHERE site = ?`;
  const isInScope = matcherOf(scope);
  const catalog: Catalog = {
    pages: new Map(),
    copies: new Copies(),
    languages: new Map(),
    isOutdated: false,
    totals: { pages: 0, rows: 0, passages: 0, terms: 0 },
  };
  const { pages, copies, totals } = catalog;
  for (const row of db.query<PageRow, [number]>(select).all(scope.site)) {
    totals.pages++;
    totals.rows += rowCountOf(row.passageCount);
    totals.passages += row.passageCount;
    totals.terms += row.termCount;
    catalog.isOutdated ||= row.termsVersion < TERMS_VERSION;
    const { id, url, title } = row;
    if (!isInScope(url)) continue;
    catalog.languages.set(row.language, (catalog.languages.get(row.language) ?? 0) + 1);
    const place = copies.placeOf(url, row.isHtml === 1);
    pages.set(id, { id, url, title, place, prior: priorOf(row, place) });
  }
  return catalog;
}

export function catalogOf(db: Database, scope: PageScope): Catalog {
  const site = db.query<{ revision: number }, [number]>("SELECT revision FROM sites WHERE id = ?").get(scope.site);
  if (!site) throw siteDropped();
  const key = JSON.stringify(scope);
  const known = catalogs.get(key);
  if (known?.revision === site.revision) return known.catalog;
  const catalog = readCatalog(db, scope);
  catalogs.set(key, { revision: site.revision, catalog });
  return catalog;
}
