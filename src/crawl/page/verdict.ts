// Finds what is wrong with a page that came with a status of success.

import type { Reason } from "../../base/errors.ts";
import { ScoutError } from "../../base/errors.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import { notFoundNotice } from "../../content/facts/not-found.ts";
import type { DocumentKind } from "../../content/media-type.ts";
import { blockedError } from "../../urls/logins.ts";
import type { PageBody } from "./fetcher.ts";
import type { PageAnswer } from "./record.ts";

/** A page at such an address is the site's notice itself, or tells of one. */
const NAMED_AFTER_OUTAGE = /maintenance|unavailable|offline|(?<![\da-z])50[\dx](?![\da-z])/i;

function flaw(reason: Reason, message: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", message, { reason });
}

export function errorPage(sign: string): ScoutError {
  const message = `It is an error page, though its status says otherwise: ${sign}. Check the address.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "error_page", sign });
}

export function flawOfBody({ bytes, isCut }: PageBody, kind: DocumentKind): ScoutError | undefined {
  if (isCut) return flaw("cut_short", "The page arrived cut short, so its end is missing. Try again later.");
  return kind === "html" && bytes.length === 0 ? flaw("empty", "The page is empty. Try again later.") : undefined;
}

/** The error of a page that stands in for the one that was `asked` for, and was met at `url`. */
export function standInError(
  { facts, isHtml, status }: PageAnswer,
  asked: string,
  url: string,
): ScoutError | undefined {
  const { blocker, outageNotice } = facts.signals;
  if (blocker) return blockedError(blocker, asked, url, status);
  if (!isHtml) return undefined;
  const notFound = notFoundNotice(facts.signals, url);
  if (notFound) return errorPage(`it only says ${JSON.stringify(shortened(notFound, 80))}`);
  if (!outageNotice || NAMED_AFTER_OUTAGE.test(asked.slice(pathStartOf(asked)))) return undefined;
  const notice = JSON.stringify(shortened(outageNotice, 80));
  return flaw("maintenance", `The site shows a notice in place of the page: ${notice}. Try again later.`);
}
