import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import * as forNode from "../../../bin/library.js";
import * as forBun from "../../../src/index.ts";
import { TOOLS } from "../../../src/tools/table.ts";
import { type Handler, htmlPage, series, serveSite, sitemapIndex, urlset } from "../../support/site.ts";

const SOURCES = join(import.meta.dir, "../../../src");
const LOCAL = { allowPrivate: true };

const locsOf = (entries: { loc: string }[]) => entries.map(({ loc }) => new URL(loc).pathname);
const thrownBy = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

function flawedSite() {
  return serveSite({
    "/index.xml": sitemapIndex(["/a.xml", "/gone.xml", "/cut.xml", "/b.xml"]),
    "/a.xml": urlset(["/a"]),
    "/cut.xml": urlset(["/kept", "/lost"]).replace(/lost.*/s, ""),
    "/b.xml": urlset(["/b"]),
  });
}

/** A site whose second file never comes. */
async function stallingSite() {
  const [asked, dropped] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const stall: Handler = (request) => {
    request.socket.on("close", () => dropped.resolve());
    asked.resolve();
  };
  const site = await serveSite({
    "/index.xml": sitemapIndex(["/a.xml", "/stalled.xml"]),
    "/a.xml": { body: urlset(series("/page/", 30_000)), after: () => asked.promise },
    "/stalled.xml": stall,
  });
  return { ...site, asked: asked.promise, dropped: dropped.promise };
}

const PAGES = {
  "/": htmlPage('<h1>Tea</h1><p>Kinds of tea.</p><a href="/green">Green</a> <a href="/busy">Busy</a>'),
  "/green": htmlPage("<h1>Green</h1><p>It is steamed.</p>"),
  "/busy": { status: 500 },
};

test("both entry points have the same exports", () => {
  expect(Object.keys(forNode).sort()).toEqual(Object.keys(forBun).sort());
});

