// What the audit remembers of each page entry, for the checks that compare entries.
import { urlsOf } from "../sitemaps/parse/file.ts";
import type { Entry } from "./entries.ts";
import { HreflangLinks } from "./hreflang-links.ts";
import { Moments } from "./moments.ts";
import { PURPOSES, UrlRegister } from "./url-register.ts";

function purposeOf({ file: { format }, layout }: Entry): number {
  if (format === "rss" || format === "atom" || format === "llms") return PURPOSES.feed;
  let purpose: number = layout.links.length > 0 ? PURPOSES.link : PURPOSES.page;
  for (const { name } of layout.extensions) purpose = Math.max(purpose, PURPOSES[name as "image"]);
  return purpose;
}

export class Inventory {
  readonly register = new UrlRegister();
  readonly links = new HreflangLinks(this.register);
  readonly moments = new Moments();
  /** How many distinct URLs each origin has. */
  readonly origins = new Map<string, number>();

  get bytes(): number {
    return this.register.bytes + this.links.bytes + this.moments.bytes;
  }

  /** Sets the entry's `earlier`, and tells whether its URL is new. */
  add(entry: Entry, row: number): boolean {
    const { register } = this;
    const { url, place, alternates, modified, host, facts } = entry;
    const id = register.idOf(url);
    const isNew = !register.isListed(id);
    const hasAlternates = alternates.length > 0;
    const listing = { file: facts.number, row, line: place.line, purpose: purposeOf(entry), hasAlternates };
    entry.earlier = register.list(id, listing);
    for (const alternate of alternates) {
      if (!alternate || alternate === url) continue;
      register.keepUrls(facts.number, urlsOf(entry.file));
      this.links.add(id, register.idOf(alternate));
    }
    if (!isNew) return false;
    this.origins.set(host.origin, (this.origins.get(host.origin) ?? 0) + 1);
    if (!Number.isNaN(modified)) this.moments.add(modified, entry);
    return true;
  }
}
