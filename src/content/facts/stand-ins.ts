// Pages that stand in for the one that was asked for: a shell for scripts to fill, a bot check, a login form or a notice.

import type { Tag } from "../markup/tag.ts";
import { bareWords, TITLE_SEPARATOR } from "./title.ts";
import type { Blocker } from "./types.ts";

/** A page with more text than this is none of them, whatever it says. */
export const MAX_STAND_IN_LENGTH = 2000;
const MAX_SHELL_PROSE = 300;
const BARE_PROSE = 80;

const MOUNT_ID = /^(?:root|app|__next|__nuxt|___gatsby|swagger-ui|storybook-root)$/;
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

/** Characters outside links. A page with more may be about maintenance, and not stand in for another. */
const MAX_NOTICE_PROSE = 600;
const BARE_NOTICE_PROSE = 200;
/** As all of a title or heading, these need no further sign. */
const NOTICE_CAPTION = new RegExp(
  `^(?:sorry )?(?:${[
    "(?:(?:the |this |our )?(?:web ?)?site (?:is )?|we (?:re|are) )?(?:currently |temporarily |briefly )?(?:down for|closed for|offline for|unavailable for|under|undergoing) (?:scheduled |planned |routine )?maintenance",
    "(?:we (?:ll|will) )?be (?:right )?back(?: soon| shortly)?",
    "(?:50[0-4] )?(?:(?:service|site) (?:temporarily |currently )?unavailable|bad gateway|gateway time ?out|internal server error)",
    "error establishing a database connection",
  ].join("|")})$`,
);
/** These also name pages of manuals. */
const NOTICE_TOPIC =
  /maintenance|offline|unavailable|wartung|mantenimiento|manutenzione|manutenção|onderhoud|メンテナンス|维护/i;
const NOTICE_SENTENCE =
  /\b(?:we(?:['’]ll| will| should) be back|(?:is|are|['’]re) (?:currently|temporarily) (?:down|offline|unavailable|undergoing|under maintenance|performing)|briefly unavailable for|(?:check|come) back (?:soon|later|shortly|in a)|in kürze wieder|bald wieder|de retour (?:très )?bientôt|volve(?:re)?mos pronto|torneremo presto|voltaremos em breve)|メンテナンス中|维护中/i;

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

export function isProgram(tag: Tag): boolean {
  return tag.name === "script" && !/json|template|speculationrules/.test(tag.attribute("type") ?? "");
}

/** A frame with nothing in it, or a plea for scripts. */
export function isShell({ prose, fallback, textLength, hasEmptyMount }: Evidence, hasScripts: boolean): boolean {
  if (prose.length > MAX_SHELL_PROSE) return false;
  // Many whole pages have such a notice in `noscript`.
  const pleads = ASKS_FOR_SCRIPTS.test(prose.length < BARE_PROSE ? `${prose} ${fallback}` : prose);
  if (textLength <= MAX_SHELL_PROSE && pleads) return true;
  return hasScripts && (hasEmptyMount || textLength === 0 || (textLength < BARE_PROSE && LOADING.test(prose)));
}

/** It carries the text of all its error states, which a style sheet hides, and so does not look empty. */
export function isStorybookFrame({ tags, hasEmptyMount }: Evidence): boolean {
  return hasEmptyMount && tags.some((tag) => tag.attribute("id") === "storybook-root");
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

/** The words by which a short page says that the site is out of service. */
export function outageNoticeOf({ captions, prose }: Evidence): string | undefined {
  if (prose.length > MAX_NOTICE_PROSE) return undefined;
  const names = captions.flatMap((caption) => caption.split(TITLE_SEPARATOR));
  const caption = names.find((name) => NOTICE_CAPTION.test(bareWords(name)));
  if (caption) return caption;
  const isOnTopic = NOTICE_TOPIC.test(prose.length < BARE_NOTICE_PROSE ? `${names} ${prose}` : `${names}`);
  return isOnTopic ? NOTICE_SENTENCE.exec(prose)?.[0] : undefined;
}
