import { afterEach, expect, setSystemTime, test } from "bun:test";
import { momentOf } from "../../src/base/dates/moments.ts";
import { parseArguments } from "../../src/tools/arguments.ts";
import { buildCrawlFrontier } from "../../src/tools/frontier/tool.ts";
import { openScout, urlsOf } from "../support/scout.ts";
import { serveSite } from "../support/site.ts";

const parsed = (args: object) => parseArguments(buildCrawlFrontier.input, { seed_url: "a.test", ...args });

afterEach(() => setSystemTime());

test.each([
  [
    { limit: " 25 ", refresh: "True" },
    { limit: 25, refresh: true },
  ],
  [
    { rules: '{"include":"/a","max_urls":"3","same_site":"false"}' },
    { rules: { include: ["/a"], max_urls: 3, same_site: false } },
  ],
  [
    { rules: { include: '["/a", "/b"]', exclude: "[draft]" } },
    { rules: { include: ["/a", "/b"], exclude: ["[draft]"] } },
  ],
  [{ cursor: "", limit: "", refresh: null, rules: { include: "", order: " " } }, { rules: {} }],
  [{ rules: { include: [2024] } }, { rules: { include: ["2024"] } }],
  [{ seed_url: undefined, url: "a.test" }, {}],
  [{ toolCallId: "1", sessionId: "2", action: "sendMessage", chatInput: "Hello" }, {}],
  [
    {
      rules: { include: ["https://me:p*ss@a.test/x", "me:pass@a.test/", "*://key@a.test", "https://*@2x.png", "/@me"] },
    },
    { rules: { include: ["https://a.test/x", "a.test/", "*://a.test", "https://*@2x.png", "/@me"] } },
  ],
])("%j is taken", (given, meant) => {
  expect(parsed(given)).toEqual({ seed_url: "a.test", ...meant });
});

test.each([
  [{ limit: "many" }, "limit"],
  [{ refresh: "no" }, "refresh"],
  [{ rules: "{include" }, "rules"],
  [{ rules: { include: "['/a']" } }, "rules.include"],
  [{ rules: { toolCallId: "1" } }, "toolCallId is not known"],
  [{ url: "b.test" }, "url is not known"],
  [{ filter: "" }, "filter is not known"],
  [{ seed_url: "" }, "give a URL"],
])("%j is refused", (given, cause) => {
  expect(() => parsed(given)).toThrow(cause);
});

test.each([
  ["today", "2026-03-10T00:00:00Z"],
  ["Yesterday", "2026-03-09T00:00:00Z"],
  ["36h", "2026-03-09T03:30:00Z"],
  ["7d", "2026-03-03T15:30:00Z"],
  ["2 weeks ago", "2026-02-24T15:30:00Z"],
  ["2026-01", "2026-01-01T00:00:00Z"],
  ["3m", "no moment"],
])("%s is %s", (text, moment) => {
  expect(momentOf(text, Date.parse("2026-03-10T15:30:00Z"))).toBe(Date.parse(moment));
});

test("an age keeps its cut-off from page to page, on any replica", async () => {
  const ago = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
  const entries = [1, 47, 49].map(
    (hours) => `<url><loc>https://a.test/${hours}</loc><lastmod>${ago(hours)}</lastmod></url>`,
  );
  using site = await serveSite({ "/s.xml": `<urlset>${entries.join("")}</urlset>` });
  using first = openScout();
  using second = openScout();
  const args = { seed_url: `${site.origin}/s.xml`, rules: { modified_since: "2d" }, limit: 1 };
  const page = await first.ok("build_crawl_frontier", args);
  setSystemTime(Date.now() + 5 * 3_600_000);
  const rest = await second.all("build_crawl_frontier", { ...args, cursor: page.meta.pagination.next_cursor });
  expect([...urlsOf(page), ...rest.urls]).toEqual(["https://a.test/1", "https://a.test/47"]);
  expect(rest.pages[0].data.rules_applied).toEqual(page.data.rules_applied);
});
