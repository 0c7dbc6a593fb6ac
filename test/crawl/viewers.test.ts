import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "../../src/content/viewers/script.ts";
import { runBinary } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import { openScout } from "../support/scout.ts";
import { htmlPage, redirectTo, serveSite } from "../support/site.ts";

const script = (code) => `<script>${code}</script>`;
const described = (summary) => ({
  openapi: "3.0.0",
  info: { title: "Locks" },
  paths: { "/gates": { get: { operationId: "gates", summary } } },
});
const file = (value) => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(value) });
const SPEC = JSON.stringify(described("Gates open at dawn"));
const SWAGGER = '<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>';

test("a script's values are read, and its code is passed over", () => {
  const code = `// c = { wrong: 1 }
    const base = location.origin + '/v1', c = { f() { return /["}]/.test("}"); }, g: (a, b) => [a, b], /* x: 1, */ 'a b': [1, !0,],
      url: \`\${base}/a\`, base, maybe: x ? "y" : "z", either: unknown || "it\\'s", ...{ more: null } };`;
  expect(new Script(code, "https://example.com/").variable("window.c")).toEqual({
    "a b": [1, true],
    url: "https://example.com/v1/a",
    base: "https://example.com/v1",
    either: "it's",
    more: null,
  });
  const doubling = Array.from({ length: 40 }, (_, i) => `a${i + 1} = [a${i}, a${i}];`).join("");
  expect(new Script(`a0 = 1; ${doubling}`, "https://example.com/").variable("a40")).toBeUndefined();
  for (const endless of [
    "c = c",
    `c = ${"[".repeat(50_000)}`,
    `c = ${"{a:".repeat(50_000)}`,
    `c = ${'"/*`'.repeat(50_000)}`,
  ])
    expect(() => new Script(endless, "https://example.com/").variable("c")).not.toThrow();
});

