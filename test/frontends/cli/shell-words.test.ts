import { expect, test } from "bun:test";
import { csvCell } from "../../../src/base/safe-text.ts";
import { shellWordsOf } from "../../../src/frontends/cli/shell-words.ts";
import { buildCrawlFrontier } from "../../../src/tools/frontier/tool.ts";
import { runBinary } from "../../support/binary.ts";
import { serveSite, urlset } from "../../support/site.ts";

const reword = shellWordsOf(buildCrawlFrontier);

test.each([
  [
    "It stops at max_pages, 5. Raise max_pages (at most 9).",
    "It stops at --max-pages, 5. Raise --max-pages (at most 9).",
  ],
  ["Try later, or turn the rule respect_robots off.", "Try later, or give --no-respect-robots."],
  ["Turn trust_index_dates off to read them.", "Leave out --trust-index-dates to read them."],
  ['Give "/a" as include; the rule same_site drops more.', 'Give "/a" as --include; --same-site drops more.'],
  ['Set crawl to "always".', 'Set --crawl to "always".'],
  ["limit: is small. rules.include.0: is empty.", "--limit: is small. --include: is empty."],
  ["track_changes can tell.", "sitemap-scout changes can tell."],
])("%s", (message, expected) => {
  expect(reword(message)).toBe(expected);
});

test.each([
  "https://site.example/max_pages?track_changes is past the limit: try later.",
  'The include pattern "a max_pages b" matched no URL.',
])("stays: %s", (message) => {
  expect(reword(message)).toBe(message);
});

test("a command's warnings name flags", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
  const { stderr } = await runBinary(["frontier", site.origin, "--modified-since", "7d"]);
  expect(stderr).toContain("which --modified-since cannot judge");
});

test("a URL in a table stays the same URL when it is made harmless", () => {
  expect(csvCell("https://site.example/a\u202eb")).toBe("https://site.example/a%E2%80%AEb");
});
