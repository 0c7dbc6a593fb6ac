// The pages of a built folder, and those of a list. Neither follows a link.

import { FolderFiles, NO_PAGES } from "../../audit/folder/files.ts";
import { mountOf } from "../../audit/folder/mount.ts";
import { NO_HOST, StaticSite } from "../../audit/folder/static-site.ts";
import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { option } from "../../base/message.ts";
import { pathEndOf, pathStartOf } from "../../base/urls.ts";
import type { PageText } from "../../content/document.ts";
import { CONVERTING_AT_ONCE } from "../../crawl/indexing/plan.ts";
import { BrowserFetcher } from "../../crawl/page/browser-fetcher.ts";
import { sharingWith } from "../../crawl/page/http-fetcher.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { addressesIn, openList } from "../../crawl/run/given-list.ts";
import { ListRun } from "../../crawl/run/list-run.ts";
import { PageTally, withPages } from "../../crawl/run/tally.ts";
import { type Coverage, NO_SITEMAPS } from "../../schemas/meta.ts";
import type { SitemapUrls } from "../../sitemaps/walk/urls.ts";
import { tidied } from "../../urls/names.ts";
import { compileRules } from "../../urls/scope.ts";
import type { Services } from "../services.ts";
import { type PagesRequest, placeOf, type RecordSource, readerOf } from "./source.ts";

/** Chooses among addresses that were given, and counts what became of them. */
class Selection {
  readonly #request: PagesRequest;
  readonly #tally = new PageTally({ mayGiveUp: false });
  #left = 0;
  #offered = 0;
  #taken = 0;

  constructor(request: PagesRequest) {
    this.#request = request;
  }

  async *of(
    urls: Iterable<string> | AsyncIterable<string>,
    shown = (url: string): string => url,
  ): AsyncGenerator<string> {
    const { rules, maxPages = Infinity } = this.#request;
    const { include, exclude } = compileRules(rules);
    for await (const url of urls) {
      this.#offered++;
      if (include?.(shown(url)) === false || exclude?.(shown(url))) continue;
      if (this.#taken++ < maxPages) yield url;
      else this.#left++;
    }
  }

  /** Each of these pages was asked for by name, so one that is blocked is a loss. */
  count(page: PageRecord, url: string): void {
    this.#tally.count(page, url, true);
  }

  finish(base: Coverage, call: Call): Coverage {
    const [{ read, failed, drawing }, left] = [this.#tally, this.#left];
    for (const warning of this.#tally.warnings()) call.warn(warning);
    if (left > 0)
      call.warn(`${option("max_pages")} left ${counted(left, "page")} unread. Leave it out to read them all.`);
    if (this.#offered > 0 && this.#taken === 0)
      call.warn(`The rules leave none of ${counted(this.#offered, "page")}. Check their patterns.`);
    return withPages(base, { read, failed, rendered: drawing.rendered, pending: 0, left });
  }
}

/** An empty list is no error, since a shard of a longer one may be empty. */
async function* addressesOrNone(list: SitemapUrls, call: Call): AsyncGenerator<string> {
  try {
    yield* addressesIn(list, "read", call);
  } catch (error) {
    const { code, details } = ScoutError.from(error);
    if (details.reason !== "not_a_sitemap") throw error;
    const message = `The list has no URL: it is ${details.found}. Give one a line, like https://example.com/page.`;
    if (details.found !== "empty") throw new ScoutError(code, message, details);
    call.warn("The list is empty.");
  }
}

export function listSource(request: PagesRequest, services: Services): RecordSource {
  const [list, selection] = [openList(request.target, true, services), new Selection(request)];
  const reader = readerOf(new BrowserFetcher(services, sharingWith(list.walker)), services);
  return {
    nameOf: tidied,
    shown: (url) => url,
    finish: (call) => selection.finish(list.coverage().sitemaps_read > 0 ? list.coverage() : NO_SITEMAPS, call),

    async *steps(call) {
      const urls = selection.of(addressesOrNone(list, call));
      const run = new ListRun({ reader, urls, atOnce: services.concurrency + CONVERTING_AT_ONCE });
      for await (const { asked, step } of run.steps(call)) {
        const page = step as PageRecord<PageText>;
        const url = placeOf(tidied(page.url), asked, page);
        selection.count(page, asked);
        if (url !== tidied(asked)) yield { url: tidied(asked), to: url };
        yield { url, asked, page, foundBy: "list" };
      }
    },
  };
}

/** A file answers at several addresses, like `/a`, `/a/` and `/a.html`. Its canonical one tells which the site uses. */
function nameInFolder(address: string, { facts }: PageRecord, site: StaticSite): string {
  const [canonical] = facts.signals.canonicals;
  const isOwn = canonical !== undefined && site.addressOf(canonical) === address;
  return isOwn ? NO_HOST + canonical.slice(pathStartOf(canonical), pathEndOf(canonical)) : address;
}

export async function folderSource(request: PagesRequest, services: Services, call: Call): Promise<RecordSource> {
  const files = new FolderFiles(request.target.url);
  const site = new StaticSite(files, await mountOf(files, request.standsFor, services, call));
  const [addresses, selection, reader] = [site.pages(), new Selection(request), readerOf(site, services)];
  if (addresses.length === 0) call.markIncomplete(NO_PAGES);
  return {
    start: site.home,
    nameOf: (link) => site.addressOf(link),
    shown: (url) => site.shown(url),
    finish: (call) => selection.finish(NO_SITEMAPS, call),

    async *steps(call) {
      const urls = selection.of(addresses, (url) => (site.mount.origin ? site.shown(url) : url));
      // A file that only redirects is no page.
      const run = new ListRun({ reader, urls, atOnce: CONVERTING_AT_ONCE, follows: () => false });
      for await (const { asked: url, step: page } of run.steps(call)) {
        if ("to" in page) yield { url, to: page.to };
        else {
          selection.count(page, site.sourceOf(url));
          const name = nameInFolder(url, page, site);
          yield { url: name, asked: name, page, foundBy: "folder" };
        }
      }
    },

    async redirectOf(url, call) {
      const step = site.isOwn(url) && !site.hasFile(url) ? await reader.step(url, call) : undefined;
      return step && "to" in step ? step.to : undefined;
    },
  };
}
