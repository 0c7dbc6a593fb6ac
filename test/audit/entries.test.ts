import { describe, expect, test } from "bun:test";
import { type Listed, series, sitemapIndex, urlset } from "../support/site.ts";
import { alternate, audit, elements, extended } from "./audit.ts";

const auditOf = (listed: Listed[]) => audit({ "/sitemap.xml": extended(listed) });
const withField = (name: string, values: string[]): Listed[] =>
  values.map((value, i) => ({ path: `/${name}${i}`, [name]: value }));
const withInner = (inners: string[]): Listed[] => inners.map((inner, i) => ({ path: `/p${i}`, inner }));

const VIDEO = { thumbnail_loc: "https://cdn.test/t.jpg", title: "T", description: "D", player_loc: "https://v.test/1" };
const NEWS = { publication: { name: "Leaf", language: "zh-cn" }, publication_date: "2024-05-01", title: "T" };
const video = (changes: object): string => elements("video", { video: { ...VIDEO, ...changes } });
const image = (loc: string): string => elements("image", { image: { loc } });
const news = (changes: object): string => elements("news", { news: { ...NEWS, ...changes } });

describe("values", () => {
  test("unusual but valid ones pass", async () => {
    const todayFurthestEast = new Date(Date.now() + 13.9 * 3_600_000).toISOString().slice(0, 10);
    const dates = ["2021", "2022-02", "2024-02-29", "2020-01-01T23:59Z", "2020-01-02T10:00:00.1234-03:30"];
    const tags = ["x-default", "X-Default", "EN-gb", "zh-Hant", "sr-Latn-RS", "uk", "nb-NO"];
    const { counts } = await auditOf([
      ...["/чай/緑茶", "/a?b=1&c=[2]|3", "/%c3%a9", "/#/route", `/${"x".repeat(1900)}`, "/sitemap.xml"],
      ...withField("lastmod", [...dates, todayFurthestEast, "\n <![CDATA[2020-03-03]]> "]),
      ...withField("priority", ["0", "1", ".5", "1.000", "+0.25"]),
      ...withField("changefreq", ["always", "never"]),
      ...withInner([
        tags.map((tag) => alternate(tag, "/listed-nowhere")).join("") + alternate("fr", "/p0#top"),
        '<xhtml:link rel="alternate" media="print" href="/print"/>',
        '<shop:image xmlns:shop="urn:shop">any</shop:image><shop:priority xmlns:shop="urn:shop">9</shop:priority>',
        video({ duration: 28_800, rating: "5.0", live: "Yes" }) + news({}),
        image("https://cdn.test/private/a.png"),
        elements("image", { image: { loc: "https://cdn.test/a.png", caption: "" } }),
      ]),
    ]);
    expect(counts).toEqual({});
  });

  const dates = ["", "2023-02-29", "2024-1-2", "2024-01-02T10:00:00", "2024-01-02 10:00Z", "2024-01-02T24:00Z"];
  const tags = ["en_US", "en-UK", "es-419", "us", "eng", "zh-Abcd", "de-EU", ""];
  test.each<[string, Listed[]]>([
    ["invalid_lastmod", withField("lastmod", [...dates, "2024-01-02T10:00+0100", "1700000000"])],
    ["future_lastmod", withField("lastmod", ["2999", new Date(Date.now() + 2 * 86_400_000).toISOString()])],
    ["invalid_priority", withField("priority", ["1.01", "-0.1", "0,5", "1e-1", "high", ""])],
    ["invalid_changefreq", withField("changefreq", ["Daily", "fortnightly"])],
    ["invalid_url", ["page.html", "ftp://tea.test/a", "undefined", "/a b", "/50%off", `/${"x".repeat(2048)}`]],
    ["invalid_url", ["www.tea.test/a"]],
    ["other_host", ["https://tea.test/", "https://localhost.tea.test/"]],
    [
      "wrong_host",
      ["localhost:1313", "127.0.0.1", "0.0.0.0:4000", "10.1.2.3", "[::1]", "tea.local"].map(
        (host) => `http://${host}/`,
      ),
    ],
    ["implausible_lastmod", withField("lastmod", ["1970-01-01T00:00:00Z", "1989", "0001-01-01T00:00:00+00:00"])],
    [
      "repeated_field",
      withInner([
        "<priority>1</priority><priority>1</priority>",
        video({}).replace("<video:title>", "<video:title>U</video:title>$&"),
      ]),
    ],
    ["hreflang_no_self", withInner([alternate("de", "/de")])],
    ["invalid_hreflang", withInner([alternate("en", "/p0") + alternate("EN", "/other")])],
    [
      "blocked_by_robots",
      withInner([
        image("{origin}/private/a.png"),
        video({ thumbnail_loc: "{origin}/private" }),
        video({ content_loc: "{origin}/private.mp4" }),
      ]),
    ],
    [
      "wrong_namespace",
      withInner([image("{origin}/a").replaceAll("image:loc", "loc"), news({}).replaceAll("news:name", "name")]),
    ],
    [
      "invalid_extension",
      withInner([
        "<image:loc>{origin}/a.png</image:loc>",
        news({ publication: { name: "Leaf", language: "xx" } }),
        video({}).replace("<video:title>", '<video:restriction relationship="allow">IE UK</video:restriction>$&'),
      ]),
    ],
    ["missing_loc", [""]],
    ["blocked_by_robots", ["/private", "/private/a"]],
    ["invalid_hreflang", withInner(tags.map((tag, i) => alternate(tag, `/p${i}`)))],
    ["invalid_hreflang", withInner(['<xhtml:link rel="alternate" hreflang="de" href="/de"/>'])],
    ["wrong_namespace", withInner(["<lastMod>2020</lastMod>", "<geo:place>Assam</geo:place>"])],
    [
      "invalid_extension",
      withInner([
        elements("image", { image: { title: "No address" } }),
        elements("image", { image: { loc: "/relative.png" } }),
        ...[{ title: undefined }, { player_loc: undefined }, { duration: 28_801 }, { rating: 6 }].map(video),
        video({ player_loc: "{origin}/p6" }),
        ...[{ publication: { name: "Leaf" } }, { publication_date: "May" }].map(news),
        news({}) + news({}),
      ]),
    ],
  ])("%s counts each bad one, and shows the first with its line", async (code, listed) => {
    const { counts, examples } = await auditOf(["/sound", ...listed]);
    expect(counts).toEqual({ [code]: listed.length });
    expect(examples(code)).toHaveLength(Math.min(listed.length, 5));
    expect(examples(code).map(({ line }: { line: number }) => line)).toContain(4);
  });

  test("a field's own line is given", async () => {
    const { examples } = await auditOf([{ path: "/a", inner: "\n\n<priority>2</priority>" }]);
    expect(examples("invalid_priority")[0].line).toBe(5);
  });

  test("robots.txt is judged for Googlebot", async () => {
    const robots = "User-agent: *\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /b\nSitemap: {origin}/sitemap.xml";
    const { examples, site } = await audit({ "/robots.txt": robots, "/sitemap.xml": urlset(["/a", "/b"]) });
    expect(examples("blocked_by_robots")).toMatchObject([{ url: `${site.origin}/b` }]);
  });

  test("an image is judged for Googlebot-Image, which may have rules of its own", async () => {
    const robots =
      "User-agent: *\nDisallow: /a\nUser-agent: Googlebot-Image\nDisallow: /b\nSitemap: {origin}/sitemap.xml";
    const sitemap = extended(withInner([image("{origin}/a.png"), image("{origin}/b.png")]));
    const { examples, site } = await audit({ "/robots.txt": robots, "/sitemap.xml": sitemap });
    expect(examples("blocked_by_robots")).toMatchObject([{ url: `${site.origin}/b.png` }]);
  });

  test("a feed is not held to the protocol's dates, namespace or hosts", async () => {
    const item = "<item><link>https://tea.test/a</link><pubDate>Tue, 2 Jan 2024 10:00:00 GMT</pubDate></item>";
    const { counts } = await audit({ "/sitemap.xml": `<rss><channel>${item}<item/></channel></rss>` });
    expect(counts).toEqual({});
  });
});