describe("a page that shows an API's description", () => {
  test.each([
    ["Swagger UI", SWAGGER + script('SwaggerUIBundle({ dom_id: "#swagger-ui", url: "spec" })')],
    ["its initializer", `${SWAGGER}<script src="./swagger-initializer.js"></script>`],
    ["its configUrl", SWAGGER + script('SwaggerUIBundle({ url: "/sample", "configUrl": "/config" })')],
    ["its inline spec", SWAGGER + script(`const spec = ${SPEC}; SwaggerUIBundle({ spec })`)],
    [
      "options that are copied",
      SWAGGER + script(`var options = { "swaggerDoc": ${SPEC} }; SwaggerUIBundle(copy(options))`),
    ],
    [
      "parsed options",
      SWAGGER + script(`var c = JSON.parse('{"urls":[{"url":"spec","name":"v1"}]}'); SwaggerUIBundle(c)`),
    ],
    ["Redoc", '<redoc spec-url="spec"></redoc>'],
    ["Redoc.init", script('Redoc.init("/moved", {}, document.body)')],
    [
      "Redoc's build",
      `<p>${"Drawn text. ".repeat(400)}</p>${script(`const __redoc_state = {"spec":{"data":${SPEC}}}; Redoc.hydrate(__redoc_state)`)}`,
    ],
    [
      "Redoc and a block of JSON",
      `<script type="application/json">{"theme":1}</script><script type="application/json" id="spec">${SPEC}</script>${script('Redoc.init(JSON.parse(document.getElementById("spec").innerHTML))')}`,
    ],
    ["RapiDoc", '<rapi-doc spec-url="spec"></rapi-doc>'],
    ["Scalar", '<script id="api-reference" data-url="spec"></script>'],
    ["Scalar's configuration", `<script id="api-reference" data-configuration='{"spec":{"url":"spec"}}'></script>`],
    [
      "Scalar's inline YAML",
      `<script id="api-reference" type="application/yaml">\n${Bun.YAML.stringify(JSON.parse(SPEC), null, 2).replace(/^/gm, "    ")}</script>`,
    ],
    ["Scalar's call", script('Scalar.createApiReference("#app", { url: "spec" })')],
  ])("is read as that, with %s", async (_, body) => {
    using site = await serveSite({
      "/api/": htmlPage(body),
      "/api/spec": SPEC,
      "/api/swagger-initializer.js":
        'onload = function () { window.ui = SwaggerUIBundle({ /* url: "old" */ url: "./spec" }) }',
      "/config": file({ configUrl: "/config", url: "/api/spec" }),
      "/moved": redirectTo("/api/spec"),
    });
    using scout = openScout();
    const { data, meta } = await scout.ok("fetch", { url: `${site.origin}/api/#gates` });
    expect([data.url, data.title, data.section, meta.warnings]).toEqual([
      `${site.origin}/api/`,
      "Locks",
      "GET /gates – Gates open at dawn",
      [],
    ]);
  });

  test("gives one operation for a viewer's link to it, and for its name as a query", async () => {
    const spec = described("Open the gates");
    spec.paths["/gates/{id}"] = { get: { summary: "Open the gates, open the gates", description: "Gates, gates." } };
    using site = await serveSite({ "/": htmlPage('<redoc spec-url="/spec"></redoc>'), "/spec": file(spec) });
    using scout = openScout();
    const read = async (fragment, query) =>
      (await scout.ok("fetch", { url: `${site.origin}/${fragment}`, query })).data;
    for (const link of ["#/locks/gates", "#tag/locks/operation/gates", "#tag/locks/get/gates", "#get-/gates"])
      expect((await read(link)).section).toBe("GET /gates – Open the gates");
    expect((await read("#/default/get_gates__id_")).section).toStartWith("GET /gates/{id}");
    for (const query of ["gates", "GET /gates", "open the gates", "How do I open the gates?"])
      expect((await read("", query)).content.match(/^http.*/gm)).toEqual([`${site.origin}/#gates`]);
    const { content } = await read("", "get /gates/north?wide=1");
    expect(content.match(/^http.*/gm)).toEqual([`${site.origin}/#get-gates-id`]);
  });

  test("gives a tag's or a schema's section for a viewer's link to it", async () => {
    const spec = { ...described("Open"), components: { schemas: { Gate: { type: "string" } } } };
    spec.paths["/gates"].get.tags = ["gate"];
    using site = await serveSite({ "/": htmlPage('<redoc spec-url="/spec"></redoc>'), "/spec": file(spec) });
    using scout = openScout();
    const sections = { "#tag/gate": "gate", "#/gate": "gate", "#model/Gate": "Gate", "#/schemas/Gate": "Gate" };
    for (const [link, section] of Object.entries(sections))
      expect((await scout.ok("fetch", { url: `${site.origin}/${link}` })).data.section).toBe(section);
  });

  test("keeps its own text, if it has some", async () => {
    using site = await serveSite({
      "/": htmlPage(`<h1>Guide</h1><p>${"This is how to begin. ".repeat(120)}</p><redoc spec-url="spec"></redoc>`),
    });
    using scout = openScout();
    expect((await scout.ok("fetch", { url: site.origin })).data.content).toContain("how to begin");
  });

  test("has a page for each further description, and a linked file is a page too", async () => {
    const urls = '[{ url: "/1", name: "Old" }, { url: "/2", name: "New" }]';
    using site = await serveSite({
      "/": htmlPage(
        `<a href="/a.json">A</a><a href="/b.json">B</a>${SWAGGER}${script(`SwaggerUIBundle({ urls: ${urls} })`)}`,
      ),
      "/1": SPEC,
      "/2": file(described("Sluices drain by night")),
      "/a.json": file(described("Weirs")),
      // Other data is left once its start has been seen, so it may go on without end.
      "/b.json": (_, response) => response.writeHead(200, file().headers).write(`{"rows":[${"1,".repeat(9000)}`),
    });
    site.routes["/?urls.primaryName=New"] = site.routes["/"];
    using scout = openScout();
    const { urls: found } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
    expect(site.pathsOf(found)).toEqual(["/", "/?urls.primaryName=New", "/a.json"]);
    const { results } = (await scout.ok("ask_site", { url: site.origin, question: "when do sluices drain" })).data;
    expect(results[0].url).toBe(`${site.origin}/?urls.primaryName=New#gates`);
  });

  test("is read anew though its shell has not changed", async () => {
    const shell = (request, response) =>
      response
        .writeHead(request.headers["if-none-match"] ? 304 : 200, { etag: '"1"', "content-type": "text/html" })
        .end('<redoc spec-url="/spec"></redoc>');
    using site = await serveSite({ "/": shell, "/spec": SPEC });
    using scout = openScout();
    const ask = async (question) =>
      (await scout.ok("ask_site", { url: site.origin, question, refresh: true })).data.results[0]?.heading;
    expect(await ask("gates")).toContain("dawn");
    site.routes["/spec"] = file(described("Gates open at noon"));
    expect(await ask("gates")).toContain("noon");
    site.routes["/spec"] = { status: 404 };
    const { data, meta } = await scout.ok("ask_site", { url: site.origin, question: "gates", refresh: true });
    expect([data.results[0].heading, meta.coverage.complete]).toEqual([expect.stringContaining("noon"), false]);
  });

  test("is held to robots.txt, the guard and the scope of credentials for its file", async () => {
    using hidden = await serveSite({ "/spec": SPEC });
    using other = await serveSite({ "/spec": SPEC });
    const showing = (url) => htmlPage(`<redoc spec-url="${url}"></redoc>`);
    using site = await serveSite({
      "/robots.txt": "User-agent: *\nDisallow: /closed",
      "/1": showing("/closed"),
      "/2": showing(`${hidden.origin}/spec`),
      "/3": showing("file:///spec.json"),
      "/4": showing("/away"),
      "/away": redirectTo(`${other.origin}/spec`),
    });
    const allowedHosts = [site, other].map(({ port }) => ({ hostname: "127.0.0.1", port: String(port) }));
    using scout = openScout({ allowPrivate: false, allowedHosts });
    const errors = await Promise.all([1, 2, 3].map((path) => scout.error("fetch", { url: `${site.origin}/${path}` })));
    expect(errors.map(({ details }) => details.reason)).toEqual(["robots_disallowed", "private_address", "bad_url"]);
    expect([site.hits("/closed"), hidden.requests]).toEqual([0, []]);
    await scout.ok("fetch", { url: `http://me:secret@127.0.0.1:${site.port}/4` });
    const hasLogin = ({ requests }, path) =>
      "authorization" in requests.find((request) => request.path === path).headers;
    expect([hasLogin(site, "/away"), hasLogin(other, "/spec")]).toEqual([true, false]);
  });
});

