// The walk's account of what it read and what it lacks: coverage, warnings, and the verdict on a site with nothing.

import type { Coverage } from "../../answers/meta.ts";
import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash-set.ts";
import { shortened } from "../../base/urls.ts";
import { counted } from "../../base/words.ts";
import { isNamedLikeSitemap } from "../../sitemap/location.ts";
import { type Bookmark, remember } from "./bookmark.ts";
import { isMiss } from "./files.ts";
import type { Child, Sitemap } from "./listing.ts";
import type { Roots } from "./roots.ts";

export interface FailedFile {
  url: string;
  error: ScoutError;
}

/** A guess that met this may have been a sitemap. */
function leavesDoubt(error: ScoutError): boolean {
  const { status, reason } = error.details;
  if (status !== undefined) return status >= 500 || status === 429;
  return !isMiss(error) && reason !== "redirect" && reason !== "bad_scheme";
}

function withAddress({ url, error }: FailedFile): ScoutError {
  return new ScoutError(error.code, `${shortened(url)}: ${error.message}`, { ...error.details, url: shortened(url) });
}

export class Ledger {
  readonly missing: FailedFile[] = [];
  readonly #bookmark: Bookmark;
  readonly #call: Call;
  readonly #flawsBefore: number;
  readonly #guessFailures: FailedFile[] = [];
  #firstDeclaredFailure: FailedFile | undefined;

  constructor(bookmark: Bookmark, call: Call) {
    this.#bookmark = bookmark;
    this.#call = call;
    this.#flawsBefore = bookmark.failed + bookmark.cut;
  }

  noteRoots({ robots, seedFailure }: Roots, seed: string): void {
    if (robots?.isUnavailable) {
      this.#call.warn(
        `${robots.url} could not be read, so any sitemaps that it declares are unknown. ${robots.failure?.message}`,
      );
    }
    if (seedFailure && (isNamedLikeSitemap(seed) || (leavesDoubt(seedFailure) && new URL(seed).pathname !== "/"))) {
      this.#call.warn(
        `${shortened(seed)} was not read as a sitemap, so the whole site was searched. ${seedFailure.message}`,
      );
    }
  }

  /** The flaws of a file whose content is not used do not matter. */
  noteRead({ url, file }: Sitemap, isUsed: boolean): void {
    this.#bookmark.read++;
    if (!isUsed) return;
    const { missing, unusable } = file.locFaults;
    const leftOut = missing.count + unusable.count + (file.strayLines?.count ?? 0);
    if (leftOut > 0) {
      const first = unusable.examples[0] ?? file.strayLines?.examples[0];
      const example = first ? `, such as ${JSON.stringify(shortened(first.written, 80))}` : "";
      this.#call.warn(
        `${shortened(url)}: ${counted(leftOut, "entry")} left out for lack of a usable http(s) location${example}.`,
      );
    }
    if (file.isCut) {
      const message = `The file is cut short after ${counted(file.rows, "entry")}, and the rest is missing. Try again later.`;
      this.#bookmark.cut++;
      this.#noteMissing({ url, error: new ScoutError("UPSTREAM_ERROR", message, { reason: "cut_short" }) });
    }
  }

  /** Whether the failure counts: a guess that misses does not. */
  noteFailure(child: Child, error: ScoutError, roots: Roots): boolean {
    const failure = { url: child.url, error };
    if (child.certainty === "guess") this.#guessFailures.push(failure);
    if (child.certainty !== "declared") {
      if (!leavesDoubt(error)) return false;
      // Where robots.txt names the sitemaps, they are the site's own account of what there is.
      if (child.certainty === "suspect" || child.isExtra || roots.list.some(({ from }) => from === "robots_txt")) {
        this.#call.warn(`${shortened(child.url)} may be a sitemap, but could not be read. ${error.message}`);
        return false;
      }
    } else {
      this.#firstDeclaredFailure ??= failure;
    }
    this.#bookmark.failed++;
    remember(this.#bookmark.missed, shortHash(child.url));
    // The failure of the only file becomes the call's error, and needs no warning besides.
    if (child.from !== "input") this.#noteMissing(failure);
    return true;
  }

  #noteMissing(failure: FailedFile): void {
    this.missing.push(failure);
    const error = withAddress(failure);
    this.#call.warn(error.message);
    this.#call.miss(failure.url, error);
  }

  /** The error of a site that cannot be reached, or that refuses or fails every request. */
  refusal({ robots, seedFailure }: Roots): ScoutError | undefined {
    const failures = [seedFailure, robots?.failure, ...this.#guessFailures.map(({ error }) => error)];
    return failures.every((failure) => failure && !isMiss(failure)) ? seedFailure : undefined;
  }

  /** Why no sitemap was read: an error, or else a warning. */
  explainNothing(roots: Roots): void {
    const failure = this.#firstDeclaredFailure;
    if (failure) throw withAddress(failure);
    const refusal = this.refusal(roots) ?? this.missing.find(({ error }) => error.code === "RATE_LIMITED")?.error;
    if (refusal) throw refusal;
    const refused = this.#guessFailures.filter(
      ({ error }) => error.details.status === 401 || error.details.status === 403,
    );
    const causes = [
      roots.forbidden > 0 ? ` robots.txt forbids looking in ${roots.forbidden} of the usual places.` : "",
      refused.length > 0 ? ` The site refused ${refused.length} of the requests.` : "",
    ];
    const remedy =
      "Give a sitemap's own URL if you know one, or use fetch with links: true to follow the site's links.";
    this.#call.warn(`No sitemap was found for ${roots.origins.join(" or ")}.${causes.join("")} ${remedy}`);
  }

  noteEarlierFlaws(): void {
    if (this.#flawsBefore === 0) return;
    this.#call.warn(
      `Earlier pages named ${counted(this.#flawsBefore, "failed or cut sitemap file")}; what was missing then still is.`,
    );
  }

  coverage(pending: number, isInterrupted: boolean): Coverage {
    const { read, failed, cut } = this.#bookmark;
    return {
      complete: failed + cut === 0 && !isInterrupted,
      sitemaps_read: read,
      sitemaps_failed: failed,
      sitemaps_pending: pending,
      ...(this.missing.length > 0 && { missing: this.missing.map(({ url }) => url) }),
    };
  }
}
