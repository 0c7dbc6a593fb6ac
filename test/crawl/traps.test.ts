import { describe, expect, test } from "bun:test";
import { openScout } from "../support/scout.ts";
import { type Reply, redirectTo, series, serveSite } from "../support/site.ts";
import { computed, linking, prose } from "./pages.ts";

/** A part of a site: the link into it, and what it answers. */
type Part = [entrance: string, replyTo: (url: URL) => Reply | undefined];

const SAME = { text: "There is nothing to see here." };
const REAL = series("/real/", 40);
const COLOURS = "red green blue black white brown grey pink gold teal lime navy".split(" ");
const MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split(" ");

let turn = 0;
const token = () => Bun.hash(String(turn++)).toString(16).padStart(16, "a");
const quote = (words: number) => prose(turn++, words);
const numberIn = (url: URL) => Number(/-?\d+(?=\D*$)/.exec(url.pathname + url.search)?.[0] ?? 0);
const dayOf = (date: string, step: number) => new Date(Date.parse(date) + step * 86_400_000).toISOString().slice(0, 10);
const goods = (seed: string) =>
  series("", 30)
    .filter((i) => Bun.hash.crc32(seed + i) % 3 === 0)
    .map((i) => `<li>${prose(i, 4)}`)
    .join("");

function monthPaths(url: URL, prefix: string) {
  const [year, month] = (url.pathname.match(/\d+/g) ?? []).map(Number);
  const pathOf = (index: number) => `${prefix}/${Math.floor(index / 12)}/${String((index % 12) + 1).padStart(2, "0")}/`;
  return [pathOf(year * 12 + month), pathOf(year * 12 + month - 2)];
}

function moreFilters(url: URL) {
  return COLOURS.filter((name) => !url.searchParams.has(name)).map(
    (name) => `${url.pathname}${url.search ? `${url.search}&` : "?"}${name}=on`,
  );
}

