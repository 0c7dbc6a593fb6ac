// The addresses of a sitemap or a list that a person gave, in its order and with its repeats.

import type { Call } from "../../base/call.ts";
import type { Target } from "../../net/target.ts";
import { valuesOf } from "../../sitemaps/parse/column.ts";
import { type SitemapFile, urlsOf } from "../../sitemaps/parse/file.ts";
import { LocalFiles } from "../../sitemaps/walk/local-files.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import { type SitemapUrlOptions, SitemapUrls } from "../../sitemaps/walk/urls.ts";

const ADDRESS_LIKE = /^(?:\/|https?:|[\w-]+(?:\/\S*|\.[a-z]\S+)$)/i;

/** Whether lines that look like addresses were skipped, such as bare paths. A list's title or header is no loss. */
function leavesOutAddresses({ locFaults, strayLines }: SitemapFile): boolean {
  return [locFaults.unusable, strayLines].some(
    (left) =>
      left && (left.count > left.examples.length || left.examples.some(({ written }) => ADDRESS_LIKE.test(written))),
  );
}

export function openList(target: Target, isLocal: boolean, services: SitemapServices): SitemapUrls {
  const files: SitemapUrlOptions["files"] = isLocal
    ? (context, site) => new LocalFiles(target.url, context, "normalized", site)
    : undefined;
  return new SitemapUrls(services, { target, files });
}

/** `verb` says what is done with each, as in "checked". */
export async function* addressesIn(list: SitemapUrls, verb: string, call: Call): AsyncGenerator<string> {
  for await (const step of list.walker.batches(call)) {
    if (step.kind === "file" && leavesOutAddresses(step.file))
      call.markIncomplete(`Some entries were not ${verb}. Write each as a full URL, like https://example.com/page.`);
    if (step.kind === "rows") yield* valuesOf(urlsOf(step.file), step.from, step.to);
  }
}
