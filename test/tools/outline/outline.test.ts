import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import type { Outline } from "../../../src/schemas/outline.ts";
import { OutlineBuilder } from "../../../src/tools/outline/outline.ts";
import { compilePatterns } from "../../../src/urls/patterns.ts";

const ORIGIN = "https://example.org";
const NOW = Date.parse("2025-06-15T12:00:00Z");

function outlineOf(paths: string[], path = "/", dates: string[] = []): Outline {
  const builder = new OutlineBuilder(path, NOW);
  builder.add({ urls: paths.map((each) => new URL(each, ORIGIN).href), dates: paths.map((_, i) => dates[i] ?? "") });
  return builder.build();
}

function times(count: number, make: (i: number) => string): string[] {
  return Array.from({ length: count }, (_, i) => make(i));
}

function sizes({ sections }: Outline): [string, number][] {
  return sections.map(({ path, urls }) => [path, urls]);
}

describe("sections", () => {
  test("take in their own page, its queries, any case and any host", () => {
    const blog = ["/blog", "/blog/", "/blog?page=2", "/Blog/a", "/%62log/b", "https://cdn.example.org/blog/c"];
    const outline = outlineOf([...blog, "/blogroll", "/", "/about/"]);
    expect([sizes(outline), outline.other_urls]).toEqual([[["/blog/", 6]], 3]);
    expect(outline.hosts).toEqual([
      { host: "example.org", urls: 8 },
      { host: "cdn.example.org", urls: 1 },
    ]);
  });

  test.each(["/résumé", "résumé", "/Résumé/", "/r%C3%A9sum%C3%A9/", "/résumé/*", `${ORIGIN}/résumé/`])(
    "lie directly under %s",
    (path) => {
      const outline = outlineOf(["/résumé", "/résumé/a/1", "/résumé/a/2", "/résumés/b/1"], path);
      expect([outline.path, outline.total_urls, sizes(outline)]).toEqual(["/résumé/", 3, [["/résumé/a/", 2]]]);
    },
  );

  test("add up, and each pattern selects exactly its section", () => {
    const awkward =
      "a A %61 %2561 a,b {a,b} {a} * a* é É e\u0301 %c3%a9 %C3 100% a%2Fb a%3F a%23 a%20 ΟΣ οσ İ a.b (a) [a]";
    const segments = fc.array(fc.constantFrom("", "a", "b", ...awkward.split(" ")), { maxLength: 4 });
    const origin = fc.constantFrom(ORIGIN, "http://a:8080");
    const url = fc
      .tuple(origin, segments, fc.constantFrom("", "", "/", "?a", "?x=/a/%41", "#/a"))
      .map(([start, middle, end]) => new URL(`${start}/${middle.join("/")}${end}`).href);
    const site = fc.uniqueArray(url, { minLength: 30, maxLength: 80 });
    const property = fc.property(site, fc.constantFrom("/", "/a", "/é/", "*"), (urls, path) => {
      const { sections, other_urls, total_urls } = outlineOf(urls, path);
      const selected = sections.map(({ pattern }) => urls.filter(compilePatterns([pattern])));
      expect(selected.map(({ length }) => length)).toEqual(sections.map((section) => section.urls));
      expect(new Set(selected.flat()).size + other_urls).toBe(total_urls);
      for (const [i, { samples }] of sections.entries()) expect(selected[i]).toEqual(expect.arrayContaining(samples));
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  test("are exact when the large ones come last, after many tiny ones", () => {
    const tiny = times(30_000, (i) => `/user${i >> 1}/${i % 2 ? "posts" : "likes"}`);
    const paths = [...tiny.slice(0, 9000), "/shop/first", ...tiny.slice(9000), ...times(500, (i) => `/shop/${i}`)];
    const outline = outlineOf(paths, "/", Object.assign([], { 9000: "2025-01-02T03:04:00Z", 30100: "2020-01-01" }));
    expect(outline.sections[0]).toMatchObject({ path: "/shop/", urls: 501, newest: "2025-01-02T03:04:00.000Z" });
    expect(outline.other?.sections).toBe(15_001 - outline.sections.length);
  });

  test.each(["", "/"])("a flat site is described by its other URLs (ending %p)", (ending) => {
    const { sections, other_urls, other } = outlineOf(times(5000, (i) => `/story-${i}${ending}`));
    expect([sections, other_urls, other?.template, other?.samples.length]).toEqual([[], 5000, `/{slug}${ending}`, 3]);
  });

  test("a translated site shows what each language holds", () => {
    const pages = ["/blog", "/blog/a", "/blog/b", "/shop/a", "/shop/b", "/about"];
    const outline = outlineOf(["en", "pt_BR"].flatMap((code) => pages.map((page) => `/${code}${page}`)));
    expect(outline.languages).toEqual([
      { code: "en", urls: 6 },
      { code: "pt-br", urls: 6 },
    ]);
    expect(outline.sections[0].subsections).toEqual([
      { path: "/en/blog/", urls: 3 },
      { path: "/en/shop/", urls: 2 },
    ]);
  });

  test.each([
    [["/hr/leave", "/hr/news", "/it/laptops", "/news", "/about"], []],
    [["/en/a", "/en/hr/leave"], ["en"]],
    [
      ["/en/a", "/hr/b"],
      ["en", "hr"],
    ],
    [
      ["/ca/en/a", "/ch/de/a", "/ch/it/a"],
      ["de", "en", "it"],
    ],
    [["/blog/a", "/about", "/hr/blog/b", "/hr/about", "/hr/cjenik"], ["hr"]],
    [["/docs/a", "/docs/it/a", "/no/way"], ["it"]],
    [
      ["/a?lang=hr", "/pt-BR/a"],
      ["hr", "pt-br"],
    ],
  ])("a doubtful code is a language only with other evidence: %j", (paths, codes) => {
    expect(outlineOf(paths).languages.map(({ code }) => code)).toEqual(codes);
  });

  test("building leaves the builder able to go on", () => {
    const builder = new OutlineBuilder("/", NOW);
    builder.add({ urls: [`${ORIGIN}/a/1`], dates: [""] });
    const first = builder.build();
    builder.add({ urls: [`${ORIGIN}/a/2`], dates: [""] });
    expect([sizes(first), first.freshness.undated, sizes(builder.build())]).toEqual([[["/a/", 1]], 1, [["/a/", 2]]]);
  });
});

test.each<[string, (i: number) => string]>([
  ["/blog/{year}/{slug}", (i) => `/blog/${2019 + (i % 5)}/post-${i}`],
  ["/news/{year}/{month}/{day}/{slug}/", (i) => `/news/2024/0${1 + (i % 9)}/${10 + (i % 18)}/story-${i}/`],
  ["/p/{id}/reviews", (i) => `/p/${i}/reviews`],
  ["/docs/{version}/{lang}/{slug}.html", (i) => `/docs/1.${i % 4}/${i % 2 ? "en" : "de"}/page-${i}.html`],
  ["/item.php?id={value}", (i) => `/item.php?id=${i}`],
])("names the template %s", (template, make) => {
  expect(outlineOf(times(100, make)).sections[0].template).toBe(template);
});

describe("dates", () => {
  const dated = (dates: string[]): Outline =>
    outlineOf(
      times(dates.length, (i) => `/a/${i}`),
      "/",
      dates,
    );

  test("are counted by age, and the newest is given as written", () => {
    const { freshness, sections } = dated(["2025-06-14", "2025-06-01", "2025-01-01", "2020-01-01", "soon", ""]);
    expect(freshness).toEqual({ last_week: 1, last_month: 1, last_year: 1, older: 1, future: 0, undated: 2 });
    expect(sections[0].newest).toBe("2025-06-14");
  });

  test.each<[Outline["lastmod_trust"], string[]]>([
    ["absent", ["", ""]],
    ["plausible", times(9, () => "2025-01-01")],
    ["plausible", times(100, (i) => (i < 70 ? "2025-01-01" : `${1900 + i}-01-01`))],
    ["plausible", ["2025-06-16"]],
    ["uniform", times(10, () => "2025-01-01")],
    ["uniform", times(1000, (i) => (i < 50 ? `${1970 + i}-01-01` : `2025-01-01T10:00:0${i % 9}Z`))],
    ["future", ["2031-01-01", "2025-01-01"]],
  ])("are judged %s (%#)", (trust, dates) => {
    expect(dated(dates).lastmod_trust).toBe(trust);
  });
});

test.each([1, 20, 100, 900, 3000])("stays under 6,000 bytes with names of %d wide characters", (length) => {
  const name = "語".repeat(length);
  const host = (i: number): string => `https://${"h".repeat(60)}.${"g".repeat(60)}.${i % 9}.example.org`;
  const paths = times(200, (i) => `${host(i)}/${name}/${name}${i % 40}/${name}${i % 3}/${name}${i}`);
  for (const path of ["/", name]) {
    const outline = outlineOf(paths, path);
    expect(Buffer.byteLength(JSON.stringify(outline))).toBeLessThan(6000);
    expect(outline.sections.reduce((sum, { urls }) => sum + urls, outline.other_urls)).toBe(200);
  }
});
