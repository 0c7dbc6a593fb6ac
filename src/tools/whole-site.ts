// The warning that `outline` and `search` give when a site's sitemaps list very few URLs.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { option } from "../base/message.ts";
import type { Surveyed } from "../urls/survey.ts";

/** Below this, a site very likely has pages that its sitemaps do not list. */
const FEW_URLS = 10;

export function warnIfThin(urls: number, { coverage, isFinished }: Surveyed<unknown>, call: Call): void {
  if (urls >= FEW_URLS || !isFinished || coverage.sitemaps_read === 0 || coverage.pages_read) return;
  call.warn(
    `The site's sitemaps list only ${counted(urls, "URL")}, so it may have more pages. To find them, give the home page and set ${option("crawl")} to "always".`,
  );
}
