import type { StoredUrl } from "../../store/pages/contents.ts";
import type { PageScope, StoredPage } from "../../store/pages/types.ts";
import type { Store } from "../../store/store.ts";

const PAGES_AT_ONCE = 50;

export function storedUrls(store: Store, scope: PageScope, signal: AbortSignal): Promise<StoredUrl[]> {
  return store.read("urlsInScope", scope, signal);
}

/** In the order of their URLs. */
export async function* storedPages(store: Store, scope: PageScope, signal: AbortSignal): AsyncGenerator<StoredPage> {
  const all = (await storedUrls(store, scope, signal)).map(({ url }) => url);
  for (let from = 0; from < all.length; from += PAGES_AT_ONCE) {
    yield* await store.read("pagesAt", { site: scope.site, urls: all.slice(from, from + PAGES_AT_ONCE) }, signal);
  }
}
