// Builds small sites with real generators. A sound build must pass, and each planted fault must be found.
import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { builtSite } from "../test/audit/audit.ts";
import { runBinary } from "../test/support/binary.ts";
import { outputOf } from "./support/run.ts";

type Sources = Record<string, string>;

interface Variation {
  sources?: Sources;
  /** Files to take out of the finished build. */
  lost?: string[];
  flags?: string[];
}

/** The exit status, and each finding's code and URL. */
async function auditBuild(command: string[], sound: Sources, { sources, lost = [], flags = [] }: Variation) {
  using project = builtSite({ ...sound, ...sources });
  await outputOf(command, {
    cwd: project.path,
    env: { PATH: process.env.PATH, HOME: project.path, LC_ALL: "C.UTF-8" },
  });
  for (const name of lost) rmSync(join(project.path, "dist", name));
  const { stdout, status } = await runBinary(["audit", "dist", "--format", "ndjson", ...flags], { cwd: project.path });
  const rows = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return [
    status,
    ...rows.map(({ code, url = "" }) => `${code} ${decodeURI(url).replace("https://tea.test", "")}`.trim()),
  ];
}

describe("Hugo", () => {
  const config = (baseUrl: string, more = "") => `baseURL = "${baseUrl}"
enableRobotsTXT = true
paginate = 1
defaultContentLanguage = "en"
${more}
[languages.en]
weight = 1
[languages.de]
weight = 2
`;
  const post = (front: string, text = "") => `---\n${front}\n---\n${text}\n`;
  const layout = (main: string) => `<!doctype html><html><head><title>{{ or .Title "Tea" }}</title>
<link rel="canonical" href="{{ .Permalink }}"><link rel="stylesheet" href="{{ "style.css" | relURL }}">
{{ if .Params.hidden }}<meta name="robots" content="noindex">{{ end }}
{{ range .AllTranslations }}<link rel="alternate" hreflang="{{ .Lang }}" href="{{ .Permalink }}">{{ end }}
</head><body>{{ range .Site.Home.AllTranslations }}<a href="{{ .RelPermalink }}">{{ .Lang }}</a>{{ end }}
<h1>{{ .Title }}</h1>{{ .Content }}${main}</body></html>`;
  const listOf = (pages: string) => `{{ range ${pages} }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}`;
  const SOUND: Sources = {
    "config.toml": config("https://tea.test/"),
    "static/style.css": "",
    "layouts/robots.txt": 'User-agent: *\nSitemap: {{ "sitemap.xml" | absURL }}\n',
    "layouts/404.html": layout(""),
    "layouts/index.html": layout(listOf('where .Site.Pages "Kind" "in" (slice "section" "taxonomy")')),
    "layouts/_default/list.html": layout(`${listOf(".Paginator.Pages")}{{ template "_internal/pagination.html" . }}`),
    "layouts/_default/single.html": layout("{{ .TableOfContents }}"),
    "content/posts/green.md": post(
      "title: Green\ndate: 2024-03-01\ntags: [leaf]\naliases: [/old/green/]",
      "## Über die Blätter",
    ),
    "content/posts/green.de.md": post("title: Grün\ndate: 2024-03-02"),
    "content/posts/緑茶.md": post(
      "title: 緑茶\ndate: 2024-03-03",
      '[a]({{< relref "green.md#über-die-blätter" >}}) [b](../../old/green/)',
    ),
  };
  const changed = (front: string, text = ""): Variation => ({
    sources: { "content/posts/new.md": post(`title: New\n${front}`, text) },
  });

  test.each<[string, Variation, (string | number)[]]>([
    ["a sound build", {}, [0]],
    ["a sound build under a base path", { sources: { "config.toml": config("https://tea.test/blog/") } }, [0]],
    [
      "a sound build with ugly URLs",
      {
        sources: {
          "config.toml": config("https://tea.test/", "uglyURLs = true"),
          "content/posts/緑茶.md": post("title: 緑茶"),
        },
      },
      [0],
    ],
    [
      "a sound build with each language in a directory",
      {
        sources: {
          "config.toml": config("https://tea.test/", "defaultContentLanguageInSubdir = true"),
          "content/posts/緑茶.md": post("title: 緑茶"),
        },
      },
      [0],
    ],
    [
      "a dead link and image",
      changed("", "[a](/shop/) ![b](cup.png)"),
      [1, "link_broken /shop/", "link_broken /posts/new/cup.png"],
    ],
    ["a dead anchor", changed("", "[a](../green/#blätter)"), [0, "anchor_broken /posts/green/#blätter"]],
    ["a listed page with noindex", changed("hidden: true"), [1, "page_noindex /posts/new/"]],
    ["a date from 1970", changed("date: 1970-01-02"), [0, "implausible_lastmod /posts/new/"]],
    ["an orphan", { sources: { "content/lonely.md": post("title: Lonely") } }, [0, "orphan_page /lonely/"]],
    [
      "a page that the sitemap forgot",
      { sources: { "static/extra.html": "<h1>Extra</h1>", ...changed("", "[a](/extra.html)").sources } },
      [0, "page_not_listed /extra.html"],
    ],
    [
      "a lost translation",
      { lost: ["de/posts/green/index.html"] },
      [1, "page_broken /de/posts/green/", "link_broken /de/posts/green/"],
    ],
    ["a lost sitemap", { lost: ["de/sitemap.xml"] }, [1, "unreachable /de/sitemap.xml"]],
    [
      "a robots.txt that forbids a page",
      { sources: { "layouts/robots.txt": `${SOUND["layouts/robots.txt"]}Disallow: /tags/leaf` } },
      [1, "blocked_by_robots /tags/leaf/"],
    ],
  ])("%s", async (_, variation, expected) => {
    expect(await auditBuild(["hugo", "--quiet", "--destination", "dist"], SOUND, variation)).toEqual(expected);
  });

  test.each([
    ["http://localhost:1313/", [], "wrong_host"],
    ["https://preview.tea.test/", ["--stands-for", "https://tea.test"], "wrong_host"],
    ["/", [], "invalid_url"],
  ])("a build for %s fails", async (baseUrl, flags, code) => {
    const variation = { sources: { "config.toml": config(baseUrl) }, flags };
    const [status, ...found] = await auditBuild(["hugo", "--quiet", "--destination", "dist"], SOUND, variation);
    expect([status, found.map((each) => String(each).split(" ")[0])]).toEqual([1, expect.arrayContaining([code])]);
  });
});

