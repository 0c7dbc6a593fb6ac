// What the audit makes of each outcome.

import type { ScoutError } from "../../base/errors.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { isBotCheck } from "../../crawl/page/record.ts";
import { causeOf } from "../checks/faults.ts";
import type { AddressAnswer } from "./graph.ts";
import { traitsOf } from "./traits.ts";

/** Failures that come of our own limits or of the site's defences. */
const NO_VERDICT = new Map<unknown, string>([
  ["robots_disallowed", "robots.txt does not allow the request: the site's owner may give --ignore-robots-txt"],
  ["robots_unavailable", "robots.txt could not be read: the site's owner may give --ignore-robots-txt"],
  ["private_address", "The host is private: give --allow-host to request it"],
  ["too_large", "The page is over the size limit"],
  ["proxy", "The proxy failed"],
  ["blocked", "A bot check or a login stands before it"],
  ["cut_short", "It arrived cut short"],
]);
/** The causes for which not even robots.txt can be had from a host that is gone. */
const HOST_IS_GONE = /^(?:dns|tls|connection_refused|no_answer|not_http)$/;

/** Why a failure says nothing against the page, if it does not. `isNewHost`: the host may not even exist. */
export function excuseFor({ code, details }: ScoutError, isNewHost: boolean): string | undefined {
  if (isNewHost && HOST_IS_GONE.test(String(details.cause))) return undefined;
  if (code === "INTERNAL_ERROR") return "A fault of this program stood in the way";
  return code === "RATE_LIMITED" ? "The site asks for fewer requests" : NO_VERDICT.get(details.reason);
}

export function answerOf(page: PageRecord, isNewHost = false): AddressAnswer {
  const { error } = page;
  // An error page or a login that comes with 200 loads, and has findings of its own.
  if (!error || (page.isHtml && page.outcome !== "failed" && !isBotCheck(page)))
    return { kind: "loaded", traits: traitsOf(page) };
  const cause = excuseFor(error, isNewHost);
  return cause ? { kind: "unjudged", cause, reason: error.details.reason } : { kind: "broken", cause: causeOf(error) };
}
