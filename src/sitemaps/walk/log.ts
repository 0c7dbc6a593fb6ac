// Records what one call's walk read and what it missed, as counts in the bookmark and warnings on the call.
import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_ROBOTS_BYTES, MAX_WARNINGS, MIB } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { RobotsTxt } from "../../net/robots/robots-txt.ts";
import type { Coverage } from "../../schemas/meta.ts";
import { isNamedLikeSitemap } from "../../urls/normal-form.ts";
import { type Bookmark, noteFlawed } from "./bookmark.ts";
import { isFeed, isMiss } from "./files.ts";
import type { Child } from "./lists.ts";
import type { Roots } from "./roots.ts";
import type { FileEvent } from "./walk.ts";

/** Names in `coverage.missing` are cut at this length, so that they cannot fill a page of results. */
const MAX_NAME_LENGTH = 2000;

interface FailedFile {
  url: string;
  error: ScoutError;
}

/** Whether a guessed address that failed in this way may still be a sitemap. */
function mayStillBeSitemap(error: ScoutError): boolean {
  const { status, reason } = error.details;
  if (reason === "blocked") return false;
  if (status !== undefined) return status >= 500 || status === 429;
  return !isMiss(error) && reason !== "redirect" && reason !== "bad_scheme";
}

function isThrottled({ error }: FailedFile): boolean {
  return error.code === "RATE_LIMITED";
}

export function withAddress({ url, error }: FailedFile): ScoutError {
  return new ScoutError(error.code, `${shortened(url)}: ${error.marked}`, { ...error.details, url: shortened(url) });
}

export class WalkLog {
  readonly bookmark: Bookmark;
  /** Declared files that have yet to be opened. */
  pending = 0;
  startsInIndex = false;
  readonly missing: FailedFile[] = [];
  readonly failedGuesses: FailedFile[] = [];
  readonly rootsRead: string[] = [];
  /** The `Last-Modified` of each file that has one. */
  readonly fileDates: Record<string, number> = {};
  firstDeclaredFailure: FailedFile | undefined;

  constructor(bookmark: Bookmark) {
    this.bookmark = bookmark;
  }

  #noteRobots({ url, file, failure, isUnavailable, isCut }: RobotsTxt, call: Call): void {
    const lacks = (name: string, message: string): void => {
      this.bookmark.cut++;
      this.#noteMissing(name, new ScoutError("UPSTREAM_ERROR", message), call);
    };
    this.bookmark.lacksRobots = isUnavailable;
    if (isUnavailable)
      lacks(url, `It could not be read, so any sitemaps that it declares are unknown. ${failure?.marked}`);
    if (isCut)
      lacks(
        url,
        `Only its first ${MAX_ROBOTS_BYTES / MIB} MiB were read. Give any sitemap that it declares later by its URL.`,
      );
    for (const { written, line } of file.unusableSitemaps.slice(0, MAX_WARNINGS))
      this.#noteUnusable(written, `Line ${line} of ${url}`, call);
  }

  noteRoots({ robots, seedFailure }: Roots, seed: string, call: Call): void {
    // If the seed is itself a sitemap, problems with robots.txt do not matter.
    if (robots && seedFailure) this.#noteRobots(robots, call);
    if (
      seedFailure &&
      (isNamedLikeSitemap(seed) || (mayStillBeSitemap(seedFailure) && new URL(seed).pathname !== "/"))
    ) {
      call.warn(`${shortened(seed)} was not read as a sitemap, so the whole site was searched. ${seedFailure.marked}`);
    }
  }

  noteRead(event: FileEvent, call: Call): void {
    const { url, file, child, wantsRows } = event;
    const { bookmark } = this;
    bookmark.read++;
    if (event.lastModified !== undefined) this.fileDates[url] = event.lastModified;
    if (!child.parent) {
      this.startsInIndex = file.isIndex;
      this.rootsRead.push(child.url);
    }
    bookmark.hasSitemap ||= !isFeed(file);
    if (event.hasStatus404)
      call.warn(`${shortened(url)} was read, but came with status 404, so search engines pass it over.`);
    // The flaws of a file whose content is not used do not matter.
    if (!wantsRows && !file.isIndex) return;
    if (file.isCut) {
      const message = `The file is cut short after ${counted(file.rows, "entry")}, and the rest is missing. Try again later.`;
      bookmark.cut++;
      noteFlawed(bookmark, child.url, file.rows);
      this.#noteMissing(url, new ScoutError("UPSTREAM_ERROR", message, { reason: "cut_short" }), call);
    } else {
      bookmark.versionSum = (bookmark.versionSum + file.version) >>> 0;
    }
    if (bookmark.pass === 0) this.#noteDroppedEntries(event, call);
  }

  #noteDroppedEntries({ url, file }: FileEvent, call: Call): void {
    if (file.oversized.count > 0) {
      const which = `${counted(file.oversized.count, "entry")}, such as ${shortened(file.oversized.examples[0].written)}`;
      const message = `What passes the limits of 32 KiB a value and 4 MiB an entry is missing from ${which}. Read the file itself for the rest.`;
      this.bookmark.cut++;
      this.#noteMissing(url, new ScoutError("UPSTREAM_ERROR", message, { reason: "too_large" }), call);
    }
    const { missing, unusable } = file.locFaults;
    const leftOut = missing.count + unusable.count + (file.strayLines?.count ?? 0);
    if (leftOut === 0) return;
    const first = unusable.examples[0] ?? file.strayLines?.examples[0];
    const example = first ? `, such as ${JSON.stringify(shortened(first.written, 80))}` : "";
    call.warn(
      `${shortened(url)}: ${counted(leftOut, "entry")} left out for lack of a usable http(s) location${example}.`,
    );
    if (file.isIndex)
      for (const { written } of unusable.examples.slice(0, MAX_WARNINGS))
        this.#noteUnusable(written, shortened(url), call);
  }

  /** A file that is declared at an address that cannot be requested. */
  #noteUnusable(written: string, declarer: string, call: Call): void {
    const message = `${declarer} declares it, but only http and https are read. Give its web address, if it has one.`;
    this.bookmark.failed++;
    this.#noteMissing(written, new ScoutError("UPSTREAM_ERROR", message, { reason: "not_a_sitemap" }), call);
  }

  /** Returns whether the failure counts, which a missed guess does not. `rows` is how many were returned before it. */
  noteFailure(child: Child, error: ScoutError, roots: Roots, call: Call, rows = 0): boolean {
    const failure = { url: child.url, error };
    if (child.certainty === "guess") this.failedGuesses.push(failure);
    if (child.certainty === "declared") this.firstDeclaredFailure ??= failure;
    else if (!mayStillBeSitemap(error)) return false;
    // While a site is throttling, every further guess fails in the same way, so only the first counts.
    else if (child.certainty === "guess" && isThrottled(failure) && this.missing.some(isThrottled)) return false;
    // If robots.txt names the sitemaps, its list is taken as complete, and a failed guess is only a warning.
    else if (child.certainty === "suspect" || child.isExtra || roots.list.some(({ from }) => from === "robots_txt")) {
      call.warn(`${shortened(child.url)} may be a sitemap, but could not be read. ${error.marked}`);
      return false;
    }
    this.bookmark.failed++;
    noteFlawed(this.bookmark, child.url, rows);
    // If the only file fails, that becomes the call's error and needs no warning too.
    if (child.from !== "input" || rows > 0) this.#noteMissing(child.url, error, call);
    return true;
  }

  #noteMissing(address: string, cause: ScoutError, call: Call): void {
    const url = shortened(address, MAX_NAME_LENGTH);
    const error = withAddress({ url, error: cause });
    this.missing.push({ url, error: cause });
    call.warn(error.marked);
    call.reportMissing(url, error);
  }

  get coverage(): Coverage {
    const { read, earlierRead, failed, cut, isInexact } = this.bookmark;
    return {
      complete: failed + cut === 0 && !isInexact,
      sitemaps_read: Math.max(read, earlierRead),
      sitemaps_failed: failed,
      sitemaps_pending: this.pending,
      ...(this.missing.length > 0 && { missing: this.missing.map(({ url }) => url) }),
    };
  }
}

