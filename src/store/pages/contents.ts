// The stored pages themselves, for whoever wants more than a passage.

import type { Database } from "bun:sqlite";
import { unpacked } from "../../base/bytes/zstd.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { documentOf } from "../../content/document.ts";
import { matcherOf } from "../../urls/scope.ts";
import { findText } from "../texts.ts";
import { catalogOf } from "./catalog.ts";
import type { PageScope, StoredPage, StoredPageAnswer } from "./rows.ts";

export interface StoredUrl {
  url: string;
  title: string;
  /** Addresses that redirect or fold to it. */
  aliases: string[];
  isNoindex: boolean;
}

export function countPages(db: Database, scope: PageScope): number {
  return catalogOf(db, scope).pages.size;
}

/** In the order of their URLs. */
export function urlsInScope(db: Database, scope: PageScope): StoredUrl[] {
  const pages = new Map<string, StoredUrl>();
  const answerAt = db.query<{ answer: Uint8Array }, [number]>("SELECT answer FROM addresses WHERE id = ?");
  for (const { id, url, title } of catalogOf(db, scope).pages.values()) {
    const { isNoindex = false } = unpacked<StoredPageAnswer>(answerAt.all(id)[0].answer);
    pages.set(url, { url, title, aliases: [], isNoindex });
  }
  const select = db.query("SELECT url, leads_to FROM addresses WHERE site = ? AND leads_to != url");
  const leads = new Map(select.values(scope.site) as [string, string][]);
  for (const alias of leads.keys()) {
    let url = alias;
    for (let hops = 0; hops < MAX_REDIRECTS && !pages.has(url); hops++) url = leads.get(url) ?? url;
    if (url !== alias) pages.get(url)?.aliases.push(alias);
  }
  return [...pages.values()].sort((a, b) => (a.url < b.url ? -1 : 1));
}

/** The pages of a scope whose text lacks something, in the order of their URLs. */
export function pageWarnings(db: Database, scope: PageScope): { url: string; warnings: string[] }[] {
  const isInScope = matcherOf(scope);
  const select = db.query<{ url: string; warnings: string }, [number]>(
    "SELECT url, warnings FROM page_warnings CROSS JOIN pages ON page = address WHERE site = ? ORDER BY url",
  );
  return select
    .all(scope.site)
    .flatMap(({ url, warnings }) => (isInScope(url) ? { url, warnings: JSON.parse(warnings) } : []));
}

/** Leaves out a page that is no longer there. */
export function pagesAt(db: Database, { site, urls }: { site: number; urls: string[] }): StoredPage[] {
  const select = db.query<{ text: number }, [number, string]>(
    "SELECT text FROM pages JOIN addresses ON id = address WHERE pages.site = ? AND pages.url = ?",
  );
  return urls.flatMap((url) => {
    const text = findText(db, select.get(site, url)?.text ?? null);
    return text ? { ...documentOf(text), url } : [];
  });
}
