import { expect, test } from "bun:test";
import { createServer } from "node:https";
import { type Environment, Proxies, parseProxy } from "../../src/net/proxies.ts";
import { runBinary } from "../support/binary.ts";
import { closedOrigin, listen, openClient, serveProxy, serveRaw, tlsOptions } from "../support/network.ts";
import { serveSite } from "../support/site.ts";

const hostsFor = (url: string, environment: Environment) =>
  new Proxies([], environment).routesFor(new URL(url)).map(({ host }) => host);

test.each<[Environment, string, string[]]>([
  [{ HTTP_PROXY: "http://p:1", HTTPS_PROXY: "q:2" }, "http", ["p:1"]],
  [{ HTTP_PROXY: "http://p:1", HTTPS_PROXY: "q:2" }, "https", ["q:2"]],
  [{ https_proxy: "p:1", HTTPS_PROXY: "q:2" }, "https", ["p:1"]],
  [{ HTTPS_PROXY: " ", ALL_PROXY: "p:1" }, "https", ["p:1"]],
  [{ HTTPS_PROXY: "p:1", ALL_PROXY: "socks5://q:2" }, "https", ["p:1"]],
  [{ HTTP_PROXY: "p:1" }, "https", []],
  [{ ALL_PROXY: "socks5://q:2", no_proxy: "site.test" }, "https", []],
])("%j sends %s through %j", (environment, scheme, expected) => {
  expect(hostsFor(`${scheme}://site.test/`, environment)).toEqual(expected);
});

test.each([
  ["*", "site.test", true],
  ["a.test, SITE.test", "www.site.test", true],
  [".site.test", "site.test.", true],
  ["*.site.test", "a.site.test", true],
  ["site.test", "offsite.test", false],
  ["site.test:80", "site.test", true],
  ["site.test:81", "site.test", false],
  ["10.0.0.0/8", "10.1.2.3", true],
  ["10.0.0.0/8", "[::1]", false],
  ["::1", "[::1]:81", true],
  [",", "localhost", false],
])("NO_PROXY=%s, for %s, gives %p", (NO_PROXY, host, isDirect) => {
  expect(hostsFor(`http://${host}/`, { HTTP_PROXY: "p:1", NO_PROXY })).toEqual(isDirect ? [] : ["p:1"]);
});

test("a password that needed escaping does not turn the user name into a host", () => {
  expect(["http://ann:12/3@p:1", "ann:#@p:1", "socks5://p:1"].map(parseProxy)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test.each(["HTTP_PROXY", "ALL_PROXY", "all_proxy"])(
  "SOCKS in %s is an error, never a direct connection",
  async (name) => {
    using site = await serveSite({ "*": "direct" });
    using socks = await serveRaw((socket) => socket.destroy());
    const env = { [name]: `socks5://ann:hush@127.0.0.1:${socks.port}` };
    const { status, stderr } = await runBinary(["fetch", site.origin], { env });
    expect([status, site.requests]).toEqual([1, []]);
    expect(stderr).toMatch(/^(?!.*hush).*SOCKS/s);
  },
);

test("the binary uses its proxy for loopback too, unless NO_PROXY says otherwise", async () => {
  using site = await serveSite({ "/page": "here" });
  using proxy = await serveProxy(site.port);
  const fetchWith = (env: Record<string, string>) =>
    runBinary(["fetch", `${site.origin}/page`, "--ignore-robots-txt"], { env });
  await fetchWith({ HTTP_PROXY: proxy.origin });
  await fetchWith({ HTTP_PROXY: proxy.origin, NO_PROXY: "127.0.0.1" });
  expect([proxy.asked, site.hits("/page")]).toEqual([[`${site.origin}/page`], 2]);
});

test("a proxy may have a private address, but is not used to reach one", async () => {
  using site = await serveSite({ "/": "here" });
  using proxy = await serveProxy(site.port);
  const resolve = async (name: string) => (name === "inner.test" ? ["127.0.0.1"] : []);
  const client = openClient({ allowPrivate: false, proxies: [proxy.origin], resolve });
  for (const url of [site.origin, "http://inner.test/"]) {
    expect((await client.failure(url)).details.reason).toBe("private_address");
  }
  expect([await client.text("http://site.test/"), proxy.asked]).toEqual(["here", ["http://site.test/"]]);
});

test("a pool rotates, and tries last the proxies that are dead, silent, untrusted or locked", async () => {
  using site = await serveSite({ "/": "here" });
  using first = await serveProxy(site.port);
  using second = await serveProxy(site.port);
  using locked = await serveProxy(site.port, "ann:hush");
  using silent = await serveRaw(() => {});
  using untrusted = await listen(createServer(tlsOptions()));
  const broken = [await closedOrigin(), silent.origin, `https://127.0.0.1:${untrusted.port}`, locked.origin];
  const client = openClient({ proxies: [...broken, first.origin, second.origin], timeoutMs: 500 });
  for (let i = 0; i < 8; i++) expect(await client.text("http://site.test/")).toBe("here");
  expect([first.asked.length, second.asked.length, silent.sockets.size]).toEqual([4, 4, 1]);
});

test("a dead proxy is named, and not bypassed", async () => {
  using site = await serveSite({ "/": "here" });
  const dead = await closedOrigin();
  const { message } = await openClient({ proxies: [dead.replace("//", "//ann:hush@")] }).failure(site.origin);
  expect([message, site.requests]).toEqual([expect.stringContaining(`The proxy ${new URL(dead).host} could not`), []]);
});

test.each(["plain", "p@ss:w/rd%41 é", ""])(
  "the proxy password %p is decoded, and stays with the proxy",
  async (password) => {
    using site = await serveSite({ "/": "here" });
    using proxy = await serveProxy(site.port, `an@n:${password}`);
    const proxies = [proxy.origin.replace("//", `//an%40n:${encodeURIComponent(password)}@`)];
    expect(await openClient({ proxies }).text("http://site.test/")).toBe("here");
    expect(site.requests[0].headers.authorization).toBeUndefined();
  },
);

test.each(["http", "https"])("wrong proxy credentials for %s say so, without the password", async (scheme) => {
  using site = await serveSite();
  using proxy = await serveProxy(site.port, "ann:right");
  const client = openClient({ proxies: [proxy.origin.replace("//", "//ann:hush@")] });
  expect((await client.failure(`${scheme}://site.test/`)).message).toMatch(/^(?!.*hush).*credentials.*407/);
});
