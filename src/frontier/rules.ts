import type { FilterRules } from "../answers/rules.ts";
import { endOf, startOf } from "../dates/dates.ts";
import type { Child } from "../sources/sitemaps/listing.ts";
import type { Interest } from "../sources/sitemaps/opener.ts";
import { compilePatterns } from "../urls/patterns.ts";

/** How much of each sitemap file the rules leave worth reading. A file that they do not choose may still be an index. */
export function interestUnder(rules: FilterRules): (child: Child) => Interest {
  const isChosen = rules.sitemaps?.length ? compilePatterns(rules.sitemaps) : undefined;
  const since = rules.trust_index_dates && rules.modified_since ? startOf(rules.modified_since) : Number.NaN;
  return ({ url, lastmod, certainty }) => {
    if (lastmod && certainty === "declared" && endOf(lastmod) < since) return "skip";
    return !isChosen || isChosen(url) ? "read" : "glance";
  };
}
