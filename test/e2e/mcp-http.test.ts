// The binary's HTTP server, on the wire.

import { expect, test } from "bun:test";
import { connect } from "node:net";
import { VERSION } from "../../src/base/product.ts";
import { isForeign } from "../../src/frontends/mcp/http.ts";
import { runBinary, startHttpServer } from "../support/binary.ts";
import { post, toolCall } from "../support/mcp.ts";
import { until } from "../support/network.ts";
import { series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const listing = (sitemap_url: string, meta?: object) =>
  toolCall("list_sitemap_urls", { sitemap_url, recursive: true }, meta);
const statusOf = async (...request: Parameters<typeof post>) => (await post(...request)).status;

test("a token guards /mcp, and not /health", async () => {
  await using server = await startHttpServer(["--token", "hush"]);
  const given = ["", "Bearer", "Bearer hus", "Bearer hushh", "Basic hush", "hush", "Bearer hush", "bearer hush"];
  const statuses = given.map((authorization) => statusOf(server.url, PING, { headers: { authorization } }));
  expect(await Promise.all(statuses)).toEqual([401, 401, 401, 401, 401, 401, 200, 200]);
  expect((await fetch(server.url)).status).toBe(401);
  expect(await (await fetch(new URL("/health", server.url))).json()).toEqual({ status: "healthy", version: VERSION });
});

test("on loopback a foreign Host or Origin gets 403", async () => {
  await using server = await startHttpServer();
  const foreign = [
    { host: "site.test" },
    { host: "localhost.site.test" },
    { origin: "https://site.test" },
    { origin: "null" },
  ];
  const own = [{ host: "localhost:1" }, { host: "[::1]" }, { origin: "http://localhost:6274" }];
  const statuses = [...foreign, ...own].map((headers) => statusOf(server.url, PING, { headers }));
  expect(await Promise.all(statuses)).toEqual([403, 403, 403, 403, 200, 200, 200]);
});

test("beyond loopback any Host passes, and only its own Origin", () => {
  const judge = (headers: object) =>
    isForeign(new Request("http://a.test/", { headers: { host: "a.test", ...headers } }), false);
  expect([{}, { origin: "https://a.test" }, { origin: "https://b.test" }, { origin: "null" }].map(judge)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("bad requests are refused, and the server lives on", async () => {
  await using server = await startHttpServer();
  const padded = (bytes: number) => JSON.stringify(PING).padEnd(bytes);
  const statuses = [];
  for (const body of [padded(2 ** 20 + 1), padded(8 * 2 ** 20), "{", "", "null", "[null]", "{}", padded(2 ** 20)]) {
    statuses.push(await statusOf(server.url, body));
  }
  expect(statuses).toEqual([413, 413, 400, 400, 400, 400, 400, 200]);
  expect([(await fetch(server.url)).status, await statusOf(`${server.url}/other`, PING)]).toEqual([405, 404]);
});

test("a port that is taken ends the program with a message", async () => {
  await using server = await startHttpServer();
  const { status, stderr } = await runBinary(["--port", new URL(server.url).port]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("--port")]);
});

test("calls wait their turn, and only a full queue gives 429", async () => {
  const release = Promise.withResolvers<void>();
  using site = await serveSite({ "/a.xml": { body: urlset(["/a"]), after: () => release.promise } });
  await using server = await startHttpServer();
  const call = JSON.stringify(listing(`${site.origin}/a.xml`));
  const many = series("", 100).map(() => statusOf(server.url, call));
  const answered: Response[] = [];
  await until(() => site.hits("/a.xml"));
  await Bun.sleep(200);
  const large = series("", 70).map(async () => answered.push(await post(server.url, call.padEnd(2 ** 20))));
  await until(() => answered.length > 0);
  expect([answered[0].status, answered[0].headers.get("retry-after"), await statusOf(server.url, PING)]).toEqual([
    429,
    "1",
    200,
  ]);
  release.resolve();
  await Promise.all(large);
  expect(new Set(await Promise.all(many))).toEqual(new Set([200]));
  expect(await statusOf(server.url, call)).toBe(200);
});

test.each([undefined, { progressToken: 1 }])("hanging up stops the downloads, with _meta %j", async (meta) => {
  let open = 0;
  using site = await serveSite({
    "/index.xml": sitemapIndex(series("/child-", 30)),
    "*": (request) => {
      open++;
      request.socket.on("close", () => open--);
    },
  });
  await using server = await startHttpServer();
  const hangUp = new AbortController();
  post(server.url, listing(`${site.origin}/index.xml`, meta), { signal: hangUp.signal }).catch(() => {});
  await until(() => open > 0);
  hangUp.abort();
  await until(() => open === 0 && server.log().includes("cancelled"));
  expect(site.requests.length).toBeLessThanOrEqual(6);
});

test("a cancellation stops only its own client's call", async () => {
  const release = Promise.withResolvers<void>();
  using site = await serveSite({ "*": { body: urlset(["/a"]), after: () => release.promise } });
  await using server = await startHttpServer();
  const from = (client: string) => ({ headers: { "mcp-session-id": client } });
  const [first, second] = ["one", "two"].map((client) =>
    post(server.url, listing(`${site.origin}/${client}`), from(client)),
  );
  await until(() => site.requests.length === 2);
  await post(server.url, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } }, from("one"));
  const cancelled = await first;
  expect([cancelled.status, cancelled.headers.get("content-type")]).toEqual([200, "text/event-stream"]);
  expect(await cancelled.text()).not.toContain("data:");
  release.resolve();
  expect((await (await second).json()).result.isError).toBe(false);
});

test.each([undefined, { progressToken: 1 }])("SIGTERM lets a running call finish, with _meta %j", async (meta) => {
  const release = Promise.withResolvers<void>();
  using site = await serveSite({ "/a.xml": { body: urlset(["/last"]), after: () => release.promise } });
  await using server = await startHttpServer();
  const answer = post(server.url, listing(`${site.origin}/a.xml`, meta)).then((response) => response.text());
  await until(() => site.hits("/a.xml"));
  await post(server.url, PING);
  server.child.kill("SIGTERM");
  await until(async () => (await statusOf(server.url, PING).catch(() => 0)) !== 200);
  release.resolve();
  expect([await answer, await server.child.exited]).toEqual([expect.stringContaining("/last"), 0]);
});

test("each call logs one line, with no secrets", async () => {
  using site = await serveSite({ "/hush-path?key=hush-query": urlset(["/a"]) });
  await using server = await startHttpServer(["--token", "hush-token"]);
  const headers = { authorization: "Bearer hush-token" };
  const origin = site.origin.replace("//", "//hush-user:hush-password@");
  for (const url of [`${origin}/hush-path?key=hush-query`, `${origin}/hush-missing`, "ftp://hush"]) {
    await post(server.url, listing(url), { headers });
  }
  await until(() => server.log().includes("INVALID_INPUT"));
  const lines = server.log().trim().split("\n").slice(1);
  expect(server.log()).not.toContain("hush");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { tool: "list_sitemap_urls", host: `127.0.0.1:${site.port}`, outcome: "ok" },
    { outcome: "UPSTREAM_ERROR", reason: "http_status" },
    { outcome: "INVALID_INPUT" },
  ]);
});

