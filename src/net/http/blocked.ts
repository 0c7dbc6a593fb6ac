// Tells a site's blocker from its pages: a bot check, or a login that stands where a page was asked for.

import { firstBytes } from "../../base/bytes/chunks.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, tooLarge } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { Blocker } from "../../content/facts/index.ts";
import type { SiteResponse } from "../client.ts";
import { botCheck } from "../failures.ts";
import type { PageOutcome } from "./page-outcome.ts";

/** A bot check shows itself well within this. */
const CHECKED_BYTES = 256 * 1024;
const LOGIN_PATH = /\b(?:log[-_]?[io]n|sign[-_]?in|sso|oauth2?|authorize)\b/i;

export function mayHideBotCheck(status: number): boolean {
  return status === 403 || status === 503;
}

/** The bot check in the body of a failure, if there is one. */
export async function botCheckIn(
  { status, headers, body }: SiteResponse,
  url: string,
): Promise<ScoutError | undefined> {
  const contentType = headers.get("content-type") ?? undefined;
  if (contentType && !/html/i.test(contentType)) return undefined;
  const refusal = (): Error => tooLarge("page", MAX_PAGE_BYTES, "");
  const content = new Unpacked(body, headers.get("content-encoding") ?? undefined, MAX_PAGE_BYTES, refusal);
  // The status stands, whatever becomes of the body.
  const bytes = await firstBytes(content, CHECKED_BYTES).catch(() => undefined);
  if (!bytes?.length) return undefined;
  const { readFacts } = await import("../../content/facts/index.ts");
  const { blocker } = readFacts({ bytes, contentType }, url).signals;
  return blocker === "bot_check" ? botCheck(new URL(url).host, status) : undefined;
}

/** The error that a page with this `blocker` amounts to. A login that was asked for by its own address is a page. */
export function blockedError(
  outcome: Pick<PageOutcome, "url" | "status" | "chain">,
  blocker: Blocker | undefined,
): ScoutError | undefined {
  const { url, status = 200, chain } = outcome;
  if (blocker === "bot_check") return botCheck(new URL(url).host, status);
  return blocker === "login" && !isSamePage(chain.start, url) ? loginAt(url) : undefined;
}

/** Sites often forbid their login in robots.txt. Then only its address can tell that a redirect leads there. */
export function forbiddenLogin(error: ScoutError, start: string, url: string): ScoutError | undefined {
  const isLogin = error.details.reason === "robots_disallowed" && LOGIN_PATH.test(new URL(url).pathname);
  return isLogin && !isSamePage(start, url) ? loginAt(url) : undefined;
}

function loginAt(url: string): ScoutError {
  // Its query is left out, since it often holds a token.
  const message = `The address redirects to a login at ${shortened(url.split("?")[0])}. The operator can send a token or a session's cookie with --header.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "blocked", blocked_by: "login" });
}

/** As after a redirect to https, or to a final slash. */
function isSamePage(asked: string, reached: string): boolean {
  const [from, to] = [asked, reached].map((url) => url.replace(/^https?:\/\/(?:www\.)?|\/?(?:\?.*)?$/g, ""));
  return from === to;
}
