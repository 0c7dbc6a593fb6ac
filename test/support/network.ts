// TLS sites, proxies and raw sockets on loopback, and the HTTP client alone.
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, createServer as createRawServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import type { ScoutError } from "../../src/base/errors.ts";
import { HttpClient, type RequestOptions } from "../../src/net/client.ts";
import { Dialer } from "../../src/net/dial.ts";
import { AddressGuard, type GuardOptions, type Resolver } from "../../src/net/guard.ts";
import { type Environment, Proxies } from "../../src/net/proxies.ts";
import { Scheduler } from "../../src/net/scheduler.ts";

const certificate = (name: string) => join(import.meta.dir, "certificates", `test-${name}.pem`);

/** The environment in which the binary trusts the tests' certificates. They name `localhost` and `site.test`. */
export const TRUSTING = { SSL_CERT_FILE: certificate("authority") };

export const tlsOptions = (name: "site" | "expired" = "site") => ({
  cert: readFileSync(certificate(name)),
  key: readFileSync(certificate("site-key")),
});

/** Use with `using`. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port, origin: `http://127.0.0.1:${port}`, sockets, [Symbol.dispose]: close };
}

export const serveRaw = (onRequest: (socket: Socket) => void) =>
  listen(createRawServer((socket) => socket.on("data", () => onRequest(socket))));

/** An origin on which a server of ours has just stopped listening. */
export async function closedOrigin() {
  using server = await serveRaw(() => {});
  return server.origin;
}

/** A forwarding and CONNECT proxy. Whatever host is asked for, it goes to `sitePort` on loopback. */
export async function serveProxy(sitePort: number, login?: string) {
  const asked: string[] = [];
  const admits = (header?: string) => !login || header === `Basic ${Buffer.from(login).toString("base64")}`;
  const server = createServer((incoming, response) => {
    const { "proxy-authorization": given, ...headers } = incoming.headers;
    if (!admits(given)) return void response.writeHead(407).end();
    asked.push(incoming.url ?? "");
    const path = new URL(incoming.url ?? "").pathname;
    request({ host: "127.0.0.1", port: sitePort, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end();
  });
  server.on("connect", (incoming, socket) => {
    if (!admits(incoming.headers["proxy-authorization"])) return void socket.end("HTTP/1.1 407 No\r\n\r\n");
    asked.push(`CONNECT ${incoming.url}`);
    const site = connect(sitePort, "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(site).pipe(socket);
    });
    site.on("error", () => socket.end("HTTP/1.1 502 No\r\n\r\n"));
  });
  return { ...(await listen(server)), asked };
}

interface ClientSettings extends Partial<GuardOptions> {
  resolve?: Resolver;
  proxies?: string[];
  environment?: Environment;
  timeoutMs?: number;
  concurrency?: number;
  maxWaitMs?: number;
}

/** Every name is loopback to this client, and the system's DNS is never asked. */
export function openClient(settings: ClientSettings = {}) {
  const { allowPrivate = true, allowedHosts = [], resolve = async () => ["127.0.0.1"], proxies = [] } = settings;
  const { environment = {}, timeoutMs = 10_000, concurrency = 5, maxWaitMs = 10_000 } = settings;
  const pool = proxies.map((proxy) => new URL(proxy));
  const guard = new AddressGuard({ allowPrivate, allowedHosts }, resolve);
  const dialer = new Dialer(guard, new Proxies(pool, environment), timeoutMs);
  const waits: number[] = [];
  const onWait = (_: string, ms: number) => waits.push(ms);
  const client = new HttpClient(dialer, new Scheduler(), { userAgent: "tests/1", concurrency, maxWaitMs, onWait });
  const text = (url: string, options: Partial<RequestOptions> = {}) =>
    client.get(url, { signal: new AbortController().signal, ...options }, async ({ body }) =>
      Buffer.concat(await Array.fromAsync(body)).toString(),
    );
  return {
    checkAddress: client.checkAddress.bind(client),
    waits,
    text,
    failure: (url: string) => failureOf(text(url)),
  };
}

export function failureOf(work: Promise<unknown>): Promise<ScoutError> {
  return work.then(
    (value) => Promise.reject(new Error(`It did not fail: ${JSON.stringify(value)}`)),
    (error) => error,
  );
}

/** The test's own time limit ends a wait that is in vain. */
export async function until(holds: () => unknown) {
  while (!(await holds())) await Bun.sleep(5);
}
