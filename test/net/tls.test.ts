import { expect, test } from "bun:test";
import type { IncomingHttpHeaders } from "node:http";
import { createServer } from "node:https";
import type { TLSSocket } from "node:tls";
import { runBinary } from "../support/binary.ts";
import { closedOrigin, listen, openClient, serveProxy, TRUSTING, tlsOptions } from "../support/network.ts";

/** Answers with a text list of one URL, or redirects to where `?to=` says. */
async function serveTls(certificate?: "expired") {
  const requests: { name: unknown; headers: IncomingHttpHeaders }[] = [];
  const server = createServer(tlsOptions(certificate), ({ url = "", headers, socket }, response) => {
    requests.push({ name: (socket as TLSSocket).servername, headers });
    const location = new URLSearchParams(url.slice(1)).get("to");
    if (location) response.writeHead(302, { location, "content-length": 0 }).end();
    else response.end("https://site.test/page\n");
  });
  return { ...(await listen(server)), requests };
}

const list = (url: string, env: Record<string, string>, ...flags: string[]) =>
  runBinary(["list", url, "--allow-private", ...flags], { env });

test("the binary trusts the system's store, names the site in the handshake, and keeps the connection", async () => {
  using site = await serveTls();
  const { stdout } = await list(`https://localhost:${site.port}/?to=/next`, TRUSTING);
  expect([stdout, site.sockets.size]).toEqual(["https://site.test/page\n", 1]);
  expect(site.requests[1]).toMatchObject({ name: "localhost", headers: { host: `localhost:${site.port}` } });
});

test("an unknown authority is refused", async () => {
  using site = await serveTls();
  const { details, message } = await openClient().failure(`https://site.test:${site.port}/`);
  expect([details.reason, message, site.requests]).toEqual(["tls", expect.stringContaining("certificate store"), []]);
});

test("an expired certificate is refused", async () => {
  using site = await serveTls("expired");
  const { status, stderr } = await list(`https://localhost:${site.port}/`, TRUSTING);
  expect([status, stderr, site.requests]).toEqual([1, expect.stringContaining("EXPIRED"), []]);
});

test("a connection that was checked for one name does not serve another", async () => {
  using site = await serveTls();
  const { stderr } = await list(`https://localhost:${site.port}/?to=https://127.0.0.1:${site.port}/`, TRUSTING);
  expect([stderr, site.requests.length]).toEqual([expect.stringContaining("ALTNAME"), 1]);
});

test.each(["flag", "variable"])("HTTPS goes through a CONNECT proxy given by %s, with credentials", async (way) => {
  using site = await serveTls();
  using proxy = await serveProxy(site.port, "ann:p@ss/é");
  const proxyUrl = proxy.origin.replace("//", "//ann:p%40ss%2F%C3%A9@");
  const url = `https://site.test:${site.port}/`;
  const { stdout } = await (way === "flag"
    ? list(url, TRUSTING, "--proxy-url", proxyUrl)
    : list(url, { ...TRUSTING, HTTPS_PROXY: proxyUrl }));
  expect([stdout, proxy.asked]).toEqual(["https://site.test/page\n", [`CONNECT site.test:${site.port}`]]);
  expect([site.requests[0].name, site.requests[0].headers["proxy-authorization"]]).toEqual(["site.test", undefined]);
});

test("the certificate is checked inside a tunnel too", async () => {
  using site = await serveTls();
  using proxy = await serveProxy(site.port);
  const { stderr } = await list(`https://other.test:${site.port}/`, TRUSTING, "--proxy-url", proxy.origin);
  expect([stderr, site.requests]).toEqual([expect.stringMatching(/other\.test.*ALTNAME/), []]);
});

test("a tunnel that the proxy cannot open is named", async () => {
  using proxy = await serveProxy(Number(new URL(await closedOrigin()).port));
  const { message } = await openClient({ proxies: [proxy.origin] }).failure("https://site.test/");
  expect(message).toContain("would not open a tunnel to site.test (HTTP 502)");
});

test.each(["directly", "through a proxy"])("no variable turns verification off %s", async (way) => {
  using site = await serveTls();
  using proxy = await serveProxy(site.port);
  const flags = way === "directly" ? [] : ["--proxy-url", proxy.origin];
  const { status } = await list(`https://localhost:${site.port}/`, { NODE_TLS_REJECT_UNAUTHORIZED: "0" }, ...flags);
  expect([status, site.requests]).toEqual([1, []]);
});
