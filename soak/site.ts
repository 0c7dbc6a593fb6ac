// A generated site on loopback, in a process of its own. It prints its origin.
// Usage: site.ts FILES URLS_PER_FILE [--faulty]. A faulty site also changes every few seconds.
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { filePath, pagePath, pagesOf } from "./layout.ts";

const FAULT_EVERY = 10;
const EDITION_MS = 8000;
const STALL_MS = 30_000;
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

const shape = { files: Number(process.argv[2]), urlsPerFile: Number(process.argv[3]) };
const isFaulty = process.argv.includes("--faulty");

let edition = 0;
let builtAt = new Date();
if (isFaulty) {
  setInterval(() => {
    builtAt = new Date();
    console.log(`edition: ${++edition}`);
  }, EDITION_MS);
}

type Fault = (response: ServerResponse, body: Uint8Array, headers: Record<string, string>) => void;

const half = (body: Uint8Array): Uint8Array => body.subarray(0, body.length >> 1);

const FAULTS: Record<string, Fault> = {
  reset: (response) => response.destroy(),
  stall: (response) => setTimeout(() => response.destroy(), STALL_MS),
  throttle: (response) => response.writeHead(429, { "retry-after": "1" }).end(),
  "break off": (response, body, headers) =>
    response.writeHead(200, { ...headers, "content-length": body.length }).write(half(body), () => response.destroy()),
  // As far as HTTP can tell, this answer is whole.
  truncate: (response, body, headers) => response.writeHead(200, headers).end(half(body)),
};

function textAt(path: string, origin: string): string | undefined {
  if (path === "/robots.txt") return `User-agent: *\nDisallow: /private/\nSitemap: ${origin}/index.xml\n`;
  if (path === "/index.xml") {
    const files = Array.from(
      { length: shape.files },
      (_, file) => `<sitemap><loc>${origin}${filePath(file)}</loc></sitemap>`,
    );
    return `<sitemapindex ${NAMESPACE}>\n${files.join("\n")}\n</sitemapindex>\n`;
  }
  const file = Number(/\d+/.exec(path)?.[0]);
  if (path !== filePath(file) || !(file < shape.files)) return undefined;
  const entries = pagesOf(file, shape, edition).map(
    (page) => `<url><loc>${origin}${pagePath(page)}</loc><lastmod>2025-03-01</lastmod></url>`,
  );
  return `<urlset ${NAMESPACE}>\n${entries.join("\n")}\n</urlset>\n`;
}

let answers = 0;
const server = createServer(({ url = "/", headers: asked }, response) => {
  const text = textAt(url, `http://${asked.host}`);
  if (text === undefined) return void response.writeHead(404).end();
  const body = Bun.gzipSync(text, { level: 1 });
  // Short-lived copies keep the replicas coming back, and so meeting faults, for the whole run.
  const headers = {
    "content-encoding": "gzip",
    ...(isFaulty && { "cache-control": "max-age=5", "last-modified": builtAt.toUTCString() }),
  };
  if (!isFaulty || ++answers % FAULT_EVERY > 0) return void response.writeHead(200, headers).end(body);
  const [name, fault] = Object.entries(FAULTS)[(answers / FAULT_EVERY) % Object.keys(FAULTS).length];
  console.log(`fault: ${name}`);
  fault(response, body, headers);
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
