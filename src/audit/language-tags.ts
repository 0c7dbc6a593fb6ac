// The codes that hreflang and the news and video extensions may use.

import languages from "iso-639-1";
import { iso31661 } from "iso-3166/1.js";
import { iso15924 } from "iso-15924";
import { detached } from "../base/url-text.ts";

/** The ISO codes of languages, scripts and countries, in lower case. */
export const LANGUAGES: ReadonlySet<string> = new Set(languages.getAllCodes());
const SCRIPTS: ReadonlySet<string> = new Set(iso15924.map(({ code }) => code.toLowerCase()));
export const COUNTRIES: ReadonlySet<string> = new Set(iso31661.map(({ alpha2 }) => alpha2.toLowerCase()));

const LANGUAGE_TAG = /^([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?$/;

/** A site repeats its few tags in every entry. */
const VALID_TAGS = new Set<string>();
const VALID_TAGS_KEPT = 1024;

/** `tag` is in lower case. */
export function problemWithTag(tag: string): string | undefined {
  if (tag === "x-default" || VALID_TAGS.has(tag)) return undefined;
  const [, language, script, region] = LANGUAGE_TAG.exec(tag) ?? [];
  if (!language) return "is not of the form en, en-GB or zh-Hant-TW";
  if (!LANGUAGES.has(language)) return "does not begin with an ISO 639-1 language";
  if (script && !SCRIPTS.has(script)) return "names no ISO 15924 script";
  if (region && !COUNTRIES.has(region)) return "names no assigned ISO 3166-1 region";
  if (VALID_TAGS.size < VALID_TAGS_KEPT) VALID_TAGS.add(detached(tag));
  return undefined;
}
