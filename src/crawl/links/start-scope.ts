// Works out a crawl's scope from where its start page led.

import { originOf } from "../../base/urls.ts";
import { asDirectory, directoryOf, Scope } from "../../urls/scope.ts";
import type { CrawledPage } from "./types.ts";
import { isAsset } from "./unwanted.ts";

/** Where a crawl's start led. */
interface Arrival {
  /** As the caller gave it, if it did. */
  directory: string | undefined;
  isDirectory: boolean | undefined;
  asked: string;
  url: string;
  page: CrawledPage | undefined;
  listed: string[];
}

export function scopeOf({ directory, isDirectory, asked, url, page, listed }: Arrival): Scope {
  if (directory) return new Scope(directory);
  // A directory that sends visitors on to one of its pages, such as `/` to `/en/home`, is still what was asked for.
  const askedFor = new Scope(asDirectory(asked));
  if (askedFor.hasBelow(url) || (isDirectory && askedFor.has(url)))
    return new Scope(originOf(url) + askedFor.directory.slice(askedFor.origin.length));
  const linked = page?.links.map((link) => link.url).filter((link) => !isAsset(link)) ?? [];
  return new Scope(directoryOf(url, linked.concat(listed)));
}
