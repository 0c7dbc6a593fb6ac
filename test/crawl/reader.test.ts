import { expect, test } from "bun:test";
import { Call } from "../../src/base/call.ts";
import { robotsTxtOf } from "../../src/net/robots/robots-txt.ts";
import { contextOf, pagesOf, readerOf, textOf } from "../net/request-context.ts";
import { until } from "../support/network.ts";
import { openScout } from "../support/scout.ts";
import { type Handler, htmlPage, type Reply, type Route, redirectTo, serveSite } from "../support/site.ts";

const BOT_CHECK = htmlPage(
  '<h1>Verify you are human</h1><div id="challenge-form"></div>',
  "<title>Just a moment...</title>",
);
const LOGIN = htmlPage('<h1>Sign in</h1><form><input type="password"></form>', "<title>Sign in</title>");

test("each hop has its status, and a failure too", async () => {
  using site = await serveSite({ "/a": redirectTo("/b"), "/b": redirectTo("/c", 307), "/c": { status: 410 } });
  using scout = openScout();
  expect(await pagesOf(scout)(`${site.origin}/a`)).toMatchObject({
    outcome: "missing",
    status: 410,
    url: `${site.origin}/c`,
    redirects: [
      { status: 301, url: `${site.origin}/b` },
      { status: 307, url: `${site.origin}/c` },
    ],
  });
});

test("robots.txt and the guard judge every hop, and their refusals have no status", async () => {
  using hidden = await serveSite();
  using failing = await serveSite({ "*": { status: 500 } });
  using site = await serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /closed",
    "/1": redirectTo("/closed"),
    "/2": redirectTo(hidden.origin),
    "/3": redirectTo(failing.origin),
  });
  const allowedHosts = [site, failing].map(({ port }) => ({ hostname: "127.0.0.1", port: String(port) }));
  using scout = openScout({ allowPrivate: false, allowedHosts });
  const outcomes = await Promise.all([1, 2, 3].map((path) => pagesOf(scout)(`${site.origin}/${path}`)));
  expect(outcomes.map(({ error, status }) => status ?? error.details.reason)).toEqual([
    "robots_disallowed",
    "private_address",
    "robots_unavailable",
  ]);
  expect([site.hits("/closed"), hidden.requests]).toEqual([0, []]);
});

test("a step requests one address, and its chain can be taken up again", async () => {
  using site = await serveSite({ "/a": redirectTo("/b"), "/b": redirectTo("/a") });
  using scout = openScout();
  const [reader, call] = [readerOf(scout), new Call()];
  const first = await reader.step(`${site.origin}/a`, call);
  expect([first.to, site.hits("/b")]).toEqual([`${site.origin}/b`, 0]);
  const third = await reader.step(await reader.step(first, call), call);
  expect([third.error.message, third.redirects.length]).toEqual([expect.stringContaining("loop"), 2]);
});

function remembering() {
  const answers = new Map();
  return {
    recall: async (url: string) => answers.get(url),
    keep: (step) => void ("facts" in step && answers.set(step.url, { answer: step, isFresh: false })),
  };
}

test("validators go to their own address alone, and a 304 renews them", async () => {
  const page: Handler = ({ headers }, response) =>
    headers["if-none-match"]
      ? response.writeHead(304, { etag: "2" }).end()
      : response.writeHead(200, { etag: "1" }).end("x");
  using site = await serveSite({ "/old": redirectTo("/new"), "/new": page });
  using scout = openScout();
  const read = pagesOf(scout, { memory: remembering() });
  await read(`${site.origin}/old`);
  expect(await read(`${site.origin}/old`)).toMatchObject({ outcome: "ok", content: "x", validators: { etag: "2" } });
  expect(site.requests.filter(({ headers }) => headers["if-none-match"]).map(({ path }) => path)).toEqual(["/new"]);
});

test.each([
  ["the answer's own second", "Fri, 01 May 2026 10:00:00 GMT", undefined],
  ["the second before", "Fri, 01 May 2026 09:59:59 GMT", "Fri, 01 May 2026 09:59:59 GMT"],
])("a Last-Modified of %s", async (_, modified, sent) => {
  const headers = { date: "Fri, 01 May 2026 10:00:00 GMT", "last-modified": modified };
  using site = await serveSite({ "/": { headers, body: "x" } });
  using scout = openScout();
  const read = pagesOf(scout, { memory: remembering() });
  for (const _ of [1, 2]) await read(`${site.origin}/`);
  expect(site.requests.at(-1)?.headers["if-modified-since"]).toBe(sent);
});

test("a body that is not wanted is not waited for, and spoils no other caller's copy", async () => {
  const headers = { "content-type": "application/zip" };
  using site = await serveSite({
    "/f": [(_, response) => response.writeHead(200, headers).write("PK"), { headers, body: "PK" }],
  });
  using scout = openScout();
  const skipped = await pagesOf(scout, { usesCache: true, kinds: new Set(["html"]) })(`${site.origin}/f`);
  expect([skipped.outcome, skipped.content]).toEqual(["ok", undefined]);
  expect(textOf(await pagesOf(scout, { usesCache: true })(`${site.origin}/f`))).toBe("PK");
});

