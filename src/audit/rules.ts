// The one table of rules. Findings come in this order, and the list of codes in docs/audit-codes.md is made from it.
import type { Severity } from "../schemas/audit.ts";
import { invalidExtension } from "./checks/extensions.ts";
import * as fields from "./checks/fields.ts";
import * as files from "./checks/files.ts";
import * as hreflang from "./checks/hreflang.ts";
import * as links from "./checks/links.ts";
import * as locations from "./checks/locations.ts";
import * as markup from "./checks/markup.ts";
import * as pages from "./checks/pages.ts";
import * as titles from "./checks/titles.ts";
import { wrongNamespace } from "./checks/vocabulary.ts";
import type { Checks } from "./subjects.ts";

export interface Rule {
  code: string;
  severity: Severity;
  message: string;
  /** One sentence. */
  fix: string;
  checks: Checks;
}

export const RULES: readonly Rule[] = [
  {
    code: "no_sitemap",
    severity: "error",
    message: "The site has no sitemap that could be found.",
    fix: "Publish /sitemap.xml and name it in a Sitemap line of robots.txt.",
    checks: files.noSitemap,
  },
  {
    code: "no_urls",
    severity: "error",
    message: "The sitemaps list no page.",
    fix: "Check the generator's base URL and filters, and build again.",
    checks: files.noUrls,
  },
  {
    code: "wrong_host",
    severity: "error",
    message: "URLs or a page's files are on a development address, or none is on the production origin.",
    fix: "Build with the production base URL.",
    checks: locations.wrongHost,
  },
  {
    code: "unreachable",
    severity: "error",
    message: "A sitemap is missing or does not load.",
    fix: "Publish the file at that address, or stop listing it.",
    checks: files.unreachable,
  },
  {
    code: "not_a_sitemap",
    severity: "error",
    message: "What is named as a sitemap is something else.",
    fix: "Serve the sitemap itself at that address, or stop listing it.",
    checks: files.notASitemap,
  },
  {
    code: "malformed_xml",
    severity: "error",
    message: "A file is not well-formed XML; each file's first fault is shown.",
    fix: "Mend the XML at that place, or write the file with an XML library.",
    checks: files.malformedXml,
  },
  {
    code: "wrong_namespace",
    severity: "error",
    message: "An element lacks the namespace or the name by which search engines know it.",
    fix: "Declare each namespace on the root and spell each name exactly as its specification does.",
    checks: wrongNamespace,
  },
  {
    code: "too_many_urls",
    severity: "error",
    message: "A file has over 50,000 entries, or over 1,000 news entries.",
    fix: "Split the file and list the parts in an index.",
    checks: files.tooManyUrls,
  },
  {
    code: "file_too_large",
    severity: "error",
    message: "A file is over 50 MiB when uncompressed.",
    fix: "Split the file and list the parts in an index.",
    checks: files.fileTooLarge,
  },
  {
    code: "missing_loc",
    severity: "error",
    message: "An entry does not have exactly one loc.",
    fix: "Give the entry one loc with its full URL, or remove it.",
    checks: locations.missingLoc,
  },
  {
    code: "invalid_url",
    severity: "error",
    message: "A location is not a valid absolute URL.",
    fix: "Write the full http(s) URL, percent-encoded and under 2,048 characters.",
    checks: locations.invalidUrl,
  },
  {
    code: "repeated_field",
    severity: "error",
    message: "An entry has a field twice.",
    fix: "Keep one of them.",
    checks: fields.repeatedField,
  },
  {
    code: "invalid_lastmod",
    severity: "error",
    message: "A lastmod is not a W3C Datetime.",
    fix: "Write it like 2026-03-01 or 2026-03-01T12:00:00+00:00, or leave it out.",
    checks: fields.invalidLastmod,
  },
  {
    code: "invalid_priority",
    severity: "error",
    message: "A priority is not a number from 0.0 to 1.0.",
    fix: "Write a decimal such as 0.8, or leave it out.",
    checks: fields.invalidPriority,
  },
  {
    code: "invalid_changefreq",
    severity: "error",
    message: "A changefreq is not one of the protocol's values.",
    fix: "Write always, hourly, daily, weekly, monthly, yearly or never, or leave it out.",
    checks: fields.invalidChangefreq,
  },
  {
    code: "blocked_by_robots",
    severity: "error",
    message: "robots.txt forbids Googlebot a listed URL, image or video, or a sitemap.",
    fix: "Allow it in robots.txt, or stop listing it.",
    checks: locations.blockedByRobots,
  },
  {
    code: "nested_index",
    severity: "error",
    message: "An index lists another index, or a file of pages lists a sitemap.",
    fix: "List every file of pages directly in an index that robots.txt names.",
    checks: files.nestedIndex,
  },
  {
    code: "index_cycle",
    severity: "error",
    message: "An index leads back to itself.",
    fix: "Remove the entry that closes the circle.",
    checks: files.indexCycle,
  },
  {
    code: "invalid_hreflang",
    severity: "error",
    message: "An alternate has a bad language code or link.",
    fix: "Use x-default or a code like en, en-GB or zh-Hant, with rel=alternate and a full URL.",
    checks: hreflang.invalidHreflang,
  },
  {
    code: "invalid_extension",
    severity: "error",
    message: "An image, video or news element breaks Google's rules.",
    fix: "Add or correct the field that the example names.",
    checks: invalidExtension,
  },
  {
    code: "page_broken",
    severity: "error",
    message: "A listed page does not load.",
    fix: "Restore the page, or stop listing it.",
    checks: pages.pageBroken,
  },
  {
    code: "page_soft_404",
    severity: "error",
    message: "A listed page answers 200, but is an error page.",
    fix: "Restore the page, or answer 404 and stop listing it.",
    checks: pages.pageSoft404,
  },
  {
    code: "page_noindex",
    severity: "error",
    message: "A listed page asks not to be indexed.",
    fix: "Remove the noindex, or stop listing the page.",
    checks: pages.pageNoindex,
  },
  {
    code: "link_invalid",
    severity: "error",
    message: "An address cannot be parsed, has a misspelt scheme, or names a local file.",
    fix: "Write it as a path or a full http(s) URL.",
    checks: markup.linkInvalid,
  },
  {
    code: "mixed_content",
    severity: "error",
    message: "An https page loads a script, a style sheet or a frame over http, which browsers block.",
    fix: "Load it over https.",
    checks: markup.mixedContent,
  },
  {
    code: "canonical_broken",
    severity: "error",
    message: "A page's canonical address does not load.",
    fix: "Name the page's own address, or restore the one that it names.",
    checks: links.canonicalBroken,
  },
  {
    code: "link_broken",
    severity: "error",
    message: "A link, an image, a script or an alternate does not load.",
    fix: "Correct or remove the link, or restore its target.",
    checks: links.linkBroken,
  },
  {
    code: "not_in_robots",
    severity: "warning",
    message: "robots.txt does not declare a sitemap that the site has.",
    fix: "Add a Sitemap line with its full URL to robots.txt.",
    checks: files.notInRobots,
  },
  {
    code: "empty_sitemap",
    severity: "warning",
    message: "A sitemap lists nothing.",
    fix: "Fill it, or stop publishing it.",
    checks: files.emptySitemap,
  },
  {
    code: "duplicate_url",
    severity: "warning",
    message: "A URL is listed more than once.",
    fix: "Keep one entry for each URL.",
    checks: locations.duplicateUrl,
  },
  {
    code: "other_host",
    severity: "warning",
    message: "A URL has another scheme, host or port than its sitemap.",
    fix: "List the site's own URLs, or declare the sitemap in the other host's robots.txt.",
    checks: locations.otherHost,
  },
  {
    code: "future_lastmod",
    severity: "warning",
    message: "A lastmod lies in the future.",
    fix: "Give the time at which the page last changed.",
    checks: fields.futureLastmod,
  },
  {
    code: "implausible_lastmod",
    severity: "warning",
    message: "A lastmod lies before 1990.",
    fix: "Leave it out where the date is unknown.",
    checks: fields.implausibleLastmod,
  },
  {
    code: "uniform_lastmod",
    severity: "warning",
    message: "Nearly all URLs have the same lastmod, so it tells crawlers nothing.",
    fix: "Give each page's own time of change instead of the build's, or leave it out.",
    checks: fields.uniformLastmod,
  },
  {
    code: "hreflang_not_returned",
    severity: "warning",
    message: "A page names an alternate that does not name it back.",
    fix: "Give every language version the same full set of alternates.",
    checks: hreflang.hreflangNotReturned,
  },
  {
    code: "hreflang_no_self",
    severity: "warning",
    message: "A page's alternates leave out the page itself.",
    fix: "Add an alternate with its own language and URL.",
    checks: hreflang.hreflangNoSelf,
  },
  {
    code: "page_redirects",
    severity: "warning",
    message: "A listed page redirects.",
    fix: "List the address that it redirects to.",
    checks: pages.pageRedirects,
  },
  {
    code: "page_not_canonical",
    severity: "warning",
    message: "A listed page names another address as canonical.",
    fix: "List the canonical address, or correct the page's canonical link.",
    checks: pages.pageNotCanonical,
  },
  {
    code: "anchor_broken",
    severity: "warning",
    message: "A link's fragment is not in the page that it leads to.",
    fix: "Correct the fragment, or give the element that id.",
    checks: links.anchorBroken,
  },
  {
    code: "page_not_listed",
    severity: "warning",
    message: "An indexable page is linked, but in no sitemap.",
    fix: "List it, or mark it noindex.",
    checks: links.pageNotListed,
  },
  {
    code: "orphan_page",
    severity: "warning",
    message: "No other page links to a listed page.",
    fix: "Link to it, or stop listing it.",
    checks: links.orphanPage,
  },
  {
    code: "link_to_development",
    severity: "warning",
    message: "A link leads to a development address that its text does not show.",
    fix: "Link to the published page, or show the address if readers are meant to run it.",
    checks: markup.linkToDevelopment,
  },
  {
    code: "redirect_chain",
    severity: "warning",
    message: "A link passes through three redirects or more.",
    fix: "Link to the address at which they end.",
    checks: links.redirectChain,
  },
  {
    code: "title_missing",
    severity: "warning",
    message: "A listed page has no title.",
    fix: "Give it a title element that says what it is about.",
    checks: titles.titleMissing,
  },
  {
    code: "title_duplicate",
    severity: "warning",
    message: "A listed page has the same title as another.",
    fix: "Give each its own title, or name one as the other's canonical address.",
    checks: titles.titleDuplicate,
  },
  {
    code: "json_ld_invalid",
    severity: "warning",
    message: "A block of structured data is no JSON.",
    fix: "Write the block with a JSON library.",
    checks: markup.jsonLdInvalid,
  },
];
