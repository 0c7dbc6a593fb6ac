// The stored pages themselves, for whoever wants more than a passage.

import type { Database } from "bun:sqlite";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { documentOf } from "./addresses.ts";
import { catalogOf } from "./catalog.ts";
import type { PageScope, StoredPage } from "./types.ts";

export interface StoredUrl {
  url: string;
  title: string;
  /** Addresses that redirect or fold to it. */
  aliases: string[];
}

export function countPages(db: Database, scope: PageScope): number {
  return catalogOf(db, scope).pages.size;
}

/** In the order of their URLs. */
export function urlsInScope(db: Database, scope: PageScope): StoredUrl[] {
  const pages = new Map<string, StoredUrl>();
  for (const { url, title } of catalogOf(db, scope).pages.values()) pages.set(url, { url, title, aliases: [] });
  const select = db.query("SELECT url, leads_to FROM addresses WHERE site = ? AND leads_to != url");
  const leads = new Map(select.values(scope.site) as [string, string][]);
  for (const alias of leads.keys()) {
    let url = alias;
    for (let hops = 0; hops < MAX_REDIRECTS && !pages.has(url); hops++) url = leads.get(url) ?? url;
    if (url !== alias) pages.get(url)?.aliases.push(alias);
  }
  return [...pages.values()].sort((a, b) => (a.url < b.url ? -1 : 1));
}

/** Leaves out a page that is no longer there. */
export function pagesAt(db: Database, { site, urls }: { site: number; urls: string[] }): StoredPage[] {
  const select = db.query<{ address: number }, [number, string]>(
    "SELECT address FROM pages WHERE site = ? AND url = ?",
  );
  return urls.flatMap((url) => {
    const page = select.get(site, url);
    const document = page && documentOf(db, page.address);
    return document ? { ...document, url } : [];
  });
}
