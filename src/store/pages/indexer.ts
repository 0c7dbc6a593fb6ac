import type { Database } from "bun:sqlite";
import { packed } from "../../base/bytes/zstd.ts";
import type { PageDocument } from "../../content/document.ts";
import { withoutAddresses } from "../../content/plain.ts";
import { CodeBlocks, passagesOf } from "../../rank/passages/split.ts";
import { TermReader, termsOfPage } from "../../rank/passages/terms.ts";
import { addLinks } from "./links.ts";
import { bytesOf, numbersOf } from "./rows.ts";
import { Words } from "./words.ts";

const reader = new TermReader();

/** `page` is the id of the address that has the text. */
export function index(db: Database, site: number, page: number, url: string, document: PageDocument): void {
  const { title, contentType, links } = document;
  const plain = withoutAddresses({ ...document, sections: new Map(document.sections) });
  const { content } = plain;
  const passages = [...passagesOf(plain)];
  const terms = termsOfPage(reader, title, new URL(url).pathname, passages);
  const codeLength = new CodeBlocks(content).length;
  const linkLength = links.reduce((sum, { label, isImage }) => (isImage ? sum : sum + label.length), 0);
  db.query("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)").run(
    page,
    site,
    url,
    title,
    contentType.includes("html"),
    passages.length,
    terms.length,
    Math.max(0, content.length - codeLength - linkLength),
    codeLength / Math.max(1, content.length),
    Math.min(1, linkLength / Math.max(1, content.length)),
  );
  db.query("INSERT INTO page_passages VALUES (?, ?, ?)").run(page, bytesOf(terms), packed(passages));
  new Words(db, site).add(page, terms);
  addLinks(db, reader, { site, page, url }, links);
}

export function termsOf(db: Database, page: number): Int32Array | undefined {
  const row = db.query<{ terms: Uint8Array }, [number]>("SELECT terms FROM page_passages WHERE page = ?").get(page);
  return row ? numbersOf(row.terms) : undefined;
}

export function unindex(db: Database, site: number, page: number): void {
  const terms = termsOf(db, page);
  if (!terms) return;
  new Words(db, site).remove(page, terms);
  db.query("DELETE FROM pages WHERE address = ?").run(page);
}