/** The error of a site that cannot be reached, or that refuses or fails every request. */
export function refusalOf(
  { failedGuesses, bookmark }: WalkLog,
  { robots, seedFailure }: Roots,
): ScoutError | undefined {
  if (bookmark.read === 0 && seedFailure?.code === "RATE_LIMITED") return seedFailure;
  // A bot check that answers every path with its own page looks like a site without robots.txt.
  const ofRobots = seedFailure?.details.reason === "blocked" ? [] : [robots?.failure];
  const failures = [seedFailure, ...ofRobots, ...failedGuesses.map(({ error }) => error)];
  return failures.every((failure) => failure && !isMiss(failure)) ? seedFailure : undefined;
}

/** Sentences about what may have hidden a sitemap. */
function obstaclesOf({ failedGuesses }: WalkLog, roots: Roots): string {
  const blocked = failedGuesses.filter(({ error }) => error.details.reason === "blocked");
  const refused = failedGuesses.filter(({ error }) => error.details.status === 401 || error.details.status === 403);
  const causes = [
    roots.forbidden > 0 ? ` robots.txt forbids looking in ${roots.forbidden} of the usual places.` : "",
    refused.length > 0 ? ` The site refused ${refused.length} of the requests.` : "",
    blocked.length > 0 ? ` It may be behind a wall: ${withAddress(blocked[0]).marked}` : "",
  ];
  return causes.join("");
}

/** Throws if nothing could be read, and warns if there is nothing, or only feeds. */
export function explainAbsence(log: WalkLog, roots: Roots, call: Call): void {
  const { bookmark, firstDeclaredFailure, missing } = log;
  const site = roots.origins.join(" or ");
  if (bookmark.read > 0) {
    if (bookmark.hasSitemap || roots.list[0].from === "input") return;
    call.warn(
      `No sitemap was found for ${site}, only feeds or an llms.txt. These list only recent or chosen pages.${obstaclesOf(log, roots)}`,
    );
    return;
  }
  if (firstDeclaredFailure) throw withAddress(firstDeclaredFailure);
  const refusal = refusalOf(log, roots) ?? missing.find(isThrottled)?.error;
  if (refusal) throw refusal;
  const remedy = "Give a sitemap's own URL if you know one.";
  call.warn(`No sitemap was found for ${site}.${obstaclesOf(log, roots)} ${remedy}`);
}