const TRAPS: Record<string, Part> = {
  "months in a query": [
    "/cal?m=500",
    (url) =>
      linking(
        "Events",
        [-1, 1].map((step) => `/cal?m=${numberIn(url) + step}`),
        { text: `None in ${numberIn(url)}.` },
      ),
  ],
  "months in the path, each with its days": [
    "/events/2026/03/",
    (url) =>
      linking(
        "Events",
        /^\/events\/\d+\/\d+\/$/.test(url.pathname)
          ? [...monthPaths(url, "/events"), ...series(url.pathname, 28, 1)]
          : [],
        SAME,
      ),
  ],
  "months at the root": ["/2026/03/", (url) => linking("Archive", monthPaths(url, ""), SAME)],
  "days that are named in French": [
    "/agenda/2026-03-01",
    (url) => {
      const date = url.pathname.slice(-10);
      const name = new Date(date).toLocaleDateString("fr", { weekday: "long" });
      return linking(
        "Agenda",
        [-1, 1].map((step) => `/agenda/${dayOf(date, step)}`),
        { text: `${name} ${MONTHS[Number(date.slice(5, 7)) - 1]}` },
      );
    },
  ],
  "days that each have text of their own": [
    "/day/2026-03-01",
    (url) => linking(url.pathname, [`/day/${dayOf(url.pathname.slice(-10), 1)}`]),
  ],
  "counted months that each have text of their own": [
    "/calendar?m=500",
    (url) =>
      linking(
        url.search,
        [-1, 1].map((step) => `/calendar?m=${numberIn(url) + step}`),
      ),
  ],
  "months by name": [
    "/on/2026/March",
    (url) => {
      const [, , year, month] = url.pathname.split("/");
      const next = new Date(Date.parse(`15 ${month} ${year}`) + 30 * 86_400_000);
      return linking(month, [`/on/${next.getFullYear()}/${next.toLocaleDateString("en", { month: "long" })}`], SAME);
    },
  ],
  "months and days with a quote": [
    "/events/2026/03/",
    (url) =>
      linking(
        "Events",
        /^\/events\/\d+\/\d+\/$/.test(url.pathname)
          ? [...monthPaths(url, "/events"), ...series(url.pathname, 28, 1)]
          : [],
        { text: quote(10) },
      ),
  ],
  "a calendar among real pages of one script": [
    "/index.php?view=cal&m=9",
    (url) => {
      const real = series("/index.php?id=", 20);
      return url.searchParams.has("m")
        ? linking("Events", [`/index.php?view=cal&m=${numberIn(url) + 1}`, ...real], SAME)
        : linking(url.search);
    },
  ],
  "pages past the end that repeat the last": [
    "/news?page=1",
    (url) => linking("News", [`/news?page=${numberIn(url) + 1}`], { text: prose(Math.min(numberIn(url), 20)) }),
  ],
  "pages past the end that are empty": [
    "/news/page/1",
    (url) => linking("News", series("/news/page/", 5, numberIn(url) + 1), SAME),
  ],
  "pages with a time stamp": [
    "/log?p=1",
    (url) =>
      linking("Log", [`/log?p=${numberIn(url) + 1}`], {
        text: `Made ${new Date(turn++ * 1e9).toUTCString()} by ${token()}`,
      }),
  ],
  "pages with a quote from a list": [
    "/log?p=1",
    (url) => linking("Log", [`/log?p=${numberIn(url) + 1}`], { text: prose(turn++ % 300, 9) }),
  ],
  "pages with a quote that never repeats": [
    "/log/1",
    (url) => linking("Log", [`/log/${numberIn(url) + 1}`], { text: quote(12) }),
  ],
  "filters that choose among the same goods": [
    "/shop",
    (url) => linking("Shop", moreFilters(url), { text: goods(url.search) }),
  ],
  "filters with a quote": ["/shop", (url) => linking("Shop", moreFilters(url), { text: quote(10) })],
  "filters in one parameter, which the page repeats": [
    "/shop?c=red",
    (url) =>
      linking(
        `Showing ${url.searchParams.get("c")}`,
        COLOURS.filter((name) => !url.search.includes(name)).map((name) => `/shop${url.search},${name}`),
        SAME,
      ),
  ],
  "filters in the path": [
    "/shop/",
    (url) =>
      linking(
        "Shop",
        COLOURS.filter((name) => !url.pathname.includes(name)).map((name) => `${name}/`),
        { text: goods(url.pathname) },
      ),
  ],
  "sort orders, sizes and pages": [
    "/list?sort=red&size=10&page=1",
    (url) => {
      const changed = (name: string, value: string) =>
        `/list?${new URLSearchParams({ ...Object.fromEntries(url.searchParams), [name]: value })}`;
      const links = [
        ...COLOURS.map((name) => changed("sort", name)),
        ...series("", 9, 1).flatMap((n) => [changed("size", `${n}0`), changed("page", n)]),
      ];
      return linking("List", links, { text: goods(url.search) });
    },
  ],
  "four filters on a large range of goods": [
    "/range?a=0&b=0&c=0&d=0",
    (url) => {
      const links = [..."abcd"].flatMap((name) =>
        series(`${name}=`, 10).map((value) => url.pathname + url.search.replace(new RegExp(`${name}=\\d`), value)),
      );
      const shown = series("", 20).map((i) => `<li>${prose(Bun.hash.crc32(url.search + i) % 150, 4)}`);
      return linking("Range", links, { text: shown.join("") });
    },
  ],
  "soft 404s with relative links": [
    "/help/gone/",
    (url) =>
      linking(
        `${url.pathname} was not found`,
        COLOURS.map((name) => `${name}/`),
        SAME,
      ),
  ],
  "a growing path with new text": ["/a/", (url) => linking(url.pathname, ["b/", "a/"])],
  "a path that grows by numbers": ["/a/", (url) => linking(url.pathname, ["1/", "2/"])],
  "pages past the end that show some goods at random": [
    "/goods/page/1",
    (url) => linking("Goods", [`/goods/page/${numberIn(url) + 1}`], { text: goods(token()) }),
  ],
  "a login that nests its return address": [
    "/login",
    (url) =>
      linking("Welcome", [`/login?next=${encodeURIComponent(url.pathname + url.search)}`], { text: prose(url.search) }),
  ],
  "random tokens in a query": [
    "/view",
    () =>
      linking(
        "View",
        [1, 2, 3].map(() => `/view?t=${token()}`),
        SAME,
      ),
  ],
  "random tokens with a quote": [
    "/t/start",
    () =>
      linking(
        "View",
        [1, 2, 3].map(() => `/t/${token()}`),
        { text: quote(8) },
      ),
  ],
  "random words": [
    "/w/start",
    () =>
      linking(
        "View",
        [1, 2, 3].map(() => `/w/${quote(2).replaceAll(" ", "")}`),
        SAME,
      ),
  ],
  "random numbers": [
    "/view",
    () =>
      linking(
        "View",
        [1, 2, 3].map(() => `/view?r=${Bun.hash.crc32(token())}`),
        SAME,
      ),
  ],
  "a session in the path": [
    "/s/start/red",
    (url) =>
      linking(
        url.pathname.split("/")[3],
        COLOURS.map((name) => `/s/${token()}/${name}`),
      ),
  ],
  "redirects that mint addresses": [
    "/go/1",
    (url) =>
      url.pathname.startsWith("/go/") ? redirectTo(`/at/${token()}`, 302) : linking("There", [`/go/${turn++}`], SAME),
  ],
  "a wiki's history": [
    "/w?title=Tea",
    (url) =>
      linking(
        url.search,
        url.searchParams.has("action") ? series("/w?title=Tea&diff=prev&oldid=", 900) : ["/w?title=Tea&action=history"],
      ),
  ],
};