describe("Docsify", () => {
  const shell = (settings) =>
    htmlPage(
      `<div id="app"></div>${script(`window.$docsify = ${settings}`)}<script src="/lib/docsify.min.js"></script>`,
    );
  const manual = () => ({
    "/docs/": shell(
      "{ loadSidebar: true, coverpage: true, basePath: 'md', homepage: 'start.md', alias: { '/news': '/log/all.md', '/(a+)+b': '/' } }",
    ),
    "/docs/md/start.md": "# Mill\n\nSee [the wheel](parts/wheel.md#_2-speeds), [a gap](gap) and `[code](none)`.",
    "/docs/md/_coverpage.md": "> It grinds.",
    "/docs/md/_sidebar.md": "- [Home](/)\n- [News](news)\n- [Parts](parts/README.md)",
    "/docs/md/log/all.md": "# News\n\nA new stone came.",
    "/docs/md/parts/README.md": "# Parts\n\n![Plan](plan.png)\n\n[setup](setup.sh ':include :type=code')",
    "/docs/md/parts/setup.sh": "oil --all",
    "/docs/md/parts/_sidebar.md": "- [Stone](/parts/stone)",
    "/docs/md/parts/stone.md": "# Stone\n\nIt is granite.",
    "/docs/md/parts/wheel.md":
      "# Wheel\n\nOf oak.\n\n## 2 speeds {docsify-ignore}\n\nIt turns nine times a minute.\n\n## Care :id=oil\n\nGrease it.",
  });

  test("its routes are pages, and its shell and menus are asked for once", async () => {
    using site = await serveSite(manual());
    using scout = openScout();
    const { urls, coverage } = await scout.all("build_crawl_frontier", { seed_url: `${site.origin}/docs/` });
    expect(site.pathsOf(urls).sort()).toEqual([
      "/docs/",
      "/docs/#/news",
      "/docs/#/parts/",
      "/docs/#/parts/stone",
      "/docs/#/parts/wheel",
    ]);
    expect([coverage.complete, site.hits("/docs/"), site.hits("/docs/md/_sidebar.md")]).toEqual([true, 1, 1]);
  });

  test("a passage's address works in a browser, and in fetch", async () => {
    using site = await serveSite(manual());
    using scout = openScout();
    const url = `${site.origin}/docs/`;
    const [first] = (await scout.ok("ask_site", { url, question: "how often does it turn in a minute" })).data.results;
    expect(first.url).toBe(`${url}#/parts/wheel?id=_2-speeds`);
    const read = async (route, more) => (await scout.ok("fetch", { url: url + route, ...more })).data;
    expect(await read("#/parts/wheel?id=_2-speeds")).toMatchObject({
      url: `${url}#/parts/wheel`,
      content: "## 2 speeds\n\nIt turns nine times a minute.",
    });
    expect((await read("#/parts/wheel.md#oil")).section).toBe("Care");
    expect((await read("#/?id=mill")).section).toBe("Mill");
    expect((await read("#/README")).content).toStartWith(`> It grinds.\n\n# Mill\n\nSee [the wheel](${first.url})`);
    expect((await read("#/parts/")).content).toContain(`![Plan](${url}md/parts/plan.png)\n\n\n\`\`\`sh\noil --all`);
    expect((await read("#/parts/", { raw: true })).content).toBe(manual()["/docs/md/parts/README.md"]);
    expect((await read("#/parts/", { links: true })).content).toContain(`[Stone](${url}#/parts/stone)`);
    expect((await scout.error("fetch", { url: `${url}#/gap` })).details.status).toBe(404);
  });

  test("links may be relative, and a host may give the shell for a file that it lacks", async () => {
    using site = await serveSite({
      "*": shell("{ relativePath: true, loadSidebar: true }"),
      "/README.md": "[In](a/one.md)",
      "/a/one.md": "[Beside](two) [Up](../three.md) [Lost](lost)",
      "/a/two.md": "Two.",
      "/three.md": "Three.",
    });
    using scout = openScout();
    const { urls } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
    expect(site.pathsOf(urls)).toEqual(["/", "/#/a/one", "/#/a/two", "/#/three"]);
  });

  test("in history mode its pages have ordinary addresses", async () => {
    using site = await serveSite({
      "*": shell("{ routerMode: 'history' }"),
      "/README.md": "[In](a/one.md)",
      "/a/one.md": "# One\n\nIt is granite.",
    });
    using scout = openScout();
    expect((await scout.ok("ask_site", { url: site.origin, question: "granite" })).data.results[0].url).toBe(
      `${site.origin}/a/one#one`,
    );
  });

  test("a sidebar that is down makes the answer incomplete, and a new entry in it is found", async () => {
    using site = await serveSite({
      "/": shell("{ loadSidebar: true }"),
      "/README.md": "# Mill",
      "/_sidebar.md": "",
      "/new.md": "It is granite.",
    });
    using scout = openScout();
    const ask = () => scout.ok("ask_site", { url: site.origin, question: "granite", refresh: true });
    expect((await ask()).data.results).toEqual([]);
    site.routes["/_sidebar.md"] = "- [New](new)";
    expect((await ask()).data.results[0].url).toBe(`${site.origin}/#/new`);
    site.routes["/_sidebar.md"] = { status: 501 };
    expect((await ask()).meta.coverage.complete).toBe(false);
  });

  test("a copy has a file for each route, and the audit finds a broken one", async () => {
    using site = await serveSite({ ...manual(), "/lib/docsify.min.js": "", "/docs/md/parts/plan.png": "" });
    using folder = temporaryFolder();
    const [url, copy] = [`${site.origin}/docs/`, join(folder.path, "copy")];
    await runBinary(["save", url, copy, "--store", join(folder.path, "store")]);
    expect(readFileSync(join(copy, "docs/parts/stone.md"), "utf8")).toContain("granite");
    expect(readFileSync(join(copy, "docs/index.md"), "utf8")).toContain("[the wheel](parts/wheel.md#2-speeds)");
    const { stdout } = await runBinary(["audit", url, "--check-links", "--format", "ndjson"]);
    const findings = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(findings.filter(({ code }) => code === "link_broken").map((finding) => finding.url)).toEqual([
      `${url}#/gap`,
    ]);
  });
});
