// A sitemap of the pages that were read: https://www.sitemaps.org/protocol.html

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { startOf } from "../../base/dates/dates.ts";
import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { PageEntry } from "../../schemas/pages.ts";
import { tidied } from "../../urls/names.ts";
import type { ReadPage, RecordSource } from "./source.ts";

const MAX_ENTRIES = 50_000;
const MAX_BYTES = 50 * MIB;
const MAX_URL_LENGTH = 2047;

function elementOf({ url, modified }: PageEntry): string {
  return `<url><loc>${Bun.escapeHTML(url)}</loc>${modified ? `<lastmod>${modified}</lastmod>` : ""}</url>\n`;
}

export function sitemapOf(entries: PageEntry[]): string {
  const start =
    '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n';
  return `${start}${entries.map(elementOf).join("")}</urlset>\n`;
}

function refusal(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message, { reason: "bad_argument" });
}

/** Gathers the pages that are `ok`, indexable and canonical. */
export class SitemapPages {
  readonly #source: RecordSource;
  readonly #entries = new Map<string, PageEntry>();
  readonly #overlong: string[] = [];
  /** The canonical address of a page that was left out for it. */
  #otherCanonical: string | undefined;
  #bytes = sitemapOf([]).length;

  constructor(source: RecordSource) {
    this.#source = source;
  }

  add({ url: name, page }: ReadPage): void {
    const { nameOf, shown } = this.#source;
    const { signals, metadata } = page.facts;
    if (page.outcome !== "ok" || !page.isPage || signals.noindexBy) return;
    const [canonical = name] = signals.canonicals;
    if (nameOf(canonical) !== nameOf(name)) {
      this.#otherCanonical ??= shown(canonical);
      return;
    }
    // The page's own spelling of its address is the one that search engines should have.
    const url = shown(tidied(canonical));
    if (url.startsWith("/"))
      throw refusal(`Nothing in the folder tells where it is published. Give that as ${option("stands_for")}.`);
    if (url.length > MAX_URL_LENGTH) this.#overlong.push(url);
    else if (!this.#entries.has(url)) {
      const day = metadata?.modified?.slice(0, "2026-03-01".length);
      this.#keep({ url, modified: day && startOf(day) <= Date.now() ? day : undefined });
    }
  }

  #keep(entry: PageEntry): void {
    this.#entries.set(entry.url, entry);
    this.#bytes += Buffer.byteLength(elementOf(entry));
    if (this.#entries.size <= MAX_ENTRIES && this.#bytes <= MAX_BYTES) return;
    throw refusal(
      `A sitemap holds at most ${MAX_ENTRIES.toLocaleString("en")} URLs and ${MAX_BYTES / MIB} MiB, and these pages are more. ` +
        `Write one for each part, by a deeper URL or ${option("rules.include")}, and list those in a sitemap index.`,
    );
  }

  finish(call: Call): PageEntry[] {
    const [overlong, canonical] = [this.#overlong, this.#otherCanonical];
    if (overlong.length > 0)
      call.markIncomplete(
        `Left out ${counted(overlong.length, "page")}, such as ${shortened(overlong[0])}: a sitemap takes no URL of over ${MAX_URL_LENGTH} characters.`,
      );
    if (this.#entries.size === 0) {
      const hint = canonical
        ? ` One names ${shortened(canonical)} as canonical. If this is a staging server, give that site as ${option("stands_for")}.`
        : "";
      call.markIncomplete(`The sitemap is empty, as no page is ok, indexable and canonical.${hint}`);
    }
    return [...this.#entries.values()];
  }
}
