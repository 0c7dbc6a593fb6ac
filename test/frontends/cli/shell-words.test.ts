import { expect, test } from "bun:test";
import { advice, option, tool, turnOff, worded } from "../../../src/base/message.ts";
import { csvCell } from "../../../src/base/safe-text.ts";
import { shellWording } from "../../../src/frontends/cli/argument-flags.ts";
import { buildCrawlFrontier } from "../../../src/tools/frontier/tool.ts";
import { runBinary } from "../../support/binary.ts";
import { serveSite, urlset } from "../../support/site.ts";

const reword = (message: string) => worded(message, shellWording(buildCrawlFrontier));

test.each([
  [
    `It stops at ${option("max_pages")}, 5. Raise ${option("max_pages")} (at most 9).`,
    "It stops at --max-pages, 5. Raise --max-pages (at most 9).",
  ],
  [`Try later, or ${turnOff("rules.respect_robots")}.`, "Try later, or give --no-respect-robots."],
  [`To read them, ${turnOff("rules.trust_index_dates")}.`, "To read them, leave out --trust-index-dates."],
  [
    `Give "/a" as ${option("include")}; ${option("rules.same_site")} drops more.`,
    'Give "/a" as --include; --same-site drops more.',
  ],
  [`Set ${option("crawl")} to "always".`, 'Set --crawl to "always".'],
  [`${option("limit")}: is small. ${option("rules.include.0")}: is empty.`, "--limit: is small. --include: is empty."],
  [advice(`${tool("track_changes")} can tell.`), "sitemap-scout changes can tell."],
])("a shell's words, case %#", (message, expected) => {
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
