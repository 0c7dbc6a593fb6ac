// What the store holds of a site, and which of that a URL stands for.
import { siteOf } from "../base/urls.ts";

/** One line of the store's summary. */
export interface Holding {
  url: string;
  kind: "pages" | "snapshot";
  /** Of pages, or of a snapshot's URLs. */
  count: number;
  bytes: number;
  /** When the pages were last used, or the snapshot was taken. */
  at: number;
  snapshot?: { id: string; name: string; hasText: boolean; isDelivered: boolean };
}

/** By whole segments, with or without a final slash, `www` or https: /docs holds /docs/a, but not /docs-old. */
export function isUnder(url: string, directory: string): boolean {
  return `${siteOf(url)}/`.startsWith(`${siteOf(directory).replace(/\/$/, "")}/`);
}

/** Snapshots cannot be read again, so a URL that is tracked means itself alone. Any other means all that are under it. */
export function meantBy(url: string, tracked: string[]): string[] {
  const bare = (each: string): string => each.replace(/\/+$/, "");
  const same = tracked.filter((each) => bare(each) === bare(url));
  if (same.length > 0) return same;
  const under = tracked.filter((each) => isUnder(each, url));
  const twins = under.filter((each) => isUnder(url, each));
  return twins.length > 0 ? twins : under;
}
