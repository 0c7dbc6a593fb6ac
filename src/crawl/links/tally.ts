// Counts a crawl's pages, and words what went wrong with them.

import { counted } from "../../base/counted.ts";
import { type Reason, ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import { MAX_PAGES } from "./limits.ts";
import type { CrawledPage } from "./types.ts";

const GONE_STATUSES: (number | undefined)[] = [401, 403, 404, 410];
const FAILURES_NAMED = 3;
/** After so many in a row the site is down or wants us gone, and more requests would only burden it. */
const MAX_REBUFFS = 40;
const NO_SERVICE: (Reason | undefined)[] = ["no_answer", "connection", "connection_refused", "dns", "proxy", "blocked"];

/** A redirect to a login is a 401 by other means, while a bot check hides a page that is there. */
export function isGone({ details: { status, reason, blocked_by } }: ScoutError): boolean {
  return reason === "blocked"
    ? blocked_by === "login"
    : reason === "robots_disallowed" || GONE_STATUSES.includes(status);
}

function isRebuff({ code, details: { status, reason } }: ScoutError): boolean {
  return code === "RATE_LIMITED" || status === 503 || NO_SERVICE.includes(reason);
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

export class PageTally {
  read = 0;
  failed = 0;
  readonly failures: string[] = [];
  hasGivenUp = false;
  #emptiness: string | undefined;
  #rebuffs = 0;

  startedAt(url: string, start: { page: CrawledPage } | ScoutError): void {
    this.#emptiness = whyNoLinks(url, start);
  }

  countPage(): void {
    this.read++;
    this.#rebuffs = 0;
  }

  /** Whether the page is gone, which is no loss. */
  countFailure(url: string, error: ScoutError): boolean {
    this.#rebuffs = isRebuff(error) && !isGone(error) ? this.#rebuffs + 1 : 0;
    this.hasGivenUp ||= this.#rebuffs === MAX_REBUFFS;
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
      this.hasGivenUp
        ? `The crawl stopped, since the site did not serve ${MAX_REBUFFS} pages in a row. Try again later.`
        : undefined,
      cap && capWarning(cap.maxPages, cap.left),
      ...this.failures,
      unnamed > 0 ? `${counted(unnamed, "more page")} could not be read.` : undefined,
    ].filter((warning) => warning !== undefined);
  }
}