const REAL_PAGES = Object.fromEntries(REAL.map((path, i) => [path, linking(path, REAL.slice(i + 1, i + 2))]));

async function crawl([entrance, replyTo]: Part, rules?: object, max_pages?: number) {
  using site = await serveSite({
    "/": linking("Home", [entrance, REAL[0]]),
    ...REAL_PAGES,
    "*": computed(replyTo),
  });
  using scout = openScout();
  const { urls, warnings, coverage } = await scout.all("build_crawl_frontier", {
    seed_url: site.origin,
    limit: 10_000,
    rules,
    max_pages,
  });
  const patterns = warnings.flatMap((warning) => /^Left "(.*?)" as a trap/.exec(warning)?.[1] ?? []);
  return { paths: site.pathsOf(urls), patterns, coverage, requests: site.requests.length };
}

describe("a trap is left, and its pattern excludes it or has it read on", () => {
  test.each(Object.entries(TRAPS))("%s", async (_, trap) => {
    const { paths, patterns, coverage, requests } = await crawl(trap);
    expect(paths).toEqual(expect.arrayContaining(REAL));
    expect(requests).toBeLessThan(500);
    expect([coverage.complete, coverage.pages_left > 0, coverage.pages_pending]).toEqual([false, true, 0]);

    const excluded = await crawl(trap, { exclude: patterns });
    expect(excluded.paths).toEqual(expect.arrayContaining(["/", ...REAL]));
    expect(excluded.coverage.complete).toBe(true);

    const included = await crawl(trap, { include: patterns }, coverage.pages_read + 40);
    expect(included.coverage.pages_read).toBeGreaterThan(coverage.pages_read);
  });
});

const LENGTH = 300;
const within = (url: URL, reply: (n: number) => Reply) => (numberIn(url) < LENGTH ? reply(numberIn(url)) : undefined);
const onward = (prefix: string, n: number) => (n + 1 < LENGTH ? [`${prefix}${n + 1}`] : []);
const SLUGS = series("", LENGTH).map((n) => prose(n, 2).trim().replace(" ", "-"));
const slug = (n: number) => SLUGS[n];
const uuid = (n: number) => Bun.randomUUIDv5(String(n), "url");

/** A list in pages of `size`, whose own text is always the same. */
function paged(size: number, itemPath: (n: number) => string, item: (url: URL) => Reply): Part {
  const items = new Set(series("", LENGTH).map((n) => itemPath(Number(n))));
  const listAt = (n: number) =>
    linking(
      "List",
      [...[...items].slice(n * size, (n + 1) * size), ...((n + 1) * size < LENGTH ? [`/list?page=${n + 1}`] : [])],
      SAME,
    );
  return [
    "/list?page=0",
    (url) =>
      url.pathname === "/list" ? within(url, listAt) : items.has(url.pathname + url.search) ? item(url) : undefined,
  ];
}

