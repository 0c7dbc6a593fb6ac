// Where a body ends, and how it is packed.
import { expect, test } from "bun:test";
import { createServer } from "node:tls";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { runBinary } from "../support/binary.ts";
import { listen, openClient, serveRaw, TRUSTING, tlsOptions } from "../support/network.ts";
import { openScout } from "../support/scout.ts";
import { serveSite } from "../support/site.ts";

const LIST = "https://site.test/a\nhttps://site.test/b";
const UNFRAMED = "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n";

test.concurrent.each([LIST, `${LIST}\n`])(
  "a body without a length counts as truncated after a reset %#",
  async (text) => {
    using site = await serveRaw((socket) =>
      socket.write(UNFRAMED + text, () => setTimeout(() => socket.resetAndDestroy(), 20)),
    );
    using scout = openScout();
    const { urls, coverage } = await scout.all("list_sitemap_urls", { sitemap_url: `${site.origin}/list.txt` });
    expect([urls, coverage.complete]).toEqual([text.split("\n").slice(0, -1), false]);
  },
);

test("a body without a length is complete after a clean close, and only the first is requested twice", async () => {
  using site = await serveRaw((socket) => socket.end(UNFRAMED + LIST));
  const client = openClient();
  for (let i = 0; i < 3; i++) expect(await client.text(site.origin)).toBe(LIST);
  expect(site.sockets.size).toBe(4);
});

test("a body without a length that stalls times out", async () => {
  using site = await serveRaw((socket) => socket.write(UNFRAMED + LIST));
  expect((await openClient({ timeoutMs: 200 }).failure(site.origin)).details.reason).toBe("no_answer");
});

test("a body without a length is read over TLS, with the same certificate checks", async () => {
  using site = await listen(
    createServer(tlsOptions(), (socket) => socket.on("error", () => {}).on("data", () => socket.end(UNFRAMED + LIST))),
  );
  const { status, stdout } = await runBinary(["list", `https://localhost:${site.port}/l.txt`], { env: TRUSTING });
  expect([status, stdout]).toEqual([0, `${LIST}\n`]);
});

test.concurrent.each<[string, string[] | undefined, boolean | undefined]>([
  ["bytes 0-38/39", LIST.split("\n"), true],
  ["bytes 0-38/9000", ["https://site.test/a"], false],
  ["bytes 0-38/*", ["https://site.test/a"], false],
  ["bytes 10-48/49", undefined, undefined],
])("an unrequested 206 of %s gives only the entries that are complete", async (range, urls, isComplete) => {
  using site = await serveSite({ "/l.txt": { status: 206, headers: { "content-range": range }, body: LIST } });
  using scout = openScout();
  const { data, meta } = await scout.call("list_sitemap_urls", { sitemap_url: `${site.origin}/l.txt` });
  expect([data?.urls.map(({ loc }: { loc: string }) => loc), meta?.coverage?.complete]).toEqual([urls, isComplete]);
});

const PACKERS = { br: brotliCompressSync, gzip: gzipSync, deflate: deflateSync, identity: Buffer.from };

test.each(["br, gzip", "gzip, br", "deflate, identity, br", "br, gzip, deflate"])(
  "%s is decompressed",
  async (encoding) => {
    const names = encoding.split(", ") as (keyof typeof PACKERS)[];
    const body = names.reduce<Buffer>((bytes, name) => (PACKERS[name] as typeof gzipSync)(bytes), Buffer.from(LIST));
    using site = await serveSite({ "/l.txt": { headers: { "content-encoding": encoding }, body } });
    using scout = openScout();
    expect((await scout.all("list_sitemap_urls", { sitemap_url: `${site.origin}/l.txt` })).urls).toEqual(
      LIST.split("\n"),
    );
  },
);