test("a batch gets a batch, and null stands for what is left out", async () => {
  await using server = await startHttpServer();
  const replyTo = async (body: object) => (await post(server.url, body)).json();
  expect(await replyTo([PING])).toEqual([{ jsonrpc: "2.0", id: 1, result: {} }]);
  const list = { ...PING, id: 2, method: "tools/list", params: { cursor: null } };
  const [call, tools] = await replyTo([toolCall("fetch", null as never), list]);
  expect([call.result.structuredContent.error.message, tools.result.tools.length > 0]).toEqual([
    "url: is required. Add it.",
    true,
  ]);
  expect(await statusOf(server.url, [])).toBe(400);
});

test("a client that stops reading does not outlast SIGTERM", async () => {
  using site = await serveSite({ "/a.xml": urlset(series(`/${"x".repeat(300)}`, 10_000)) });
  await using server = await startHttpServer(["--deadline", "2000"]);
  const body = JSON.stringify(toolCall("list_sitemap_urls", { sitemap_url: `${site.origin}/a.xml`, limit: 10_000 }));
  const headers = "Host: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1")
    .pause()
    .on("error", () => {});
  socket.write(`POST /mcp HTTP/1.1\r\n${headers}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  await until(() => server.log().includes("list_sitemap_urls"));
  server.child.kill("SIGTERM");
  expect(await server.child.exited).toBe(0);
  socket.destroy();
});
