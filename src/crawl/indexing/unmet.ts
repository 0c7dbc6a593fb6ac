// The stored pages that a run did not meet again. They may be gone, so none stays unchecked while the site answers.

import type { Call } from "../../base/call.ts";
import { matcherOf } from "../../store/pages/scope.ts";
import type { PageScope } from "../../store/pages/types.ts";
import type { Store } from "../../store/store.ts";
import type { Crawl } from "../links/crawl.ts";

const DROPPED_AT_ONCE = 200;

export function isSiteDown(crawl: Pick<Crawl, "counts" | "hasGivenUp">): boolean {
  const { read, failed } = crawl.counts();
  return crawl.hasGivenUp || (read === 0 && failed > 0);
}

export async function unmetUrls(store: Store, call: Call, scope: PageScope, since: number): Promise<string[]> {
  const older = await store.read("addressesOlderThan", { site: scope.site, moment: since }, call.signal);
  const isInScope = matcherOf(scope);
  return older.filter((url) => isInScope(url));
}

export async function dropUrls(store: Store, call: Call, site: number, urls: string[]): Promise<void> {
  for (let from = 0; from < urls.length; from += DROPPED_AT_ONCE) {
    await store.write("dropAddresses", { site, urls: urls.slice(from, from + DROPPED_AT_ONCE) }, call.signal);
  }
}
