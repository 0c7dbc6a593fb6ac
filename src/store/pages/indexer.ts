import type { Database } from "bun:sqlite";
import { packed } from "../../base/bytes/zstd.ts";
import type { PageDocument } from "../../content/document.ts";
import { withoutAddresses } from "../../content/plain.ts";
import { CodeBlocks, type Passage, passagesOf } from "../../rank/passages/split.ts";
import { TERMS_VERSION, TermReader, termsOfPage } from "../../rank/passages/terms.ts";
import { languageOf } from "../../rank/words/stems.ts";
import { addLinks } from "./links.ts";
import { bytesOf, numbersOf } from "./rows.ts";
import { type PageTerms, Words } from "./words.ts";

const reader = new TermReader();

/** Each paragraph stands alone, so that one which many pages repeat can be told from its neighbours. */
function passagesOutside(paragraphs: string[]): Passage[] {
  return paragraphs.flatMap((content) => [...passagesOf({ content, headings: [], sections: new Map() })]);
}

/** `page` is the id of the address that has the text. */
export function index(
  db: Database,
  { site, page, url }: { site: number; page: number; url: string },
  document: PageDocument,
  outsideProse: string[] = [],
): void {
  const { title, contentType, links } = document;
  const plain = withoutAddresses({ ...document, sections: new Map(document.sections) });
  const { content } = plain;
  const passages = [...passagesOf(plain)];
  const outside = passagesOutside(outsideProse);
  const language = languageOf(content);
  const terms: PageTerms = {
    main: termsOfPage(reader, { title, path: new URL(url).pathname, passages, language }),
    outside: outside.length > 0 ? termsOfPage(reader, { passages: outside, language }) : undefined,
  };
  const codeLength = new CodeBlocks(content).length;
  const linkLength = links.reduce((sum, { label, isImage }) => (isImage ? sum : sum + label.length), 0);
  db.query("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)").run(
    page,
    site,
    url,
    title,
    contentType.includes("html"),
    passages.length,
    terms.main.length,
    Math.max(0, content.length - codeLength - linkLength),
    codeLength / Math.max(1, content.length),
    Math.min(1, linkLength / Math.max(1, content.length)),
    TERMS_VERSION,
    language,
  );
  db.query("INSERT INTO page_passages VALUES (?, ?, ?, ?)").run(
    page,
    bytesOf(terms.main),
    packed([...passages, ...outside]),
    terms.outside ? bytesOf(terms.outside) : null,
  );
  if (document.warnings)
    db.query("INSERT INTO page_warnings VALUES (?, ?)").run(page, JSON.stringify(document.warnings));
  new Words(db, site).add(page, terms);
  addLinks(db, reader, { site, page, url, language }, links);
}

export function termsOf(db: Database, page: number): PageTerms | undefined {
  const [row] = db.query("SELECT terms, outside_terms FROM page_passages WHERE page = ?").values(page);
  if (!row) return undefined;
  const [main, outside] = row as [Uint8Array, Uint8Array | null];
  return { main: numbersOf(main), outside: outside ? numbersOf(outside) : undefined };
}

export function unindex(db: Database, site: number, page: number): void {
  const terms = termsOf(db, page);
  if (!terms) return;
  new Words(db, site).remove(page, terms);
  db.query("DELETE FROM pages WHERE address = ?").run(page);
}