describe("entries together", () => {
  const twoFiles = (first: Listed[], second: Listed[], more: string[] = []) =>
    audit({ "/sitemap.xml": sitemapIndex(["/1", "/2", ...more]), "/1": extended(first), "/2": extended(second) });

  test("a duplicate names its first place, and counts once among the URLs", async () => {
    const { examples, data, site } = await twoFiles(["/é", "/b"], ["/c", "/%c3%a9"]);
    expect(examples("duplicate_url")).toMatchObject([{ line: 4, detail: `It is also listed at ${site.origin}/1:3` }]);
    expect(data.summary).toEqual({ errors: 0, warnings: 1, sitemaps: 3, urls: 3 });
  });

  test("a news or video sitemap may list a page again, but not over 1,000 articles", async () => {
    const articles = series("/n", 1001).map((path) => ({ path, inner: news({}) }));
    const { counts } = await twoFiles(["/n0", "/v"], [...articles, { path: "/v", inner: video({}) }]);
    expect(counts).toEqual({ too_many_urls: 1 });
  });

  test("dates are uniform from ten on, when nine in ten agree", async () => {
    const dated = (same: number, others: number) =>
      auditOf(withField("lastmod", [...series("", others, 2001), ...Array(same).fill("2024-05-01T10:00:00Z")]));
    const audits = await Promise.all([dated(9, 0), dated(8, 2), dated(18, 2)]);
    expect(audits.map(({ counts }) => counts)).toEqual([{}, {}, { uniform_lastmod: 1 }]);
  });

  test("return links are found across files, and not missed in a file that failed", async () => {
    const english = [{ path: "/en", inner: ["en", "de", "fr", "es"].map((tag) => alternate(tag, `/${tag}`)).join("") }];
    const others = [{ path: "/de", inner: alternate("en", "/en") + alternate("de", "/de") }, "/fr"];
    const whole = await twoFiles(english, others);
    expect(whole.examples("hreflang_not_returned")).toMatchObject([{ line: 3, url: `${whole.site.origin}/en` }]);
    expect((await twoFiles(english, others, ["/gone"])).counts).toEqual({ unreachable: 1 });
  });
});
