// Counts a crawl's pages, and words what went wrong with them.

import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import { counted } from "../../base/words.ts";
import { MAX_PAGES } from "./limits.ts";
import type { CrawledPage } from "./types.ts";

const GONE_STATUSES: (number | undefined)[] = [401, 403, 404, 410];
const FAILURES_NAMED = 3;

/** A bot check hides a page that is there. */
export function isGone({ details: { status, reason } }: ScoutError): boolean {
  return reason === "robots_disallowed" || (reason !== "blocked" && GONE_STATUSES.includes(status));
}

function capWarning(maxPages: number, left: number): string {
  const remedy =
    maxPages < MAX_PAGES
      ? `Raise max_pages (at most ${MAX_PAGES}), start at a deeper directory, or exclude what is not needed.`
      : "That is the limit: start at a deeper directory, or leave the crawl to Scrapy-Redis or Crawlee.";
  return `The crawl stops at max_pages, ${maxPages}, and leaves at least ${counted(left, "page")} unread. ${remedy}`;
}

function whyNoLinks(url: string, start: { page: CrawledPage } | ScoutError): string | undefined {
  const opening = `No link could be followed from ${shortened(url)}`;
  if (start instanceof ScoutError) {
    if (!isGone(start)) return undefined;
    const isMissing = start.details.status === 404 || start.details.status === 410;
    return `${opening}: the start page is ${isMissing ? "missing" : "forbidden"}. ${start.message}`;
  }
  const { needsScripts, isNofollow } = start.page;
  if (isNofollow) return `${opening}: the page forbids it by nofollow. Start at another page.`;
  return needsScripts ? `${opening}: the page needs JavaScript. Use a crawler that runs a browser.` : undefined;
}

export class Tally {
  read = 0;
  failed = 0;
  readonly failures: string[] = [];
  #emptiness: string | undefined;

  startedAt(url: string, start: { page: CrawledPage } | ScoutError): void {
    this.#emptiness = whyNoLinks(url, start);
  }

  /** Whether the page is gone, which is no loss. */
  countFailure(url: string, error: ScoutError): boolean {
    if (isGone(error)) return true;
    if (++this.failed <= FAILURES_NAMED) {
      this.failures.push(`${shortened(url)} could not be read, so it and its links are missing. ${error.message}`);
    }
    return false;
  }

  warnings(cap: { maxPages: number; left: number } | undefined): string[] {
    const unnamed = this.failed - this.failures.length;
    return [
      this.read <= 1 ? this.#emptiness : undefined,
      cap && capWarning(cap.maxPages, cap.left),
      ...this.failures,
      unnamed > 0 ? `${counted(unnamed, "more page")} could not be read.` : undefined,
    ].filter((warning) => warning !== undefined);
  }
}
