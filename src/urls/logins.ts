// Detects a login page that was served instead of the requested page.

import { ScoutError } from "../base/errors.ts";
import { setting } from "../base/message.ts";
import { pathEndOf, pathStartOf, shortened } from "../base/urls.ts";
import type { Blocker } from "../content/facts/types.ts";
import { botCheck } from "../net/failures.ts";
import { pathKeyOf } from "./names.ts";

const LOGIN_WORD = "(?:log[-_]?[io]n|sign[-_]?in|sso|oauth2?|authorize|anmeld(?:en|ung)|connexion|my[-_]?account)";
const HAS_LOGIN_WORD = new RegExp(`(?<![a-z])${LOGIN_WORD}(?![a-z])`, "i");
const ENDS_IN_LOGIN = /(?<![a-z])(?:log|sign)[-_]?in(?:\.\w+)?\/?$/i;

function pathOf(url: string): string {
  return url.slice(pathStartOf(url), pathEndOf(url));
}

/** This is not proof, since a manual's page about logins may have such an address too. */
function mayBeLogin(url: string): boolean {
  return HAS_LOGIN_WORD.test(pathOf(url));
}

/** Guesses from the addresses alone whether a redirect leads to a login, for a target that is not requested. */
export function leadsToLogin(from: string, to: string): boolean {
  const isLogin = ENDS_IN_LOGIN.test(pathOf(to)) || (mayBeLogin(to) && to.includes("?"));
  return isLogin && pathKeyOf(from) !== pathKeyOf(to);
}

/** The error for a login page at `reached`, or `undefined` if the caller asked for the login page itself. */
export function loginError(asked: string, reached: string): ScoutError | undefined {
  const isInPlace = pathKeyOf(asked) === pathKeyOf(reached);
  if (isInPlace && mayBeLogin(asked)) return undefined;
  // Its query is left out, since it often holds a token.
  const cause = isInPlace ? "answers with a login" : `redirects to a login at ${shortened(reached.split("?")[0])}`;
  const message = `The address ${cause}. The operator can send a token or a session's cookie with ${setting("header")}.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "blocked", blocked_by: "login" });
}

/** The error for a bot check or a login page at the end of a chain of redirects. */
export function blockedError(
  blocker: Blocker | undefined,
  asked: string,
  url: string,
  status = 200,
): ScoutError | undefined {
  if (blocker === "bot_check") return botCheck(new URL(url).host, status);
  return blocker === "login" ? loginError(asked, url) : undefined;
}
