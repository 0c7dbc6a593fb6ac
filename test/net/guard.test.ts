import { expect, test } from "bun:test";
import { type HostAndPort, isPublicAddress, parseHostAndPort } from "../../src/net/addresses.ts";
import { AddressGuard } from "../../src/net/guard.ts";
import { parseTarget } from "../../src/net/target.ts";
import { runBinary } from "../support/binary.ts";
import { failureOf, openClient } from "../support/network.ts";
import { openScout } from "../support/scout.ts";
import { redirectTo, serveSite, urlset } from "../support/site.ts";

// Addresses other than loopback are only judged here. Nothing is sent to them, and no name is looked up.
const PUBLIC =
  "1.0.0.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1";
const PRIVATE = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.0.1 172.16.0.0 172.31.255.255
  192.0.0.1 192.0.2.1 192.168.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1
  ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:a00:1::1
  fc00::1 fd12::1 fe80::1 fec0::1 ff02::1 nonsense`;

function guardFor(answer: string[], ...allowed: string[]) {
  const allowedHosts = allowed.map((host) => parseHostAndPort(host) as HostAndPort);
  return new AddressGuard({ allowPrivate: false, allowedHosts }, async () => answer);
}
const reasonOf = async (work: Promise<unknown>) => (await failureOf(work)).details.reason;
const NAMED = new URL("http://site.test/");

test("only public ranges pass", () => {
  expect(PUBLIC.split(" ").filter((address) => !isPublicAddress(address, false))).toEqual([]);
  expect(PRIVATE.split(/\s+/).filter((address) => isPublicAddress(address, true))).toEqual([]);
});

test("198.18.0.0/15 passes as a name's address, and not as a literal", async () => {
  expect(await guardFor(["198.19.0.1"]).addressesOf(NAMED)).toEqual(["198.19.0.1"]);
  expect(await reasonOf(guardFor([]).addressesOf(new URL("http://198.19.0.1/")))).toBe("private_address");
});

test.each(["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::ffff:7f00:1]", "１２７.0.0.1", "127.0.0.1."])(
  "%s is known as loopback",
  async (host) => {
    const url = new URL(parseTarget(`http://${host}/`).url);
    expect(await reasonOf(guardFor(["11.0.0.1"]).addressesOf(url))).toBe("private_address");
  },
);

test("only a name's public addresses are dialled, and a name with a private one is not sent to a proxy", async () => {
  const guard = guardFor(["10.0.0.1", "11.0.0.1", "::1"]);
  expect(await guard.addressesOf(NAMED)).toEqual(["11.0.0.1"]);
  expect(await reasonOf(guard.checkForProxy(NAMED))).toBe("private_address");
});

test("a name that does not resolve is a DNS failure, or is left to the proxy", async () => {
  expect(await reasonOf(guardFor([]).addressesOf(NAMED))).toBe("dns");
  expect(await guardFor([]).checkForProxy(NAMED)).toBeUndefined();
  expect(await reasonOf(guardFor([]).checkForProxy(new URL("http://app.localhost./")))).toBe("private_address");
});

test.each([
  ["SITE.test", "http://site.test:81/", true],
  ["site.test:443", "https://site.test/", true],
  ["site.test:80", "https://site.test/", false],
  ["site.test", "http://sub.site.test/", false],
  ["::1", "http://[::1]:81/", true],
  ["[::1]:81", "http://[::1]:82/", false],
])("allowing %s, for %s, gives %p", async (allowed, url, passes) => {
  const [{ status }] = await Promise.allSettled([guardFor(["127.0.0.1"], allowed).addressesOf(new URL(url))]);
  expect(status).toBe(passes ? "fulfilled" : "rejected");
});

test("the address that was checked is the one dialled, with the site's name as Host", async () => {
  using site = await serveSite({ "/": "here" });
  const lookups: string[] = [];
  const resolve = async (name: string) => (lookups.push(name) === 1 ? ["127.0.0.1"] : []);
  expect(await openClient({ resolve }).text(`http://site.test:${site.port}/`)).toBe("here");
  expect([lookups, site.requests[0].headers.host]).toEqual([["site.test"], `site.test:${site.port}`]);
});

test("a name that resolves to loopback is refused before any request", async () => {
  using site = await serveSite({ "/": "here" });
  const error = await openClient({ allowPrivate: false }).failure(`http://site.test:${site.port}/`);
  expect([error.code, error.details.reason, site.requests]).toEqual(["INVALID_INPUT", "private_address", []]);
});

test("no redirect, robots.txt line or index entry leads past the guard", async () => {
  using inner = await serveSite({ "*": urlset(["/secret"]) });
  using site = await serveSite({
    "/robots.txt": `Sitemap: ${inner.origin}/a.xml\nSitemap: {origin}/go\nSitemap: {origin}/own.xml`,
    "/go": redirectTo(`${inner.origin}/b.xml`),
    "/own.xml": urlset(["/page"]),
  });
  using scout = openScout({ allowPrivate: false, allowedHosts: [{ hostname: "127.0.0.1", port: `${site.port}` }] });
  expect((await scout.error("fetch", { url: `${site.origin}/go` })).details.reason).toBe("private_address");
  const { urls, coverage } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
  expect([site.pathsOf(urls), coverage.sitemaps_failed, inner.requests]).toEqual([["/page"], 2, []]);
});

test("a command trusts the host and port that were typed, and no other", async () => {
  using inner = await serveSite({ "*": "secret" });
  using site = await serveSite({ "/page": "typed", "/go": redirectTo(inner.origin) });
  expect((await runBinary(["fetch", `${site.origin}/page`])).stdout).toContain("typed");
  expect((await runBinary(["fetch", `${site.origin}/go`])).stderr).toContain("--allow-host");
  expect(inner.requests).toEqual([]);
});