test("only cancellation rejects", async () => {
  using site = await serveSite({ "/held": () => {} });
  using scout = openScout();
  const call = new Call();
  const outcome = pagesOf(scout, {}, call)(`${site.origin}/held`).catch(({ details }) => details.reason);
  await until(() => site.hits("/held"));
  call.cancel();
  expect(await outcome).toBe("cancelled");
});

test.each<[string, Reply]>([
  ["a 406", { status: 406 }],
  ["a 500", { status: 500 }],
  ["nothing", { body: "" }],
  ["a missing twin", redirectTo("/p.md")],
  ["a forbidden twin", redirectTo("/raw/p")],
  ["a loop", redirectTo("/p")],
])("a site that answers Markdown with %s is asked for HTML", async (_, { status = 200, headers }) => {
  using site = await serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /raw",
    "/p": (request, response) =>
      request.headers.accept?.includes("markdown") ? response.writeHead(status, headers).end() : response.end("html"),
  });
  using scout = openScout();
  const { data } = await scout.ok("fetch", { url: `${site.origin}/p` });
  expect([data.content, data.url]).toEqual(["html", `${site.origin}/p`]);
});

test.each<[string, Route, string | undefined]>([
  ["a bot check at 200", BOT_CHECK, "bot_check"],
  ["a bot check at 403", { ...BOT_CHECK, status: 403, gzip: true }, "bot_check"],
  ["a bot check at 503", { ...BOT_CHECK, status: 503 }, "bot_check"],
  ["a marked 202", { status: 202, headers: { "x-amzn-waf-action": "challenge" } }, "bot_check"],
  ["a marked 429", { status: 429, headers: { "x-vercel-mitigated": "challenge" } }, "bot_check"],
  ["a redirect to a login", redirectTo("/login?token=hush"), "login"],
  ["a redirect to a login that robots.txt forbids", redirectTo("/account/sign-in?token=hush"), "login"],
  ["a login in place of the page", LOGIN, "login"],
  ["a plain 403", { ...htmlPage("<h1>Forbidden</h1>"), status: 403 }, undefined],
  ["a page", htmlPage("<p>Tea</p>"), undefined],
])("whether %s is a wall", async (_, route, blocker) => {
  using site = await serveSite({ "/robots.txt": "User-agent: *\nDisallow: /account", "/": route, "*": LOGIN });
  using scout = openScout();
  const { error } = await pagesOf(scout)(`${site.origin}/`);
  expect([error?.details.blocked_by, site.hits("/")]).toEqual([blocker, 1]);
  expect(error?.message ?? "").not.toContain("hush");
});

test("a robots.txt past the limit is known to be cut, and a 408 leaves its rules unknown", async () => {
  using long = await serveSite({ "/robots.txt": `User-agent: *\n${`# ${"x".repeat(997)}\n`.repeat(5300)}` });
  using late = await serveSite({ "/robots.txt": { status: 408 } });
  using scout = openScout();
  const call = new Call();
  expect(await robotsTxtOf(long.origin, contextOf(scout))).toMatchObject({ isCut: true, isUnavailable: false });
  expect((await robotsTxtOf(late.origin, contextOf(scout))).isUnavailable).toBe(true);
  await pagesOf(scout, {}, call)(`${long.origin}/p`);
  expect([...call.warnings].join()).toContain("5 MiB");
});

test.each([
  [["/b", "/b"], "ok"],
  [["/b", "/c"], "failed"],
])("Location sent as %j", async (location, outcome) => {
  using site = await serveSite({ "/a": (_, response) => response.writeHead(302, { location }).end(), "/b": "b" });
  using scout = openScout();
  expect([(await pagesOf(scout)(`${site.origin}/a`)).outcome, site.hits("/b,%20/c")]).toEqual([outcome, 0]);
});

test.concurrent.each<[string, number, string]>([
  ["comes slowly is read", 8, "<<<<<<<<"],
  ["stalls times out", 2, "no_answer"],
  ["breaks off fails", 0, "connection_reset"],
])("a small page that %s", async (_, sent, result) => {
  const dribble: Handler = async ({ socket }, response) => {
    response.writeHead(200, { "content-type": "text/html", "content-length": 8 }).flushHeaders();
    for (let i = 0; i < sent; i++, await Bun.sleep(100)) response.write("<");
    if (sent === 0) response.write("<", () => socket.destroy());
  };
  using site = await serveSite({ "/p": dribble });
  using scout = openScout({ timeoutMs: 500 });
  const got = await pagesOf(scout)(`${site.origin}/p`);
  expect(got.error?.details.reason ?? textOf(got)).toBe(result);
});