describe("MkDocs", () => {
  const config = (more: string) => ({ "mkdocs.yml": `site_name: Tea\n${more}\n` });
  const SOUND: Sources = {
    ...config("site_url: https://tea.test/manual/"),
    "docs/index.md": "# Tea\n\n[Water](guide/brewing.md#hot-water) and [leaves](thé%20vert.md).\n",
    "docs/guide/brewing.md": "# Brewing\n\n## Hot water\n\n[Back](../index.md) ![Cup](cup.svg)\n",
    "docs/guide/cup.svg": "<svg/>",
    "docs/thé vert.md": "# Thé vert\n",
  };

  test.each<[string, Variation, (string | number)[]]>([
    ["a sound build under a base path, with a gzipped twin of its sitemap", {}, [0]],
    [
      "a sound build without directory URLs",
      { sources: config("site_url: https://tea.test/manual/\nuse_directory_urls: false") },
      [0],
    ],
    ["a dead link", { sources: { "docs/new.md": "[a](missing.md)" } }, [1, "link_broken /manual/new/missing.md"]],
    [
      "a link without the base path",
      { sources: { "docs/new.md": "[a](/guide/brewing/)" } },
      [1, "link_broken /guide/brewing/"],
    ],
    [
      "a dead anchor",
      { sources: { "docs/new.md": "[a](guide/brewing.md#cold-water)" } },
      [0, "anchor_broken /manual/guide/brewing/#cold-water"],
    ],
    [
      "a page outside the menu",
      { sources: { ...config("site_url: https://tea.test/manual/\nnav: [index.md]"), "docs/new.md": "# New" } },
      [0, "orphan_page /manual/new/"],
    ],
    [
      "no site_url",
      {
        sources: config(""),
        flags: [
          "--ignore",
          "invalid_url",
          "--ignore",
          "missing_loc",
          "--ignore",
          "empty_sitemap",
          "--ignore",
          "not_in_robots",
        ],
      },
      [1, "no_urls"],
    ],
  ])("%s", async (_, variation, expected) => {
    expect(await auditBuild(["mkdocs", "build", "--quiet", "--site-dir", "dist"], SOUND, variation)).toEqual(expected);
  });
});