// Node's entry point needs nothing that Bun lacks. `make package-check` runs it under Node itself.
describe.each([
  ["src/index.ts", forBun],
  ["bin/library.js", forNode as typeof forBun],
])("%s", (entryPoint, { callTool, listUrls, ScoutError, streamPages, streamUrls }) => {
  describe("listUrls", () => {
    test("follows nested indexes in order, and keeps duplicates", async () => {
      using site = await serveSite({
        "/index.xml": sitemapIndex(["/inner.xml", "/b.xml.gz"]),
        "/inner.xml": sitemapIndex(["/a.xml"]),
        "/a.xml": urlset([{ path: "/a", lastmod: "2024-05-01" }]),
        "/b.xml.gz": { body: urlset([...series("/b", 5000), "/a"]), gzip: true },
      });
      const entries = await listUrls(`${site.origin}/index.xml`, LOCAL);
      expect(locsOf(entries)).toEqual(["/a", ...series("/b", 5000), "/a"]);
      expect(entries[0]).toEqual({
        loc: `${site.origin}/a`,
        lastmod: "2024-05-01",
        source_sitemap: `${site.origin}/a.xml`,
      });
    });

    test("is an error, not a short list, when a file fails or is cut short", async () => {
      using site = await flawedSite();
      const error = await thrownBy(listUrls(`${site.origin}/index.xml`, LOCAL));
      expect(error).toBeInstanceOf(ScoutError);
      expect(error).toMatchObject({ code: "UPSTREAM_ERROR", details: { status: 404, url: `${site.origin}/gone.xml` } });
      expect((await thrownBy(listUrls(`${site.origin}/cut.xml`, LOCAL))).details.reason).toBe("cut_short");
    });

    test("throws for the first file even with onFailure", async () => {
      using site = await serveSite();
      const error = await thrownBy(listUrls(`${site.origin}/none.xml`, { ...LOCAL, onFailure: () => {} }));
      expect(error.details.status).toBe(404);
    });

    test("refuses a private address unless the options permit it", async () => {
      using site = await flawedSite();
      const url = `${site.origin}/a.xml`;
      for (const options of [{}, { allowPrivate: "false" as never }]) {
        expect((await thrownBy(listUrls(url, options))).details.reason).toBe("private_address");
      }
      expect(site.requests).toEqual([]);
      await listUrls(url, { allowedHosts: [`127.0.0.1:${site.port}`], userAgent: "teabot/2" });
      expect(site.requests.map(({ headers }) => headers["user-agent"])).toEqual(["teabot/2"]);
    });

    test("names a bad option", async () => {
      using site = await serveSite();
      const error = await thrownBy(listUrls(site.origin, { concurrency: 0 }));
      expect(error).toMatchObject({ code: "INVALID_INPUT", message: expect.stringContaining("concurrency") });
    });

    test("throws the signal's reason, and drops its downloads", async () => {
      using site = await stallingSite();
      const stop = new AbortController();
      const outcome = thrownBy(listUrls(`${site.origin}/index.xml`, { ...LOCAL, signal: stop.signal }));
      await site.asked;
      stop.abort("enough");
      expect(await outcome).toBe("enough");
      await site.dropped;
    });
  });

  describe("streamUrls", () => {
    test("tells of each failure at its place, and goes on", async () => {
      using site = await flawedSite();
      const seen: string[] = [];
      const onFailure = async ({ url, error }: forBun.Failure) => {
        await Bun.sleep(1);
        seen.push(`${site.pathsOf([url])} ${error.details.status ?? error.details.reason}`);
      };
      for await (const entry of streamUrls(`${site.origin}/index.xml`, { ...LOCAL, onFailure }))
        seen.push(...locsOf([entry]));
      expect(seen).toEqual(["/a", "/gone.xml 404", "/cut.xml cut_short", "/kept", "/b"]);
    });

    test("passes on what onFailure throws", async () => {
      using site = await flawedSite();
      const mine = new Error("mine");
      const stream = streamUrls(`${site.origin}/index.xml`, { ...LOCAL, onFailure: () => Promise.reject(mine) });
      expect(await thrownBy(Array.fromAsync(stream))).toBe(mine);
    });

    test("reads only a few files ahead of a slow consumer", async () => {
      using site = await serveSite({ "/index.xml": sitemapIndex(series("/maps/", 200)), "*": urlset(["/a"]) });
      const stream = streamUrls(`${site.origin}/index.xml`, { ...LOCAL, concurrency: 2 });
      await stream.next();
      await Bun.sleep(100);
      expect(site.requests.length).toBeLessThan(10);
      expect(await Array.fromAsync(stream)).toHaveLength(199);
    });

    test("drops its downloads when the loop is left", async () => {
      using site = await stallingSite();
      for await (const { loc } of streamUrls(`${site.origin}/index.xml`, LOCAL)) {
        expect(loc).toEndWith("/page/0");
        break;
      }
      await site.dropped;
    });

    test("lets the program end by itself afterwards", async () => {
      using site = await stallingSite();
      const program = `import { streamUrls } from "../${entryPoint}";
      const options = { allowPrivate: true, timeoutMs: 600000 };
      for await (const { loc } of streamUrls("${site.origin}/index.xml", options)) { console.log(loc); break; }`;
      const child = Bun.spawn([process.execPath, "--eval", program], { cwd: SOURCES, env: {}, stderr: "pipe" });
      const outcome = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
      expect(outcome).toEqual([`${site.origin}/page/0\n`, "", 0]);
    });
  });

  describe("streamPages", () => {
    test("gives records, and says at the end what is missing", async () => {
      using site = await serveSite(PAGES);
      const seen: unknown[] = [];
      const onEnd = ({ coverage }: forBun.Meta) => seen.push(coverage?.complete);
      for await (const { outcome, h1 } of streamPages(site.origin, { ...LOCAL, onEnd })) seen.push(h1 ?? outcome);
      expect(seen).toEqual(["Tea", "Green", "failed", false]);
    });

    test("takes the command's choices as options, and names them so", async () => {
      using site = await serveSite(PAGES);
      const chunks = await Array.fromAsync(streamPages(site.origin, { ...LOCAL, chunks: true, exclude: ["/busy"] }));
      expect(chunks.at(-1)).toMatchObject({ page_url: `${site.origin}/green`, title: "Green", text: "It is steamed." });
      const error = await thrownBy(streamPages(site.origin, { ...LOCAL, maxPages: Number.NaN }).next());
      expect(error).toMatchObject({ code: "INVALID_INPUT", message: expect.stringMatching(/^maxPages: /) });
    });

    test("reads only a few pages ahead of a slow consumer, and stops with the signal", async () => {
      using site = await serveSite({ "/sitemap.xml": urlset(series("/p", 500)), "*": htmlPage("<p>Tea</p>") });
      const stop = new AbortController();
      const stream = streamPages(`${site.origin}/sitemap.xml`, { ...LOCAL, signal: stop.signal });
      for (let taken = 0; taken < 3; taken++) await stream.next();
      await Bun.sleep(200);
      expect(site.requests.length).toBeLessThan(50);
      stop.abort("enough");
      expect(await thrownBy(stream.next())).toBe("enough");
    });
  });

  describe("callTool", () => {
    test("gives the whole answer, without pages or pieces", async () => {
      using site = await serveSite({
        "/sitemap.xml": urlset(series("/docs/", 12_000)),
        "/long": htmlPage(`<p>${"Tea is brewed. ".repeat(1000)}</p>`),
      });
      const { data, meta } = await callTool("build_crawl_frontier", { seed_url: site.origin }, LOCAL);
      expect([data.frontier.length, meta.pagination.next_cursor]).toEqual([12_000, null]);
      const page = await callTool("fetch", { url: `${site.origin}/long` }, LOCAL);
      expect(page.data.content.match(/Tea/g)).toHaveLength(1000);
    });

    test("says what an answer lacks", async () => {
      using site = await flawedSite();
      const warnings: string[] = [];
      const onWarning = (warning: string) => warnings.push(warning);
      const { meta } = await callTool("outline_site", { url: `${site.origin}/index.xml` }, { ...LOCAL, onWarning });
      expect(site.pathsOf(meta.coverage?.missing ?? [])).toEqual(["/gone.xml", "/cut.xml"]);
      expect(warnings).toEqual(meta.warnings);
    });

    test("throws for an unknown tool or argument", async () => {
      expect((await thrownBy(callTool("crawl" as never, {} as never))).message).toContain("outline_site");
      expect((await thrownBy(callTool("fetch", { link: "" } as never))).code).toBe("INVALID_INPUT");
    });

    test("has published types for every tool of the table", async () => {
      const shapes = await Bun.file(join(SOURCES, "frontends/library/shapes.ts")).text();
      const declared = [...shapes.matchAll(/(\w+): \{\s+args:/g)].map(([, name]) => name);
      expect(declared.sort()).toEqual(TOOLS.map(({ name }) => name).sort());
    });
  });

  describe("options", () => {
    test("headers go to the call's own origin, and a bad one is not shown", async () => {
      using other = await serveSite({ "/b.xml": urlset(["/b"]) });
      using site = await serveSite({ "/index.xml": sitemapIndex([`${other.origin}/b.xml`]) });
      await listUrls(`${site.origin}/index.xml`, { ...LOCAL, headers: { "X-Pass": "hush" } });
      expect([site, other].map(({ requests }) => requests[0].headers["x-pass"])).toEqual(["hush", undefined]);
      const { message } = await thrownBy(callTool("fetch", { url: site.origin }, { headers: { "X-Pass": "hush\n!" } }));
      expect(message).toStartWith("headers takes");
      expect(message).not.toContain("hush");
    });

    test("errors name options, not flags", async () => {
      using site = await serveSite({});
      const { message } = await thrownBy(callTool("fetch", { url: site.origin }));
      expect(message).toContain(`the option allowedHosts: ["127.0.0.1:${site.port}"]`);
      expect(message).not.toContain("--");
    });

    test("calls in one process share a host's limit", async () => {
      let [open, most] = [0, 0];
      const after = async () => {
        most = Math.max(most, ++open);
        await Bun.sleep(30);
        open--;
      };
      using site = await serveSite({ "*": { body: urlset(["/a"]), after } });
      await Promise.all(series("/s", 8).map((path) => listUrls(site.origin + path, { ...LOCAL, concurrency: 2 })));
      expect(most).toBe(2);
    });
  });
});

test("calls at once share their threads, and one that ends leaves them to the others and the next", async () => {
  using site = await serveSite({ "*": urlset(series("/page-", 5000)) });
  const Thread = globalThis.Worker;
  let threads = 0;
  globalThis.Worker = class extends Thread {
    constructor(script: string) {
      super(script);
      threads++;
    }
  };
  try {
    const lists = await Promise.all(series("/s", 12).map((path) => forBun.listUrls(site.origin + path, LOCAL)));
    expect(lists.map(({ length }) => length)).toEqual(Array(12).fill(5000));
    // An earlier test may have left some running.
    expect(threads).toBeLessThan(5);
    threads = 0;
    expect([(await forBun.listUrls(`${site.origin}/later`, LOCAL)).length, threads]).toEqual([5000, 0]);
  } finally {
    globalThis.Worker = Thread;
  }
});
