// Counts a run's pages, and writes the warnings about those that failed.

import { counted } from "../../base/counted.ts";
import type { Reason } from "../../base/errors.ts";
import { option, setting } from "../../base/message.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import { MAX_PAGES } from "../../schemas/crawl.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageRecord } from "../page/record.ts";
import { isBotCheck } from "../page/record.ts";
import { DrawingDoubts } from "./drawing-doubts.ts";
import { NamedFailures } from "./named-failures.ts";

/** After so many in a row the site is down or is turning us away, and more requests would only burden it. */
const MAX_UNSERVED_IN_A_ROW = 40;
const NO_SERVICE = new Set<Reason | undefined>([
  "no_answer",
  "connection",
  "connection_refused",
  "dns",
  "proxy",
  "maintenance",
]);

export interface PageCounts {
  read: number;
  failed: number;
  /** Of those that were read, the ones in a browser. */
  rendered?: number;
  /** Still to be read. */
  pending: number;
  /** Past the cap, or in a trap. */
  left: number;
}

export const NO_PAGES: PageCounts = { read: 0, failed: 0, pending: 0, left: 0 };

/** The coverage of some sitemaps, and of the pages that were read after them. */
export function withPages<Base extends { complete: boolean }>(
  base: Base,
  counts: PageCounts,
): Base & Partial<Coverage> {
  const { read, failed, pending, left, rendered } = counts;
  const complete = base.complete && failed + pending + left === 0;
  return {
    ...base,
    complete,
    pages_read: read,
    pages_failed: failed,
    pages_pending: pending,
    pages_left: left,
    ...(rendered && { pages_rendered: rendered }),
  };
}

export function capWarning(maxPages: number, left: number): string {
  const remedy =
    maxPages < MAX_PAGES
      ? `Raise ${option("max_pages")} (at most ${MAX_PAGES}), start at a deeper directory, or exclude what is not needed.`
      : "That is the limit: start at a deeper directory, or leave the crawl to Scrapy-Redis or Crawlee.";
  return `The crawl stops at ${option("max_pages")}, ${maxPages}, and leaves at least ${counted(left, "page")} unread. ${remedy}`;
}

export function exclusionAdvice(url: string): string {
  const path = shortened(url.slice(pathStartOf(url)));
  return path === "/" ? "" : `To do without it, give ${JSON.stringify(path)} as ${option("rules.exclude")}.`;
}

function wasNotServed(page: PageRecord): boolean {
  const { code, details } = page.error ?? {};
  return code === "RATE_LIMITED" || details?.status === 503 || NO_SERVICE.has(details?.reason) || isBotCheck(page);
}

export class PageTally {
  read = 0;
  failed = 0;
  readonly drawing = new DrawingDoubts();
  hasGivenUp = false;
  #unservedInARow = 0;
  readonly #failures = new NamedFailures();
  readonly #mayGiveUp: boolean;

  /** A list may name many sites, so its run never gives up. */
  constructor({ mayGiveUp = true } = {}) {
    this.#mayGiveUp = mayGiveUp;
  }

  get failures(): string[] {
    return this.#failures.warnings();
  }

  /** Tells whether the answer lacks the page. One that is blocked is a loss only if it `isAwaited`. */
  count(page: PageRecord, url: string, isAwaited: boolean): boolean {
    this.#unservedInARow = wasNotServed(page) ? this.#unservedInARow + 1 : 0;
    this.hasGivenUp ||= this.#mayGiveUp && this.#unservedInARow === MAX_UNSERVED_IN_A_ROW;
    const { outcome, error = page.isPage ? page.contentError : undefined } = page;
    const isLost =
      outcome === "blocked" ? isAwaited : outcome === "failed" || (outcome === "ok" && error !== undefined);
    if (!isLost && page.outcome === "ok") {
      this.read++;
      this.drawing.note(page, url);
    }
    if (isLost) {
      this.failed++;
      const remedy = outcome === "blocked" ? ` ${exclusionAdvice(url)}` : "";
      const warning = `${shortened(url)} could not be read, so it and its links are missing. ${error?.marked}${remedy}`;
      this.#failures.add(warning.trimEnd(), error);
    }
    return isLost;
  }

  warnings(): string[] {
    const { unnamed } = this.#failures;
    const stop = `The crawl stopped, since the site did not serve ${MAX_UNSERVED_IN_A_ROW} pages in a row. Try again later.`;
    return [
      ...(this.hasGivenUp ? [stop] : []),
      ...this.failures,
      ...(unnamed > 0 ? [`${counted(unnamed, "more page")} could not be read.`] : []),
      ...this.drawing.warnings(),
    ];
  }
}

/** Why a start page led nowhere, unless it failed, which has a warning of its own. */
export function whyNoLinks(url: string, page: PageRecord): string[] {
  const opening = `No link could be followed from ${shortened(url)}`;
  const { outcome, error, facts } = page;
  if (outcome === "failed" || outcome === "blocked" || page.contentError) return [];
  if (error)
    return [`${opening}: the start page is ${outcome === "missing" ? "missing" : "forbidden"}. ${error.marked}`];
  if (facts.signals.isNofollow) return [`${opening}: the page forbids it by nofollow. Start at another page.`];
  return facts.signals.needsScripts && !facts.signals.hasEmbeddedText
    ? [`${opening}: the page needs JavaScript. To run that in a browser, use ${setting("render", "auto")}.`]
    : [];
}
