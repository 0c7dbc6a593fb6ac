// What any installed form of the program must do: the parts that packing, trimming or cross-compiling could lose.
import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { version } from "../../package.json";
import { htmlPage, series, serveSite, urlset } from "../../test/support/site.ts";
import { outputOf, type Place, run, waitFor } from "./run.ts";

export interface Program extends Place {
  path: string;
}

const IS_POSIX = process.platform !== "win32";

function pdfOf(text: string) {
  const content = deflateSync(`BT /F 12 Tf 20 100 Td (${text}) Tj ET`).toString("latin1");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
    `<</Length ${content.length}/Filter/FlateDecode>>\nstream\n${content}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  const body = objects.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}

/** Defines tests of the program that `installed` gives once they run. */
export function testProgram(installed: () => Program): void {
  const scout = (...args: string[]) => outputOf([installed().path, ...args], installed());
  const start = (...args: string[]) => Bun.spawn([installed().path, ...args], { ...installed(), stderr: "pipe" });

  test("scans a large sitemap, with WebAssembly in a worker", async () => {
    const paths = series("/page/", 50_000);
    using site = await serveSite({
      "/sitemap.xml": urlset(paths),
      "/more.xml.gz": { body: urlset(paths), gzip: true },
    });
    for (const file of ["/sitemap.xml", "/more.xml.gz"]) {
      expect(site.pathsOf((await scout("list", site.origin + file)).trim().split("\n"))).toEqual(paths);
    }
  });

  test("reads HTML, legacy encodings and PDF", async () => {
    using site = await serveSite({
      "/page": htmlPage("<main><p>Tea is <b>hot</b>.</p></main>"),
      "/sjis": { headers: { "content-type": "text/plain; charset=shift_jis" }, body: Buffer.from("82a89283", "hex") },
      "/file.pdf": { body: pdfOf("Steep for three minutes") },
    });
    expect(await scout("fetch", `${site.origin}/page`)).toContain("Tea is **hot**.");
    expect(await scout("fetch", `${site.origin}/sjis`)).toContain("お茶");
    expect(await scout("fetch", `${site.origin}/file.pdf`)).toContain("Steep for three minutes");
  });

  test("searches Chinese, which needs the runtime's dictionary", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/价格", "/安装", "/about"]) });
    expect(await scout("search", site.origin, "如何安装软件")).toContain(encodeURI("/安装"));
  });

  test("keeps a store, with SQLite on its threads: ask, changes, save, pages and store", async () => {
    const page = (text: string) => htmlPage(`<main><h1>Oolong</h1><p>${text}</p></main>`);
    const routes = { "/sitemap.xml": urlset(["/"]), "/": page("Steep the leaves for three minutes.") };
    using site = await serveSite(routes);
    const folder = mkdtempSync(join(installed().cwd, "kept-"));
    const kept = (...args: string[]) => scout(...args, "--store", join(folder, "store"));
    expect(await kept("ask", site.origin, "how long is it steeped")).toContain("three minutes");
    await kept("changes", site.origin, "--content");
    routes["/"] = page("Steep the leaves in cold water overnight.");
    expect(await kept("changes", site.origin, "--content")).toBe(`~ ${site.origin}/\n`);
    await kept("save", site.origin, join(folder, "copy"));
    expect(readFileSync(join(folder, "copy", "index.md"), "utf8")).toContain("cold water");
    expect(JSON.parse(await kept("pages", site.origin, "--changed"))).toMatchObject({ change: "added", words: 7 });
    expect(await kept("pages", site.origin, "--changed")).toBe("");
    expect(await kept("store")).toContain(new URL(site.origin).host);
  });

  test("reads a built folder, whatever the system's paths are like: audit and pages", async () => {
    const folder = mkdtempSync(join(installed().cwd, "built-"));
    const files = {
      "robots.txt": "Sitemap: https://tea.test/sitemap.xml\n",
      "sitemap.xml": urlset(["https://tea.test/", "https://tea.test/gr%C3%BCn/"]),
      "index.html": '<title>Tea</title><a href="/grün/">Green</a>',
      "grün/index.html": '<title>Green</title><a href="/">Tea</a> <a href="/Grün/">Wrong case</a>',
    };
    for (const [name, text] of Object.entries(files)) await Bun.write(join(folder, name), text);
    const baseline = join(folder, "baseline.json");
    expect(await run([installed().path, "audit", folder], installed())).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("1 error and 0 warnings in 1 sitemap with 2 URLs; 2 pages checked."),
    });
    await scout("audit", folder, "--baseline", baseline, "--update-baseline");
    expect(JSON.parse(readFileSync(baseline, "utf8")).findings).toEqual([
      { code: "link_broken", url: "/Gr%C3%BCn/", page: "grün/index.html" },
    ]);
    const records = (await scout("pages", folder)).trim().split("\n");
    expect(records.map((line) => JSON.parse(line).url)).toEqual(["https://tea.test/", "https://tea.test/gr%C3%BCn/"]);
  });

  test("passes on standard input and exit statuses", async () => {
    const { path } = installed();
    const cut = urlset(["https://tea.test/a", "https://tea.test/lost"]).replace(/lost.*/s, "");
    expect(await scout("--version")).toBe(`${version}\n`);
    expect(await run([path, "list", "-"], installed(), cut)).toMatchObject({
      stdout: "https://tea.test/a\n",
      status: 3,
    });
    expect(await run([path, "--nonsense"], installed())).toMatchObject({ stdout: "", status: 2 });
  });

  test("serves MCP over STDIO until its input ends", async () => {
    const child = Bun.spawn([installed().path, "--stdio"], { ...installed(), stdin: "pipe", stderr: "ignore" });
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`);
    const [line] = await waitFor(child.stdout, /^.*\n/);
    expect(JSON.parse(line).result.tools).toContainEqual(expect.objectContaining({ name: "outline_site" }));
    child.stdin.end();
    expect(await child.exited).toBe(0);
  });

  test.if(IS_POSIX).each(["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"] as const)("stops serving on %s", async (signal) => {
    const child = start("--port", "0");
    const [, origin] = await waitFor(child.stderr, /Serving MCP at (\S+)\/mcp/);
    expect(await (await fetch(`${origin}/health`)).json()).toMatchObject({ version });
    child.kill(signal);
    // The pipe ends only when every process that holds it has gone.
    await Promise.all([child.exited, child.stdout.text()]);
    const isGraceful = signal === "SIGTERM" || signal === "SIGINT";
    expect(child.signalCode ?? child.exitCode).toBe(isGraceful ? 0 : signal);
  });

  test.if(IS_POSIX).each(["SIGINT", "SIGTERM"] as const)("one %s to its group lets a call finish", async (signal) => {
    const flags = ["--stdio", "--allow-private"];
    const child = Bun.spawn([installed().path, ...flags], {
      ...installed(),
      stdin: "pipe",
      stderr: "ignore",
      detached: true,
    });
    const interrupt = async () => {
      process.kill(-child.pid, signal);
      await Bun.sleep(500);
    };
    using site = await serveSite({ "/a.xml": { body: urlset(["/last"]), after: interrupt } });
    const params = { name: "list_sitemap_urls", arguments: { sitemap_url: `${site.origin}/a.xml` } };
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
    expect([await child.stdout.text(), await child.exited]).toEqual([expect.stringContaining("/last"), 0]);
  });

  test("takes neither code nor settings from the directory that it starts in", async () => {
    const cwd = join(installed().cwd, "project");
    const files = {
      ".env": "USER_AGENT=from-dotenv\n",
      "bunfig.toml": 'preload = ["./local.js"]\n',
      "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { zod: ["./local.js"] } } }),
      "local.js": "process.exit(9);\n",
    };
    for (const [name, text] of Object.entries(files)) await Bun.write(join(cwd, name), text);
    using site = await serveSite({ "/page": htmlPage("<p>Tea</p>") });
    await outputOf([installed().path, "fetch", `${site.origin}/page`], { ...installed(), cwd });
    expect(site.requests.at(-1)?.headers["user-agent"]).toBe(`sitemap-scout/${version}`);
  });

  test.if(process.platform === "linux")("trusts the system's certificates", async () => {
    const { path, cwd, env } = installed();
    const [key, cert] = [join(cwd, "key.pem"), join(cwd, "cert.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=tea -addext subjectAltName=IP:127.0.0.1".split(" ");
    await outputOf(["openssl", ...request, "-keyout", key, "-out", cert], { cwd, env: process.env });
    const tls = { key: Bun.file(key), cert: Bun.file(cert) };
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, tls, fetch: () => new Response("https://tea.test/a") });
    const command = [path, "list", `${server.url}sitemap.txt`];
    expect(await run(command, { cwd, env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/certificate/i),
    });
    expect(await outputOf(command, { cwd, env: { ...env, SSL_CERT_FILE: cert } })).toBe("https://tea.test/a\n");
  });
}
