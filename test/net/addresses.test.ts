// A name with several addresses. Both are loopback, on one port.
import { expect, test } from "bun:test";
import { createServer } from "node:net";
import { openClient } from "../support/network.ts";
import { serveSite } from "../support/site.ts";

const onLinux = test.skipIf(process.platform !== "linux");

async function serveSilence(port: number) {
  const silent = { connections: 0, [Symbol.dispose]: () => server.close() };
  const server = createServer((socket) => {
    silent.connections++;
    socket.on("error", () => {}).resume();
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.2", resolve));
  return silent;
}

onLinux("a silent address is left for the next, which is then kept", async () => {
  using site = await serveSite({ "*": "here" });
  using silent = await serveSilence(site.port);
  let lookups = 0;
  const client = openClient({ timeoutMs: 60_000, resolve: async () => ["127.0.0.2", "127.0.0.1"].slice(lookups++) });
  for (const path of ["/a", "/b"]) expect(await client.text(`http://site.test:${site.port}${path}`)).toBe("here");
  expect([silent.connections, lookups]).toEqual([1, 1]);
});

onLinux("a slow first address may still win, and is then not raced again", async () => {
  using site = await serveSite({ "*": { body: "here", after: () => Bun.sleep(700) } });
  using silent = await serveSilence(site.port);
  const client = openClient({ resolve: async () => ["127.0.0.1", "127.0.0.2"] });
  for (const path of ["/a", "/b"]) expect(await client.text(`http://site.test:${site.port}${path}`)).toBe("here");
  expect([silent.connections, site.requests.length]).toEqual([1, 2]);
});

test("an address is checked without a request", async () => {
  using site = await serveSite();
  const { signal } = new AbortController();
  const guarded = openClient({ allowPrivate: false });
  await expect(guarded.checkAddress(`http://site.test:${site.port}/`, signal)).rejects.toThrow("private or local");
  await openClient().checkAddress(site.origin, signal);
  await openClient({ allowPrivate: false, resolve: async () => [] }).checkAddress("http://site.test/", signal);
  expect(site.requests).toEqual([]);
});