const LISTS: Record<string, Part> = {
  "a chain with prose": ["/item?id=0", (url) => within(url, (n) => linking(`Item ${n}`, onward("/item?id=", n)))],
  "a chain that differs by one word": [
    "/item/0",
    (url) => within(url, (n) => linking("Item", onward("/item/", n), { text: `Part ${prose(n, 1)}` })),
  ],
  "a chain that differs only in digits": [
    "/item?id=0",
    (url) => within(url, (n) => linking(`Item ${n}`, onward("/item?id=", n), { text: `Price: ${n * 7}` })),
  ],
  "the same, where any number answers": [
    "/item/0",
    (url) =>
      linking(
        `Item ${numberIn(url)}`,
        [`/item/${Math.max(numberIn(url) - 1, 0)}`, ...onward("/item/", numberIn(url))],
        SAME,
      ),
  ],
  "a chain with a quote on each page": [
    "/item/0",
    (url) => within(url, (n) => linking(`Item ${n}`, onward("/item/", n), { text: quote(8) })),
  ],
  "a chain of words that differ only in their name": [
    `/word/${slug(0)}`,
    (url) => {
      const at = SLUGS.indexOf(url.pathname.slice(6));
      return linking(`What ${SLUGS[at]} means`, SLUGS.slice(at + 1, at + 2), SAME);
    },
  ],
  "a chain in Chinese": [
    "/item/0",
    (url) =>
      within(url, (n) => linking("条目", onward("/item/", n), { text: `第${n}章${String.fromCharCode(0x4e00 + n)}` })),
  ],
  "a diary, a day a page": [
    "/diary/2001-01-01",
    (url) => {
      const date = url.pathname.slice(-10);
      const last = dayOf("2001-01-01", LENGTH - 1);
      return date <= last
        ? linking(date, date < last ? [`/diary/${dayOf(date, 1)}`] : [], { text: prose(date, 10) })
        : undefined;
    },
  ],
  "equal pages on one list": paged(
    LENGTH,
    (n) => `/item/${slug(n)}`,
    () => linking("Item", [], SAME),
  ),
  "numbered items behind equal list pages": paged(
    20,
    (n) => `/item?id=${n}`,
    (url) => linking(`Item ${numberIn(url)}`, [], SAME),
  ),
  "one item behind each equal list page": paged(
    1,
    (n) => `/item/${slug(n)}`,
    (url) => linking(url.pathname),
  ),
  "items that are named only in their title": paged(
    20,
    (n) => `/item/${slug(n)}`,
    (url) => linking(url.pathname.slice(6), [], SAME),
  ),
  "items under random ids": paged(
    50,
    (n) => `/item/${uuid(n)}`,
    (url) => linking("Item", [], { text: prose(url.pathname, 3) }),
  ),
  "items under random ids that differ only in digits": paged(
    LENGTH,
    (n) => `/item/${uuid(n)}`,
    (url) => linking("Reading", [], { text: String(Bun.hash.crc32(url.pathname)) }),
  ),
  "documents that are not HTML": paged(
    50,
    (n) => `/file/${slug(n)}.pdf`,
    () => ({ headers: { "content-type": "application/pdf" }, body: "%PDF-1.4" }),
  ),
  "one manual in six languages, not yet translated": [
    "/manual/",
    (url) => {
      const [, , language, name] = url.pathname.split("/");
      const names = SLUGS.slice(0, LENGTH / 6);
      if (!language) return linking("Languages", ["en/", "de/", "fr/", "es/", "it/", "nl/"]);
      return linking(name || "Contents", name ? names.slice(names.indexOf(name) + 1).slice(0, 1) : [names[0]]);
    },
  ],
  "equal stubs that each link to their source": [
    "/stubs/",
    (url) => {
      const names = SLUGS.slice(0, LENGTH / 3);
      const isStub = url.pathname.startsWith("/stub/");
      return linking(
        "Stub",
        url.pathname === "/stubs/"
          ? names.map((name) => `/stub/${name}`)
          : isStub
            ? [`/source${url.pathname}`, `/print${url.pathname}`]
            : [],
        SAME,
      );
    },
  ],
  "packages whose paths repeat a name": paged(
    LENGTH,
    (n) => `/api/org/api/core/api/${slug(n)}`,
    (url) => linking(url.pathname),
  ),
};

describe("a long list is read to its end", () => {
  test.each(Object.entries(LISTS))("%s", async (_, list) => {
    const { paths, coverage } = await crawl(list);
    expect(paths.filter((path) => !/^\/(?:$|real|list|stubs|manual\/(?:\w\w\/)?$)/.test(path))).toHaveLength(LENGTH);
    expect(coverage.complete).toBe(true);
  });
});

test("a part without end that passes for real does not starve the rest", async () => {
  const { paths, coverage } = await crawl(
    ["/x/1", (url) => linking(url.pathname, series("/x/", 10, 10 * numberIn(url)))],
    undefined,
    600,
  );
  expect(paths).toEqual(expect.arrayContaining(REAL));
  expect(coverage.complete).toBe(false);
});
