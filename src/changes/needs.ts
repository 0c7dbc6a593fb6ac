import type { PageConverter } from "../content/converter.ts";
import type { SitemapServices } from "../sitemaps/walk/plan.ts";
import type { Store } from "../store/store.ts";
import type { Sessions } from "../urls/sessions.ts";

export interface ChangesServices extends SitemapServices {
  converter: PageConverter;
  sessions: Sessions;
  store: Store;
}
