// The binary's standard streams, line by line.
import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { BINARY, runBinary, scratchFolder } from "../support/binary.ts";
import { toolCall } from "../support/mcp.ts";
import { until } from "../support/network.ts";
import { htmlPage, series, serveSite, urlset } from "../support/site.ts";

const FLAGS = ["--stdio", "--allow-private", "--render", "never"];
const lineOf = (message: object, id = 1) => `${JSON.stringify({ ...message, id })}\n`;
const messagesIn = (output: string) =>
  output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

function start(...flags: string[]) {
  const folder = scratchFolder();
  const child = spawn(BINARY, [...FLAGS, ...flags], { cwd: folder.path, env: {} });
  const dispose = () => {
    child.kill("SIGKILL");
    folder[Symbol.dispose]();
  };
  return { child, exited: once(child, "exit").then(([status]) => status), [Symbol.dispose]: dispose };
}

test("only protocol reaches standard output, and calls are answered whole after the input ends", async () => {
  using site = await serveSite({
    "/large.xml": urlset(series("/page-", 10_000)),
    "/page": htmlPage('<style>}{</style><script type="application/ld+json">{</script><p>Beans'),
    "/broken.pdf": "%PDF-1.4\nnothing",
  });
  const calls = [
    toolCall("list_sitemap_urls", { sitemap_url: `${site.origin}/large.xml`, limit: 10_000 }),
    toolCall("fetch", { url: `${site.origin}/page` }),
    toolCall("fetch", { url: `${site.origin}/broken.pdf` }),
  ];
  const { stdout, stderr, status } = await runBinary(FLAGS, { input: `hush, no JSON\n${calls.map(lineOf).join("")}` });
  const results = messagesIn(stdout).sort((a, b) => a.id - b.id);
  expect([status, ...results.map(({ result }) => result.isError)]).toEqual([0, false, false, true]);
  expect(results[0].result.structuredContent.data.urls).toHaveLength(10_000);
  expect(stderr.match(/"tool":/g)).toHaveLength(3);
  expect(stderr).not.toContain("hush");
});

test("SIGTERM lets a running call finish", async () => {
  using server = start();
  const terminate = async () => {
    server.child.kill("SIGTERM");
    await Bun.sleep(200);
  };
  using site = await serveSite({ "/a.xml": { body: urlset(["/last"]), after: terminate } });
  server.child.stdin.write(lineOf(toolCall("list_sitemap_urls", { sitemap_url: `${site.origin}/a.xml` })));
  expect([await text(server.child.stdout), await server.exited]).toEqual([expect.stringContaining("/last"), 0]);
});

test("a client that closes the log is still answered", async () => {
  using server = start();
  let output = "";
  server.child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  server.child.stderr.destroy();
  for (const id of [1, 2, 3]) {
    server.child.stdin.write(lineOf(toolCall("fetch", {}), id));
    await until(() => output.split("\n").length > id || server.child.exitCode !== null);
  }
  server.child.stdin.end();
  expect([messagesIn(output).map(({ id }) => id), await server.exited]).toEqual([[1, 2, 3], 0]);
});

const request = (id: unknown, method: string, params?: unknown) => ({ jsonrpc: "2.0", id, method, params });

async function repliesTo(lines: unknown[], flags: string[] = []) {
  const input = lines.map((line) => JSON.stringify(line)).join("\r\n");
  return messagesIn((await runBinary([...FLAGS, ...flags], { input })).stdout);
}

test("a batch gets one reply, in which a faulty member has an error of its own", async () => {
  const batch = [
    toolCall("fetch", {}),
    { jsonrpc: "2.0", method: "notifications/initialized" },
    request(2, "ping"),
    { id: 3 },
  ];
  const [replies, ...others] = await repliesTo([batch]);
  const codes = Object.fromEntries(replies.map(({ id, error }) => [id, error?.code]));
  expect([codes, replies.length, others]).toEqual([{ 1: undefined, 2: undefined, 3: -32600 }, 3, []]);
});

test.each([
  ["tools/list", { cursor: null }, undefined],
  ["prompts/list", null, undefined],
  ["tools/call", { name: "fetch", arguments: null, _meta: null }, undefined],
  ["tools/list", { cursor: 7 }, -32602],
  ["tools/call", { name: 7 }, -32602],
  ["initialize", {}, -32602],
])("%s with %j gives the error %p, in one line", async (method, params, code) => {
  const [{ error }] = await repliesTo([request(0, method, params)]);
  expect(error?.code).toBe(code);
  expect(error?.message ?? "").not.toContain("\n");
});

test("the request with the id 0 can be cancelled", async () => {
  using site = await serveSite({ "*": () => {} });
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 0 } };
  const replies = await repliesTo([{ ...toolCall("fetch", { url: site.origin }), id: 0 }, cancel, request(1, "ping")]);
  expect(replies.map(({ id }) => id)).toEqual([1]);
});

test("--tools serves only those, and no text names another", async () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "tests", version: "1" } };
  const lines = [
    request(2, "initialize", hello),
    request(3, "tools/list"),
    request(4, "prompts/list"),
    toolCall("fetch", {}),
  ];
  const replies = await repliesTo(lines, ["--tools", "search_site, outline_site"]);
  const [call, { result: greeting }, { result: list }, prompts] = replies.sort((a, b) => a.id - b.id);
  expect(list.tools.map(({ name }) => name).sort()).toEqual(["outline_site", "search_site"]);
  expect([call.error.code, prompts.result.prompts]).toEqual([-32602, []]);
  expect(greeting.instructions).toContain("search_site");
  expect(JSON.stringify([greeting, list])).not.toMatch(/\bfetch\b|ask_site|_frontier|_sitemap/);
});

test("--tools takes advice to call another tool out of warnings and errors", async () => {
  using site = await serveSite({ "/sitemap.xml": "{origin}/a\n{origin}/b\n", "/fetch": "Some words." });
  const lines = [
    toolCall("build_crawl_frontier", { seed_url: site.origin, rules: { order: "newest" } }),
    { ...toolCall("list_sitemap_urls", { sitemap_url: `${site.origin}/fetch` }), id: 2 },
  ];
  const replies = await repliesTo(lines, ["--allow-private", "--tools", "build_crawl_frontier,list_sitemap_urls"]);
  const [{ meta }, { error }] = replies.sort((a, b) => a.id - b.id).map(({ result }) => result.structuredContent);
  expect(meta.warnings).toEqual(["The URLs have no dates, so this order does not tell what is newest."]);
  expect(error.message).toMatch(/\/fetch: This is not a sitemap.* from its address\.$/);
});

test("calls wait while replies are unread, and such a client does not outlast SIGTERM", async () => {
  using site = await serveSite({ "/a.txt": "word ".repeat(200_000) });
  using server = start("--deadline", "2000");
  let answered = 0;
  server.child.stderr.on("data", (chunk) => {
    answered += String(chunk).split("\n").length - 1;
  });
  const call = toolCall("fetch", { url: `${site.origin}/a.txt`, max_length: 1_000_000 });
  for (let id = 0; id < 200; id++) server.child.stdin.write(lineOf(call, id));
  await until(() => answered > 0);
  server.child.kill("SIGTERM");
  expect(await server.exited).toBe(0);
  expect(answered).toBeLessThan(100);
});
