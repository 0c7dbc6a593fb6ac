// Checks of hreflang links. https://developers.google.com/search/docs/specialty/international/localized-versions

import languages from "iso-639-1";
import { iso31661 } from "iso-3166/1.js";
import { iso15924 } from "iso-15924";
import { detached } from "../../base/url-text.ts";
import type { DetailElement } from "../../sitemaps/parse/details.ts";
import { pageKeyOf } from "../../urls/names.ts";
import type { Entry } from "../entry-reader.ts";
import { isIndexable } from "../pages/editions.ts";
import type { Checks } from "../subjects.ts";
import { comparable } from "../values.ts";
import { faultsOf, nameOfPlace, quoted } from "./faults.ts";

/** The ISO codes of languages, scripts and countries, in lower case. */
export const LANGUAGES: ReadonlySet<string> = new Set(languages.getAllCodes());
export const SCRIPTS: ReadonlySet<string> = new Set(iso15924.map(({ code }) => code.toLowerCase()));
export const COUNTRIES: ReadonlySet<string> = new Set(iso31661.map(({ alpha2 }) => alpha2.toLowerCase()));

const LANGUAGE_TAG = /^([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?$/;

/** A site repeats its few tags in every entry. */
const VALID_TAGS = new Set<string>();
const VALID_TAGS_KEPT = 1024;

function problemWithTag(tag: string): string | undefined {
  if (tag === "x-default" || VALID_TAGS.has(tag)) return undefined;
  const [, language, script, region] = LANGUAGE_TAG.exec(tag) ?? [];
  if (!language) return "is not of the form en, en-GB or zh-Hant-TW";
  if (!LANGUAGES.has(language)) return "does not begin with an ISO 639-1 language";
  if (script && !SCRIPTS.has(script)) return "names no ISO 15924 script";
  if (region && !COUNTRIES.has(region)) return "names no assigned ISO 3166-1 region";
  if (VALID_TAGS.size < VALID_TAGS_KEPT) VALID_TAGS.add(detached(tag));
  return undefined;
}

function problemWithLink({ attributes }: DetailElement, url: string | undefined): string | undefined {
  const [tag, href] = [attributes.get("hreflang") ?? "", attributes.get("href")];
  const problem = problemWithTag(tag.toLowerCase());
  if (problem) return `${quoted(tag)} ${problem}`;
  const rel = attributes.get("rel") ?? "";
  if (rel !== "alternate" && !/(?:^|\s)alternate(?:\s|$)/i.test(rel)) return 'The link lacks rel="alternate"';
  if (!href) return `The link for ${quoted(tag)} has no href`;
  return url ? undefined : `${quoted(href)} is not an absolute URL`;
}

export const invalidHreflang: Checks = {
  entry({ layout: { links }, alternates }) {
    if (links.length === 0) return undefined;
    const firstUrls = new Map<string, string | undefined>();
    return faultsOf(links, (link, i) => {
      const tag = link.attributes.get("hreflang") ?? "";
      const isAmbiguous = firstUrls.getOrInsert(tag.toLowerCase(), alternates[i]) !== alternates[i];
      return problemWithLink(link, alternates[i]) ?? (isAmbiguous && `${quoted(tag)} is given to two different pages`);
    });
  },
};

function namesItself({ url, alternates }: Entry): boolean {
  // A link without a proper URL may be meant as the page's own, and is invalid_hreflang.
  return alternates.some((alternate) => !alternate || comparable(alternate) === comparable(url));
}

export const hreflangNoSelf: Checks = {
  entry: (entry) =>
    entry.alternates.length === 0 || namesItself(entry)
      ? undefined
      : { detail: "None of its alternates is the page itself" },
  page({ page, graph }) {
    const alternates = page.traits?.alternates ?? [];
    if (alternates.length === 0 || !isIndexable(page, graph)) return undefined;
    const key = pageKeyOf(page.address);
    if (alternates.some((alternate) => pageKeyOf(graph.naming.addressOf(alternate)) === key)) return undefined;
    return { detail: "None of the alternates in its HTML is the page itself" };
  },
};

export const hreflangNotReturned: Checks = {
  *site({ inventory: { links, register }, isWhole }) {
    for (const { from, to } of links.oneWay()) {
      // A page that no sitemap lists may link back in its HTML, and a missing file may hold a page's alternates.
      if (!(isWhole ? register.isListed(to) : register.hasAlternates(to))) continue;
      const alternate = register.placeOf(to);
      const name = alternate.url ? `${alternate.url} (${nameOfPlace(alternate)})` : `at ${nameOfPlace(alternate)}`;
      yield { ...register.placeOf(from), detail: `Its alternate ${name} does not link back` };
    }
  },
};
