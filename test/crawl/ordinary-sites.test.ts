// Sites without traps, however like one they look.
import { expect, test } from "bun:test";
import { openScout } from "../support/scout.ts";
import { type Reply, series, serveSite } from "../support/site.ts";
import { linking, prose } from "./pages.ts";

type Pages = Record<string, Reply>;

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);
const slug = (seed: unknown) => prose(seed, 2).trim().replace(" ", "-");
const dayOf = (n: number) => new Date(Date.UTC(2011, 0, 1 + n)).toISOString().slice(0, 10);

function chain(paths: string[], pageOf = (n: number, next: string[]) => linking(`Part ${n}`, next)): Pages {
  return Object.fromEntries(paths.map((path, n) => [path, pageOf(n, paths.slice(n + 1, n + 2))]));
}

function homeOf(...parts: Pages[]): Pages {
  return Object.assign(
    {
      "/": linking(
        "Home",
        parts.map((pages) => Object.keys(pages)[0]),
      ),
    },
    ...parts,
  );
}

/** Tags whose pages quote the articles, two at a time. */
function blog(pathOf: (tag: string, page: number) => string): Pages {
  const tags = upTo(30).map((tag) => upTo(9).map((page) => pathOf(slug(tag), page + 1)));
  const quotes = (...articles: number[]) => articles.map((n) => `<li>${prose(n, 8)}`).join("");
  const listOf = (paths: string[], tag: number) =>
    chain(paths, (page, next) => linking("Tag", next, { text: quotes(tag, 30 + page) }));
  const home = linking(
    "Home",
    tags.map(([first]) => first),
    { text: quotes(...upTo(40)) },
  );
  return Object.assign({ "/": home }, ...tags.map(listOf));
}

const SITES: Record<string, Pages> = {
  "a long chain": homeOf(chain(series("/item?id=", 200))),
  "a chain with no more than a name on each page": homeOf(
    chain(series("/comic/", 200), (n, next) => linking(slug(n), next, { text: "" })),
  ),
  "a diary": homeOf(chain(upTo(200).map((n) => `/diary?date=${dayOf(n)}`))),
  "a long list of goods": {
    ...homeOf(
      chain(series("/list?page=", 130), (n, next) => linking("List", [`/goods/${n}`, ...next], { text: slug(n) })),
    ),
    ...Object.fromEntries(series("/goods/", 130).map((path) => [path, linking(path)])),
  },
  "tags in pages": blog((tag, page) => `/tag/${tag}/page/${page}/`),
  "tags in pages by a query": blog((tag, page) => `/tag/${tag}?page=${page}`),
  "a manual in three languages, not yet translated": homeOf(
    ...["en", "de", "fr"].map((language) =>
      chain(
        upTo(100).map((n) => `/${slug(n)}?hl=${language}`),
        (n, next) => linking(slug(n), next),
      ),
    ),
  ),
  "a topic under the address of each post": {
    "/": linking("Home", series("/topic?post=", 200)),
    ...Object.fromEntries(
      upTo(200).flatMap((n) => [
        [`/topic?post=${n}`, linking("Topic", [`/print?post=${n}`])],
        [`/print?post=${n}`, linking("Topic")],
      ]),
    ),
  },
  comparisons: homeOf(chain(series("/compare?diff=", 50))),
};

/** Under a cap that just fits. Gives the requests for addresses that the site lacks, after the crawl began. */
async function strayRequestsOf(pages: Pages) {
  using site = await serveSite(pages);
  using scout = openScout();
  const paths = Object.keys(pages);
  const args = { seed_url: site.origin, limit: 10_000, max_pages: paths.length };
  const { urls, coverage } = await scout.all("build_crawl_frontier", args);
  expect(site.pathsOf(urls).sort()).toEqual(paths.sort());
  expect(coverage).toMatchObject({ complete: true, pages_read: paths.length, pages_failed: 0 });
  return site.requests.map(({ path }) => path).filter((path) => !pages[path] && !/sitemap|robots|llms/.test(path));
}

test.each(Object.entries(SITES))("%s is read whole, and nothing is made up", async (_, pages) => {
  expect(await strayRequestsOf(pages)).toEqual([]);
});

test("to ask whether a list of equal pages ends costs it no page", async () => {
  const pages = homeOf(chain(series("/item/", 150), (_, next) => linking("Item", next)));
  expect(await strayRequestsOf(pages)).toEqual(["/item/987654321"]);
});
