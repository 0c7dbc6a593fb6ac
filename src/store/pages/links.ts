// What a site's pages say of one another in their own text.

import type { Database } from "bun:sqlite";
import { originOf, siteOf } from "../../base/urls.ts";
import type { ContentLink } from "../../content/types.ts";
import type { TermReader } from "../../rank/passages/terms.ts";
import type { Language } from "../../rank/words/stems.ts";
import { pageKeyOf } from "../../urls/names.ts";
import { bytesOf, numbersOf } from "./rows.ts";

/** A page with more is an index, whose links recommend nothing. */
const MOST_TARGETS = 500;
const MOST_LABELS_TO_TARGET = 4;
const LONGEST_LABEL = 100;
/** Further links to a page add next to nothing to its score. */
const MOST_COUNTED = 100;

/** A number that the spellings of one address share. */
function addressHash(url: string, site: number): number {
  return Number(Bun.hash(pageKeyOf(url), site) >> 11n);
}

export function addLinks(
  db: Database,
  reader: TermReader,
  { site, page, url, language }: { site: number; page: number; url: string; language: Language },
  links: ContentLink[],
): void {
  const host = siteOf(originOf(url));
  const labels = new Map<number, Set<string>>();
  for (const link of links) {
    if (link.isImage || siteOf(originOf(link.url)) !== host) continue;
    const known = labels.getOrInsertComputed(addressHash(link.url, site), () => new Set());
    if (known.size < MOST_LABELS_TO_TARGET) known.add(link.label.slice(0, LONGEST_LABEL));
  }
  labels.delete(addressHash(url, site));
  if (labels.size > MOST_TARGETS) return;
  const insert = db.query("INSERT INTO page_links VALUES (?, ?, ?)");
  for (const [target, known] of labels) {
    const terms: number[] = [];
    reader.read([...known].join(" "), terms, language);
    insert.run(target, page, bytesOf(new Int32Array(terms)));
  }
}

export function linksTo(db: Database, site: number, url: string): { count: number; labelTerms: Int32Array } {
  const select = db.query(`SELECT label FROM page_links WHERE target = ? LIMIT ${MOST_COUNTED}`);
  const labels = select.values(addressHash(url, site)).map(([label]) => label as Uint8Array);
  return { count: labels.length, labelTerms: numbersOf(new Uint8Array(Buffer.concat(labels))) };
}
