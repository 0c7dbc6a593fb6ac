import { expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import { Call } from "../../../src/base/call.ts";
import { MIB } from "../../../src/base/limits.ts";
import { runTool } from "../../../src/tools/envelope.ts";
import { pieceOf } from "../../../src/tools/fetch/read-part.ts";
import { fetchForPerson, fetchPage } from "../../../src/tools/fetch/tool.ts";
import { until } from "../../support/network.ts";
import { openScout } from "../../support/scout.ts";
import { type Handler, htmlPage, type Reply, type Route, redirectTo, serveSite } from "../../support/site.ts";

const PROSE = "<p>Beans climb best on poles that are set before the seed goes in, a hand apart.</p>".repeat(6);
const BEANS = htmlPage(
  `<nav><a href="/shop">Shop</a></nav><main><h1>Beans</h1><h2>Sowing</h2><p>See <a href="poles">poles</a>.</p>${PROSE}</main>`,
  "<title>Beans</title>",
);
const PDF = `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length 42 >> stream
BT /F 12 Tf 20 700 Td (Runner beans) Tj ET
endstream endobj
trailer << /Root 1 0 R >>
%%EOF`;

const typed = (type: string, body: Reply["body"], headers = {}): Reply => ({
  headers: { "content-type": type, ...headers },
  body,
});

async function open(routes: Record<string, Route>, settings?: Parameters<typeof openScout>[0]) {
  const [site, scout] = [await serveSite(routes), openScout(settings)];
  return {
    site,
    services: scout.services,
    reply: (path: string, args = {}) => scout.ok("fetch", { url: site.origin + path, ...args }),
    read: async (path: string, args = {}) => (await scout.ok("fetch", { url: site.origin + path, ...args })).data,
    error: (path: string, args = {}) => scout.error("fetch", { url: site.origin + path, ...args }),
    [Symbol.dispose]() {
      site.close();
      scout[Symbol.dispose]();
    },
  };
}

test("a page comes as Markdown, raw or as links, under its address after redirects", async () => {
  using web = await open({ "/old": redirectTo("/garden/beans"), "/garden/beans": BEANS });
  const { origin } = web.site;
  const page = await web.read("/old");
  expect(page).toMatchObject({
    url: `${origin}/garden/beans`,
    title: "Beans",
    content_type: "text/html",
    next_start_index: null,
  });
  expect(page.content).toStartWith(`## Sowing\n\nSee [poles](${origin}/garden/poles).`);
  expect((await web.read("/old", { raw: true })).content).toBe(BEANS.body);
  expect((await web.read("/old", { links: true })).content).toContain(`[Shop](${origin}/shop)`);
  expect((await web.error("/old", { links: true, raw: true })).code).toBe("INVALID_INPUT");
});

test("the server's own Markdown is asked for first, except for raw and links", async () => {
  const negotiated: Handler = ({ headers }, response) => {
    const type = headers.accept?.split(",")[0] ?? "";
    response.writeHead(200, { "content-type": type }).end(type === "text/markdown" ? "# Own\n" : "<p>Page</p>");
  };
  using web = await open({ "/": negotiated });
  expect([(await web.read("/")).content, (await web.read("/", { raw: true })).content]).toEqual([
    "# Own\n",
    "<p>Page</p>",
  ]);
});

test("content decides where the type is missing; a PDF is text, and other binaries are refused", async () => {
  using web = await open({
    "/pdf": PDF,
    "/html": BEANS.body as string,
    "/png": typed("image/png", Buffer.from("89504e470d0a", "hex")),
  });
  expect(await web.read("/pdf")).toMatchObject({
    content_type: "application/pdf",
    content: expect.stringContaining("Runner beans"),
  });
  expect((await web.read("/html")).content).toContain("## Sowing");
  expect((await web.error("/png")).code).toBe("PARSE_ERROR");
});

test("pieces of any length join into the whole, and split no character", () => {
  const text = "a🌱🌱b豆🌱";
  for (let length = 1; length <= text.length + 1; length++) {
    const pieces = [pieceOf(text, 0, length)];
    for (let { next } = pieces[0]; next !== null; next = pieces[pieces.length - 1].next)
      pieces.push(pieceOf(text, next, length));
    expect(pieces.map(({ content }) => content).join("")).toBe(text);
    expect(pieces.every(({ content }) => content.isWellFormed() && content.length <= Math.max(length, 2))).toBe(true);
  }
});

test("later pieces come from the first download, even where the site forbids caching", async () => {
  const versions = ["a", "b"].map((letter) =>
    typed("text/plain", letter.repeat(7000), { "cache-control": "no-store" }),
  );
  using web = await open({ "/": versions });
  expect(await web.read("/")).toMatchObject({ total_length: 7000, next_start_index: 5000 });
  expect(await web.read("/", { start_index: 5000 })).toMatchObject({
    content: "a".repeat(2000),
    next_start_index: null,
  });
  expect((await web.reply("/", { start_index: 7000 })).meta.warnings).toEqual([
    expect.stringContaining("Nothing follows"),
  ]);
  expect(web.site.hits("/")).toBe(1);
  expect((await web.read("/", { max_length: 1 })).content).toBe("b");
});

test("calls at the same time share one download", async () => {
  using web = await open({ "/": BEANS });
  await Promise.all([web.read("/"), web.read("/"), web.read("/", { start_index: 10 })]);
  expect([web.site.hits("/robots.txt"), web.site.hits("/")]).toEqual([1, 1]);
});

test("the text block has the title once, the content unchanged, the URL and the way on", () => {
  const page = {
    url: "https://site.test/",
    title: "Beans",
    content_type: "text/html",
    total_length: 30,
    next_start_index: 20,
  };
  const textOf = (content: string) => fetchPage.text?.({ ...page, content }, []);
  expect(textOf("## Beans\n\nSow  ")).toMatch(
    /^# Beans\n\n## Beans\n\nSow {2}\n\n.*https:\/\/site.test\/\n.*start_index 20/,
  );
  expect(textOf("# Beans\nSow")).toStartWith("# Beans\nSow");
  expect(textOf("---\ntitle: Beans\n---\n# Beans\nSow")).toStartWith("---");
});

test("robots.txt is checked at every hop, and a refusal names its rule", async () => {
  using other = await serveSite({ "/robots.txt": "# rules\nUser-agent: beanbot\ndisallow: /shed*\n", "/shed": BEANS });
  using web = await open({ "/go": redirectTo(`${other.origin}/shed`) }, { userAgent: "BeanBot/2 (tests)" });
  const { code, details } = await web.error("/go");
  expect([code, other.hits("/shed"), other.requests[0].headers["user-agent"]]).toEqual([
    "UPSTREAM_ERROR",
    0,
    "BeanBot/2 (tests)",
  ]);
  expect(details).toEqual({
    reason: "robots_disallowed",
    rule: "disallow: /shed*",
    line: 3,
    robots_url: `${other.origin}/robots.txt`,
  });
});

test("only a person or the operator skips robots.txt, and their copy does not serve an agent", async () => {
  const routes = { "/robots.txt": "User-agent: *\nDisallow: /", "/": BEANS };
  using web = await open(routes);
  const prompted = await runTool(
    fetchForPerson,
    { url: web.site.origin },
    { services: web.services, call: new Call() },
  );
  expect([prompted.ok, web.site.hits("/robots.txt")]).toEqual([true, 0]);
  expect((await web.error("/", { start_index: 1 })).details.reason).toBe("robots_disallowed");
  expect((await web.error("/", { ignore_robots_txt: true })).code).toBe("INVALID_INPUT");
  using heedless = await open(routes, { ignoreRobots: true });
  expect((await heedless.read("/")).title).toBe("Beans");
});

test.each<[string, Route]>([
  ["a 401", { status: 401 }],
  ["a 403", { status: 403 }],
  ["a loop", redirectTo("/robots.txt")],
  ["a web page of many empty lines", `<html>${"\n".repeat(MIB)}</html>`],
  ["a rule beyond 5 MiB", `User-agent: *\n#${"x".repeat(5 * MIB - 27)}\nDisallow: /shed`],
])("%s for robots.txt allows everything", async (_, robots) => {
  using web = await open({ "/robots.txt": robots, "/": "open" });
  expect((await web.read("/")).content).toBe("open");
});

test.each<[string, Route, RegExp]>([
  ["a 500", { status: 500 }, /HTTP 500/],
  ["a 429", { status: 429, headers: { "retry-after": "600" } }, /600 s/],
  ["silence", () => {}, /timed out/],
  ["half a file", { body: gzipSync("User-agent: *\nDisallow: /").subarray(0, 20) }, /cut short/],
])("%s for robots.txt keeps the page from being requested", async (_, robots, cause) => {
  using web = await open({ "/robots.txt": robots, "/": "open" }, { timeoutMs: 500 });
  const { message, details } = await web.error("/");
  expect([details.reason, message, web.site.hits("/")]).toEqual([
    "robots_unavailable",
    expect.stringMatching(cause),
    0,
  ]);
});

test("Crawl-delay lies between page requests, retries included", async () => {
  using web = await open({ "/robots.txt": "User-agent: *\nCrawl-delay: 0.6", "/a": [{ status: 503 }, "a"], "/b": "b" });
  const start = performance.now();
  await Promise.all([web.read("/a"), web.read("/b")]);
  const waits = web.site.requests.slice(1).map(({ at }) => at - start);
  expect(waits.map((ms, turn) => ms > turn * 595)).toEqual([true, true, true]);
});

test("a Crawl-delay past the deadline says when to come back, and held pages need no wait", async () => {
  using web = await open({ "/robots.txt": "User-agent: *\nCrawl-delay: 600", "*": "page" });
  await web.read("/a");
  const { code, message, details } = await web.error("/b");
  expect([code, message]).toEqual(["RATE_LIMITED", expect.stringContaining("Crawl-delay")]);
  expect(details.retry_after).toBeWithin(570, 601);
  expect((await web.read("/a", { start_index: 2 })).content).toBe("ge");
});

const announced =
  (type: string, mebibytes: number, start: string): Handler =>
  (_, response) =>
    response.writeHead(200, { "content-type": type, "content-length": mebibytes * MIB + 1 }).write(start);
const packed = (start: string, mebibytes: number): Reply => ({
  headers: { "content-encoding": "gzip" },
  body: Buffer.concat([gzipSync(start), ...Array(mebibytes).fill(gzipSync(Buffer.alloc(MIB, "a")))]),
});

test.each<[string, Route, string]>([
  ["an announced page", announced("text/html", 20, "<"), "20 MiB"],
  ["an announced PDF", announced("application/pdf", 50, "%PDF-1.4"), "50 MiB"],
  ["a packed page that mentions %PDF-", packed("It begins with %PDF-1.4", 20), "20 MiB"],
  ["a packed PDF", packed("%PDF-1.4", 50), "50 MiB"],
])("%s over the limit is refused by name", async (_, route, limit) => {
  using web = await open({ "/": route });
  const { message, details } = await web.error("/");
  expect([details.reason, message]).toEqual(["too_large", expect.stringContaining(limit)]);
});

test("a page that arrives cut short says so, and is not kept", async () => {
  using web = await open({ "/": [{ body: gzipSync("beans and peas").subarray(0, -10) }, "whole"] });
  expect((await web.reply("/")).meta.warnings).toEqual([expect.stringContaining("cut short")]);
  expect((await web.read("/")).content).toBe("whole");
});

test("a download that misses the deadline goes on for the next call", async () => {
  const arrival = Promise.withResolvers<void>();
  using site = await serveSite({ "/": { body: "late", after: () => arrival.promise } });
  using scout = openScout();
  expect((await scout.error("fetch", { url: site.origin }, { deadlineMs: 50 })).code).toBe("TIMEOUT");
  await until(() => site.hits("/"));
  arrival.resolve();
  expect([(await scout.ok("fetch", { url: site.origin })).data.content, site.hits("/")]).toEqual(["late", 1]);
});

test("a deadline that comes during a pause is rate limiting", async () => {
  using site = await serveSite({ "/": { status: 429, headers: { "retry-after": "10" } } });
  using scout = openScout({ ignoreRobots: true });
  expect((await scout.error("fetch", { url: site.origin }, { deadlineMs: 500 })).code).toBe("RATE_LIMITED");
});
