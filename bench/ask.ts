// Reading and indexing a manual, and later questions, at two sizes and beside Pagefind.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Manual } from "./manual.ts";
import { BARE_ENVIRONMENT, BINARY, duration, median, percentile, report, runShell, timed } from "./measure.ts";
import { connect } from "./server.ts";

const SIZES = [3100, 31_000];
const QUESTIONS = 100;
const MOST_TIMES_GZIP = 5.5;
const MOST_MB = 500;

/** The manual, and under /pagefind/ the index that Pagefind wrote. */
function serve(manual: Manual, folder: string): Bun.Server<undefined> {
  const pages = new Map(manual.paths.map((path, page) => [path, page]));
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ url }: Request): Response {
      const { pathname } = new URL(url);
      if (pathname.startsWith("/pagefind/")) return new Response(Bun.file(join(folder, pathname)));
      const page = pages.get(pathname);
      if (page === undefined) return new Response(null, { status: 404 });
      return new Response(manual.html(page), { headers: { "content-type": "text/html; charset=utf-8" } });
    },
  });
}

/** Writes the pages for Pagefind, which reads them from disk, and times gzip on each. */
async function writeOut(manual: Manual, folder: string): Promise<{ gzipMs: number; bytes: number }> {
  let [gzipMs, bytes] = [0, 0];
  for (const [page, path] of manual.paths.entries()) {
    const html = Buffer.from(manual.html(page));
    gzipMs += await timed(() => gzipSync(html));
    bytes += await Bun.write(join(folder, page === 0 ? "index.html" : path), html);
  }
  return { gzipMs, bytes };
}

/** The time of each question, and of each ping that is sent meanwhile. */
async function askAll(store: string, args: object, questions: string[]): Promise<{ times: number[]; pings: number[] }> {
  using server = await connect(["--store", store]);
  const [times, pings]: number[][] = [[], []];
  const asking = (async (): Promise<void> => {
    for (const question of questions) times.push(await timed(() => server.call("ask_site", { ...args, question })));
  })();
  while (Bun.peek.status(asking) === "pending") {
    pings.push(await timed(() => server.request("ping")));
    await Bun.sleep(2);
  }
  await asking;
  return { times, pings };
}

async function benchSize(pages: number, folder: string): Promise<void> {
  const manual = new Manual(pages);
  const [site, store] = [join(folder, "site"), join(folder, "store")];
  const { gzipMs, bytes } = await writeOut(manual, site);
  await using server = serve(manual, site);
  const url = server.url.href;
  const questions = Array.from({ length: QUESTIONS }, () => manual.question());
  const ours = await runShell(`"${BINARY}" ask ${url} first --max-pages ${2 * pages} --store "${store}" 2>/dev/null`);
  const answer = Bun.$`${BINARY} ask ${url} ${questions[0]} --store ${store} --format json`.env(BARE_ENVIRONMENT);
  const { pages_indexed, results } = (await answer.json()).data;
  if (pages_indexed !== pages || results.length === 0)
    throw new Error(`ask indexed ${pages_indexed} of ${pages} pages`);
  const theirs = await runShell(
    `node_modules/@pagefind/linux-${process.arch}/bin/pagefind_extended --silent --site "${site}"`,
  );
  const size = `${pages.toLocaleString("en")} pages`;
  report(
    `\`ask\`, reading ${size} (${(bytes / 1e6).toFixed(0)} MB)`,
    `${duration(ours.ms)}, ${ours.mb.toFixed(0)} MB`,
    `gzip ${duration(gzipMs)}; Pagefind from disk ${duration(theirs.ms)}, ${theirs.mb.toFixed(0)} MB`,
    `${(ours.ms / gzipMs).toFixed(1)} of gzip's time, ${(ours.ms / theirs.ms).toFixed(1)} of Pagefind's`,
    `${MOST_TIMES_GZIP} of gzip's, ${MOST_MB} MB`,
    ours.ms <= MOST_TIMES_GZIP * gzipMs && ours.mb <= MOST_MB,
  );
  const { times, pings } = await askAll(store, { url }, questions);
  const peer = Bun.$`${process.execPath} pagefind-peer.mjs ${site}/pagefind ${server.url.origin}/pagefind/ ${questions}`;
  const theirMs = Number(
    await peer
      .cwd(import.meta.dir)
      .env(BARE_ENVIRONMENT)
      .text(),
  );
  report(
    `A later \`ask_site\`, ${size}`,
    duration(median(times)),
    `Pagefind, which needs every word, ${duration(theirMs)}`,
    `99% of pings meanwhile within ${duration(percentile(pings, 0.99))}`,
    "100 ms",
    median(times) <= 100,
  );
}

export async function benchAsk(): Promise<void> {
  for (const pages of SIZES) {
    const folder = mkdtempSync(join(tmpdir(), "sitemap-scout-bench-"));
    await benchSize(pages, folder).finally(() => rmSync(folder, { recursive: true }));
  }
}
