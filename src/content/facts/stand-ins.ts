// Pages that stand in for the one that was asked for: a shell for scripts to fill, a bot check or a login form.

import type { Tag } from "../markup/tag.ts";
import type { Blocker } from "./types.ts";

/** A page with more text than this is none of them, whatever it says. */
export const MAX_STAND_IN_LENGTH = 2000;
const MAX_SHELL_PROSE = 300;
const BARE_PROSE = 80;

const MOUNT_ID = /^(?:root|app|__next|__nuxt|___gatsby|swagger-ui)$/;
const ASKS_FOR_SCRIPTS =
  /(?:enable|requires?|needs?|turn on|without) javascript|javascript (?:is (?:required|disabled)|enabled|must be)/i;
const LOADING = /^(?:loading|please wait)\b/i;
const CHECK_TITLE =
  /^(?:just a moment|one moment, please|attention required|(?:human|bot|security|browser) (?:verification|check)|(?:client|security) challenge|pardon our interruption|ddos-guard|robot (?:check|or human)|are you (?:a )?(?:human|robot)|access to this page has been denied|vercel security checkpoint|captcha)\W*(?:cloudflare)?$/i;
const CHECK_TEXT =
  /(?:verify(?:ing)?|confirm|prove|sure) (?:that )?you(?: are|['’]re) (?:not a (?:ro)?bot|(?:a )?human)|checking (?:your browser|if the site connection)|enable (?:javascript and cookies to continue|js and disable any ad blocker)|unusual traffic from your|incapsula incident/i;
/** Ordinary pages load these vendors' sensors too, so only the parts of the check itself count. */
const CHECK_ID =
  /^(?:challenge-(?:container|form|running|error-text)|anubis_challenge|px-captcha|sec-if-cpt-container)$/;
const CHECK_SOURCE = /captcha-delivery\.com|\/challenge-platform\/h\/\w+\/orchestrate|awswaf\.com\/.*captcha/;
const LOGIN = /\b(?:(?:log|sign)[ _-]?(?:in|on)|sso|authenticat|password|anmeld|connexion|iniciar sesi)/i;

/** What a short page has. */
export interface Evidence {
  url: string;
  /** Its title and its first heading. */
  captions: string[];
  /** Its text outside links, and its text in `noscript`. */
  prose: string;
  fallback: string;
  textLength: number;
  /** Its scripts, frames, inputs and elements with an id. */
  tags: Tag[];
  hasEmptyMount: boolean;
}

/** An element that scripts fill with the content. */
export function isMount(tag: Tag): boolean {
  return (
    tag.name === "main" || tag.name === "app-root" || (tag.name === "div" && MOUNT_ID.test(tag.attribute("id") ?? ""))
  );
}

export function needsScripts({ prose, fallback, textLength, tags, hasEmptyMount }: Evidence): boolean {
  if (prose.length > MAX_SHELL_PROSE) return false;
  if (textLength <= MAX_SHELL_PROSE && ASKS_FOR_SCRIPTS.test(`${prose} ${fallback}`)) return true;
  const hasScripts = tags.some((tag) => tag.name === "script" && !tag.attribute("type")?.includes("json"));
  return hasScripts && (hasEmptyMount || textLength === 0 || (textLength < BARE_PROSE && LOADING.test(prose)));
}

export function blockerOf({ url, captions, prose, fallback, textLength, tags }: Evidence): Blocker | undefined {
  if (textLength > MAX_STAND_IN_LENGTH) return undefined;
  const isCheckPart = (tag: Tag): boolean =>
    CHECK_ID.test(tag.attribute("id") ?? "") || CHECK_SOURCE.test(tag.attribute("src")?.slice(0, 300) ?? "");
  const isBare = textLength < MAX_SHELL_PROSE;
  const inputs = tags
    .filter((tag) => tag.name === "input")
    .map((tag) => tag.attribute("type")?.toLowerCase() ?? "text");
  const hasPassword = inputs.includes("password");
  if (
    hasPassword &&
    ((textLength > 0 && textLength < BARE_PROSE) ||
      [...captions, new URL(url).pathname].some((text) => LOGIN.test(text)))
  ) {
    return "login";
  }
  // A contact form may ask for the same proof as a bot check.
  const asksForProof = CHECK_TEXT.test(`${prose} ${fallback}`) && !inputs.includes("email");
  const signs = [
    captions.some((text) => CHECK_TITLE.test(text) || CHECK_TEXT.test(text)),
    asksForProof,
    tags.some(isCheckPart),
  ].filter(Boolean).length;
  return signs >= (isBare ? 1 : 2) ? "bot_check" : undefined;
}
