// What to say of a site on which no sitemap was read.
import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { isMiss } from "./files.ts";
import { isThrottled, type Ledger, withAddress } from "./ledger.ts";
import type { Roots } from "./roots.ts";

/** The error of a site that cannot be reached, or that refuses or fails every request. */
export function refusalOf({ failedGuesses, bookmark }: Ledger, { robots, seedFailure }: Roots): ScoutError | undefined {
  if (bookmark.read === 0 && seedFailure?.code === "RATE_LIMITED") return seedFailure;
  // A wall that answers every path with its own page passes for a site without robots.txt.
  const ofRobots = seedFailure?.details.reason === "blocked" ? [] : [robots?.failure];
  const failures = [seedFailure, ...ofRobots, ...failedGuesses.map(({ error }) => error)];
  return failures.every((failure) => failure && !isMiss(failure)) ? seedFailure : undefined;
}

/** What may have hidden a sitemap. */
function obstaclesOf({ failedGuesses }: Ledger, roots: Roots): string {
  const walled = failedGuesses.filter(({ error }) => error.details.reason === "blocked");
  const refused = failedGuesses.filter(({ error }) => error.details.status === 401 || error.details.status === 403);
  const causes = [
    roots.forbidden > 0 ? ` robots.txt forbids looking in ${roots.forbidden} of the usual places.` : "",
    refused.length > 0 ? ` The site refused ${refused.length} of the requests.` : "",
    walled.length > 0 ? ` It may be behind a wall: ${withAddress(walled[0]).message}` : "",
  ];
  return causes.join("");
}

/** Throws if nothing could be read, and warns if there is nothing, or only feeds. */
export function explainAbsence(ledger: Ledger, roots: Roots, call: Call): void {
  const { bookmark, firstDeclaredFailure, missing } = ledger;
  const site = roots.origins.join(" or ");
  if (bookmark.read > 0) {
    if (bookmark.hasSitemap || roots.list[0].from === "input") return;
    call.warn(
      `No sitemap was found for ${site}, only feeds or an llms.txt. These list only recent or chosen pages.${obstaclesOf(ledger, roots)}`,
    );
    return;
  }
  if (firstDeclaredFailure) throw withAddress(firstDeclaredFailure);
  const refusal = refusalOf(ledger, roots) ?? missing.find(isThrottled)?.error;
  if (refusal) throw refusal;
  const remedy = "Give a sitemap's own URL if you know one.";
  call.warn(`No sitemap was found for ${site}.${obstaclesOf(ledger, roots)} ${remedy}`);
}
