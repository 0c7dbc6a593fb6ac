import { expect, test } from "bun:test";
import { retryAfterMs } from "../../src/net/http-time.ts";
import { closedOrigin, failureOf, openClient, serveRaw, until } from "../support/network.ts";
import { type Handler, type Reply, serveSite } from "../support/site.ts";

const reset: Handler = (request) => request.socket.destroy();
const cutShort: Handler = (request, response) =>
  response.writeHead(200, { "content-length": 100 }).write("half", () => request.socket.destroy());
const wait = (status: number, seconds: string): Reply => ({ status, headers: { "retry-after": seconds } });

test.concurrent.each<[string, Reply | Handler]>([
  ["a reset", reset],
  ["a reset in the body", cutShort],
  ["429", wait(429, "0")],
  ["408", { status: 408 }],
  ["a range", { status: 206, headers: { "content-range": "bytes 0-3/9" }, body: "half" }],
  ["502", { status: 502 }],
  ["503", { status: 503 }],
  ["504", { status: 504 }],
])("%s is retried twice, and no more", async (_, fault) => {
  using mending = await serveSite({ "/": [fault, fault, "whole"] });
  using broken = await serveSite({ "/": fault });
  const [text] = await Promise.all([openClient().text(mending.origin), openClient().failure(broken.origin)]);
  expect([text, broken.hits("/")]).toEqual(["whole", 3]);
});

test.concurrent.each([429, 503])("Retry-After on a %d is kept and announced", async (status) => {
  using site = await serveSite({ "/": [wait(status, "1"), "now"] });
  const client = openClient();
  expect([await client.text(site.origin), client.waits]).toEqual(["now", [1000]]);
  expect(site.requests[1].at - site.requests[0].at).toBeGreaterThan(990);
});

test.concurrent.each([429, 503])("retries of a %d stop when their waits would outlast the deadline", async (status) => {
  using site = await serveSite({ "/": wait(status, "1") });
  const error = await openClient({ maxWaitMs: 1900 }).failure(site.origin);
  expect([error.code, error.details.retry_after]).toEqual(["RATE_LIMITED", 1]);
  expect(site.hits("/")).toBeLessThan(3);
});

test.each<[string, number | undefined]>([
  ["7", 7000],
  ["7, 7", 7000],
  ["0.5", 500],
  ["soon", undefined],
  ["-1", undefined],
  ["Sat, 01 Jan 2000 00:00:00 GMT", 0],
  ["Sun, 06 Nov 2022 08:49:37 GMT", 37_000],
  ["Sunday, 06-Nov-22 08:49:37 GMT", 37_000],
  ["Sun Nov  6 08:49:37 2022", 37_000],
  ["9".repeat(400), Number.MAX_SAFE_INTEGER],
])("Retry-After %# is read by the site's clock, in any time zone", (value, ms) => {
  const zone = process.env.TZ;
  process.env.TZ = "Asia/Tokyo";
  const read = retryAfterMs(new Headers({ "retry-after": value, date: "Sun, 06 Nov 2022 08:49:00 GMT" }));
  process.env.TZ = zone ?? "UTC";
  expect(read).toBe(ms);
});

test.each([
  [400, /check the address/],
  [401, /--header/],
  [403, /--user-agent/],
  [404, /Nothing is at this address/],
  [500, /server is failing/],
])("HTTP %d has its own message, and is not retried", async (status, remedy) => {
  using site = await serveSite({ "/": { status } });
  const { code, message, details } = await openClient().failure(site.origin);
  expect([code, details.status, site.hits("/")]).toEqual(["UPSTREAM_ERROR", status, 1]);
  expect(message).toMatch(remedy);
});

test("DNS, a refused connection and another protocol each have their own message", async () => {
  using other = await serveRaw((socket) => socket.end("220 mail ready\r\n\r\n"));
  const failures = [
    await openClient({ resolve: () => Promise.reject(new Error("no such name")) }).failure("http://site.test/"),
    await openClient({ resolve: () => new Promise(() => {}), timeoutMs: 20 }).failure("http://site.test/"),
    await openClient().failure(await closedOrigin()),
    await openClient().failure(other.origin),
    await openClient().failure(other.origin.replace("http", "https")),
  ];
  expect(failures.map(({ code, message }) => `${code} ${message}`)).toEqual(
    [
      /^UPSTREAM_ERROR DNS has no address.*--proxy-url/,
      /^TIMEOUT DNS gave no answer/,
      /^UPSTREAM_ERROR .* refused the connection.*--proxy-url/,
      /^UPSTREAM_ERROR .* valid HTTP/,
      /^UPSTREAM_ERROR The TLS handshake.*only http:/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.concurrent.each<[string, Handler]>([
  ["before the headers", () => {}],
  ["in the body", (_, response) => response.write("start")],
])("silence %s times out, and the connection is closed", async (_, route) => {
  let isClosed = false;
  using site = await serveSite({
    "/": (request, response) => {
      request.socket.on("close", () => {
        isClosed = true;
      });
      route(request, response);
    },
  });
  const error = await openClient({ timeoutMs: 300 }).failure(site.origin);
  expect([error.code, error.details.reason]).toEqual(["TIMEOUT", "no_answer"]);
  await until(() => isClosed);
});

test.concurrent("a very slow download is stopped after ten times the time-out", async () => {
  using site = await serveSite({
    "/": async (request, response) => {
      for (; !request.socket.destroyed; await Bun.sleep(5)) response.write(".");
    },
  });
  const error = await openClient({ timeoutMs: 200 }).failure(site.origin);
  expect([error.code, error.details.reason]).toEqual(["TIMEOUT", "too_slow"]);
});

test("requests share a connection, even after a 404", async () => {
  const answers = ["200 OK", "404 Not Found", "200 OK", "404 Not Found", "200 OK"];
  using site = await serveRaw((socket) => socket.write(`HTTP/1.1 ${answers.shift()}\r\ncontent-length: 2\r\n\r\nok`));
  const client = openClient();
  while (answers.length > 0) await client.text(`http://site.test:${site.port}/`).catch(() => {});
  expect(site.sockets.size).toBe(1);
});

test("a cancelled request gives its place to the next", async () => {
  using site = await serveSite({ "/held": () => {}, "/next": "next" });
  const [client, cancel] = [openClient({ concurrency: 1 }), new AbortController()];
  const held = [1, 2].map(() => failureOf(client.text(`${site.origin}/held`, { signal: cancel.signal })));
  const next = client.text(`${site.origin}/next`);
  await until(() => site.hits("/held"));
  cancel.abort();
  await Promise.all(held);
  expect([await next, site.hits("/held")]).toEqual(["next", 1]);
});
