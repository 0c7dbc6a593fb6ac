// Pages that scripts draw, read with Debian's chromium.
import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { BINARY } from "../test/support/binary.ts";
import { listen, serveProxy, TRUSTING, tlsOptions, until } from "../test/support/network.ts";
import { htmlPage, redirectTo, serveSite } from "../test/support/site.ts";
import { browsersUnder, CHROMIUM, drawing, IS_ROOT, openPlace, processFile, shell } from "./support/browser.ts";
import { run } from "./support/run.ts";

test("an app's routes, folded menus, shadow roots, frames and timers are read", async () => {
  using place = openPlace();
  using site = await serveSite({
    "/": shell(
      `const views = {
        "": () => draw('<a href="#/closed">A</a> <a href="#/framed">B</a> <a href="#/gone">C</a> <a href="/old">D</a>'),
        "#/closed": () => { draw("<x-y>slotted</x-y>"); root.querySelector("x-y").attachShadow({ mode: "closed" }).innerHTML = "Shut away, <slot></slot>"; },
        "#/framed": () => draw('<iframe src="/frames/inner"></iframe>'),
        "#/late": () => { draw("So far."); setTimeout(() => draw("Came later."), 600); },
      };
      (views[location.hash] ?? (() => (root.innerHTML = "<p>404<p>Page not found")))();`,
      `<nav><button aria-expanded="false" onclick="this.outerHTML = '<a href=#/late>Late</a>'">More</button></nav>`,
    ),
    "/frames/inner": htmlPage(
      '<p>In a frame, with <a href="notes.txt">notes</a> and <a rel="nofollow" href="?path=/docs/a">a story</a>.',
    ),
    "/frames/notes.txt": "Notes.",
    "/old": shell('location.replace("/new")'),
    "/new": htmlPage("<h1>New</h1><p>Whole as sent."),
  });
  const { records, status } = await place.pages([site.origin]);
  const pages = Object.fromEntries(records.map((record) => [record.url.slice(site.origin.length), record]));
  expect(pages).toMatchObject({
    "/#/closed": { rendered: true, markdown: expect.stringContaining("Shut away, slotted") },
    "/#/framed": {
      markdown: expect.stringContaining(
        `[notes](${site.origin}/frames/notes.txt) and [a story](${site.origin}/?path=/docs/a)`,
      ),
    },
    "/#/late": { markdown: expect.stringContaining("Came later.") },
    "/#/gone": { outcome: "missing" },
    "/new": { requested_url: `${site.origin}/old` },
  });
  expect([status, pages["/new"].rendered, readdirSync(place.temporary)]).toEqual([0, undefined, []]);
});

test("fetch loads all of a list, and a crawl says that there is more", async () => {
  using place = openPlace();
  const grow = `let rows = 0; const add = () => list.insertAdjacentHTML("beforeend", '<p style="height:1500px">This is the row with the number ' + ++rows);`;
  using site = await serveSite({
    "/scroll": shell(`draw('</p><div id="list"></div>'); ${grow} add(); onscroll = () => rows < 3 && add();`),
    "/button": shell(
      `draw('</p><div id="list"></div><button id="more">Load more</button>'); ${grow} add(); more.onclick = () => (add(), rows === 3 && more.remove());`,
    ),
  });
  const urls = [`${site.origin}/scroll`, `${site.origin}/button`];
  for (const url of urls) {
    const { stdout, stderr } = await place.scout(["fetch", url]);
    expect([stdout, stderr]).toEqual([expect.stringContaining("number 3"), `rendered in a browser: ${url}\n`]);
  }
  const { stderr, status } = await place.pages(["-", "--allow-private"], urls.join("\n"));
  expect([stderr, status]).toEqual([expect.stringMatching(/2 pages.* more to load/), 0]);
});

test("fetch also gets parts that are drawn in view, behind a lone Show more, or in a shadow root", async () => {
  using place = openPlace();
  const tall = '<p style="height:4000px">A long stretch of the page.</p>';
  const list = (label: string) => `"<h1>Rows</h1><ul><li>The first row</ul><button>${label}</button>"`;
  const add = `({ target }) => { target.previousSibling.innerHTML += "<li>The row that came last of all"; target.remove(); }`;
  using site = await serveSite({
    "/middle": shell(`draw('${tall}<div id="part"></div>${tall}');
      new IntersectionObserver(([seen]) => seen.isIntersecting && (part.textContent = "The row that came last of all")).observe(part)`),
    "/show": shell(`root.innerHTML = ${list("Show more")}; root.lastChild.onclick = ${add}`),
    "/shadow": shell(
      `root.attachShadow({ mode: "open" }).innerHTML = ${list("Load more")}; root.shadowRoot.lastChild.onclick = ${add}`,
    ),
  });
  for (const url of ["/middle", "/show", "/shadow"].map((path) => site.origin + path)) {
    const { stdout, stderr } = await place.scout(["fetch", url]);
    expect([stdout, stderr]).toEqual([expect.stringContaining("came last"), `rendered in a browser: ${url}\n`]);
  }
});

test("a page of few words waits for a late script that has drawn nothing yet", async () => {
  using place = openPlace();
  // A worker stands in for the work that a page cannot be asked about, such as receiving and compiling a large script.
  const worker = 'new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 700, 0)"])))';
  using site = await serveSite({
    "/": shell('draw("Toolbar"); onload = () => import("/late.js")'),
    "/late.js": {
      headers: { "content-type": "text/javascript" },
      body: `${worker}.onmessage = () => draw("The text itself.")`,
      after: () => Bun.sleep(2500),
    },
  });
  expect((await place.scout(["fetch", site.origin])).stdout).toContain("The text itself.");
});

test("text that an interval draws is waited for, and a clock, a carousel or an endless poll is not", async () => {
  using place = openPlace();
  const long = "The tide comes in twice a day. ".repeat(20);
  const add = (html: string) => `root.firstChild.insertAdjacentHTML("beforeend", ${html})`;
  const piece = (count: number) => add(`++n < ${count} ? "<p>One more piece." : n === ${count} ? "<p>The end." : ""`);
  const page = (text: string, code: string) => shell(`let n = 0; draw("${text}"); ${code}`);
  const drawn = {
    "/poll": page("So far.", `const id = setInterval(() => ++n === 12 && (clearInterval(id), draw("The end.")), 100)`),
    "/after-data": page(long, `fetch("/slow").then(() => n++); setInterval(() => n && draw("The end."), 700)`),
    "/after-timer": page(long, `setTimeout(() => n++, 600); setInterval(() => n && draw("The end."), 450)`),
    "/pieces": page(long, `setInterval(() => ${piece(14)}, 400)`),
    "/slow-pieces": page(
      "So far.",
      `const id = setInterval(() => { ${add(`"${long}"`)}; ${piece(3)}; n < 3 || clearInterval(id); }, 1400)`,
    ),
  };
  // Each counts its ticks in its text, which tells how long it was waited for.
  const ticks = `document.querySelector("b").textContent = ++n`;
  const ticking = (text: string, work: string, ms: number) =>
    page(`${text} <i></i> Ticks: <b>0</b>`, `setInterval(() => { ${ticks}; ${work} }, ${ms})`);
  const slide = `document.querySelector("i").textContent = n % 2 ? "The longer slide." : "A slide."`;
  const endless = {
    "/clock": ticking("Now.", "", 1000),
    "/carousel": ticking("Now.", `setTimeout(() => ${slide}, 50)`, 900),
    "/pings": ticking(long, `fetch("/ping")`, 900),
  };
  using site = await serveSite({
    ...drawn,
    ...endless,
    "/feed": page(long, `setInterval(() => ${add('"<p>More news."')}, 300)`),
    "/slow": { after: () => Bun.sleep(800) },
    "/ping": "",
  });
  const read = (paths: string[]) =>
    place.pages(["-", "--allow-private"], paths.map((path) => site.origin + path).join("\n"));

  const { records, stderr, status } = await read(["/feed", ...Object.keys(drawn)]);
  const cut = records.filter(({ markdown }) => !markdown.includes("The end.")).map(({ url }) => url);
  expect([site.pathsOf(cut), status]).toEqual([["/feed"], 0]);
  expect(stderr.match(/^warning: .*/gm)).toEqual([expect.stringMatching(/\/feed: .* still adding text/)]);

  const rested = await read(Object.keys(endless));
  expect(rested.records.map(({ markdown }) => markdown)).toEqual(
    Array(3).fill(expect.stringMatching(/Ticks: \W*[0-3]\b/)),
  );
  expect([rested.stderr.includes("warning"), rested.status]).toEqual([false, 0]);
});

test("a router's redirect is followed, and an app's own error screens are no pages", async () => {
  using place = openPlace();
  const paths = ["/old", "/gone", "/broken", "/socket"];
  using site = await serveSite({
    "/": shell(
      `history.replaceState(0, "", "/home"); draw('${paths.map((path) => `<a href="${path}">Go</a>`).join("")}')`,
    ),
    "/old": shell('history.replaceState(0, "", "/new"); draw("Moved here.")'),
    "/new": shell('draw("Moved here.")'),
    "/gone": shell(
      'root.innerHTML = "<h2>Unexpected Application Error!</h2><h3>404 Not Found</h3><p>" + "Hey developer. ".repeat(12)',
    ),
    "/broken": shell('root.innerHTML = "<h2>Unexpected Application Error!</h2><h3>a is undefined</h3>"'),
    "/socket": shell('new WebSocket("ws://" + location.host).onmessage = ({ data }) => draw(data)'),
  });
  const { records, status } = await place.pages([site.origin]);
  expect(Object.fromEntries(records.map((record) => [record.url.slice(site.origin.length), record]))).toMatchObject({
    "/": { outcome: "ok" },
    "/new": { requested_url: `${site.origin}/old` },
    "/gone": { outcome: "missing" },
    "/broken": { error: expect.stringContaining("script has failed") },
    "/socket": { error: expect.stringContaining("WebSocket") },
  });
  expect(status).toBe(3);
});

test("a viewer that only its scripts configure is read as its description", async () => {
  using place = openPlace();
  const operation = { operationId: "gates", description: "Gates open at dawn." };
  const viewer = (around: string) =>
    shell(`fetch("/spec").then(() => draw('${around}</p><div class="swagger-ui">GET /gates</div>'))`);
  using site = await serveSite({
    "/": viewer(""),
    "/guide": viewer("This is how to begin. ".repeat(100)),
    "/spec": JSON.stringify({ openapi: "3.0.0", paths: { "/gates": { get: operation } } }),
  });
  expect((await place.scout(["fetch", `${site.origin}/#gates`])).stdout).toContain("open at dawn");
  expect(await place.scout(["fetch", `${site.origin}/guide`])).toMatchObject({
    stdout: expect.stringContaining("how to begin"),
    stderr: expect.stringContaining(`All is at ${site.origin}/spec`),
  });
});

test("an app's text is read anew though its shell is the same, and is kept when its data fails", async () => {
  using place = openPlace();
  using site = await serveSite({ "/": { ...drawing("/data"), headers: { "content-type": "text/html", etag: '"1"' } } });
  const saved = async (data: string | { status: number }, ...flags: string[]) => {
    site.routes["/data"] = data;
    const { status } = await place.scout(["save", site.origin, "copy", ...flags]);
    return [status, /Green|Black|Sorry/.exec(readFileSync(join(place.cwd, "copy/index.md"), "utf8"))?.[0]];
  };
  expect(await saved("Green")).toEqual([0, "Green"]);
  expect(await saved("Black")).toEqual([0, "Black"]);
  expect(await saved({ status: 500 })).toEqual([3, "Black"]);
  expect(await saved("Green", "--render", "never")).toEqual([3, "Black"]);
  expect(await saved({ status: 404 })).toEqual([0, "Sorry"]);
});

test("a site's cookies go back to it, and to no other site on the same host", async () => {
  using place = openPlace();
  const gate = { status: 302, headers: { location: "/app", "set-cookie": "pass=1" } };
  const app = { ...drawing("/data"), headers: { "content-type": "text/html", "set-cookie": "tea=green" } };
  using first = await serveSite({ "/": gate, "/app": app, "/data": "First." });
  using second = await serveSite({
    "/": drawing("/data"),
    "/data": { body: "Second.", after: () => until(() => first.hits("/data")) },
  });
  await place.pages(["-", "--allow-private"], `${first.origin}/\n${second.origin}/`);
  const cookies = [first, second].map(({ requests }) => requests.find(({ path }) => path === "/data")?.headers.cookie);
  expect([cookies[0]?.split("; ").sort(), cookies[1]]).toEqual([["pass=1", "tea=green"], undefined]);
});

test("another host gets its header from a page only if the page's own host gets it too", async () => {
  using place = openPlace();
  using api = await serveSite({ "/data": { body: "Sent.", headers: { "access-control-allow-origin": "*" } } });
  using site = await serveSite({ "/": drawing(`${api.origin}/data`) });
  const lines = [`${api.origin}=X-Secret: 1`, `${api.origin}=X-Shared: 2`, "X-Shared: 2", "X-Own: 3"];
  await place.scout(["fetch", site.origin, "--allow-private", ...lines.flatMap((line) => ["--header", line])]);
  const sent = Object.keys(api.requests.find(({ path }) => path === "/data")?.headers ?? {});
  expect(sent.filter((name) => name.startsWith("x-"))).toEqual(["x-shared"]);
});

test("HTTPS works through a proxy, and a public page reaches nothing private", async () => {
  using place = openPlace();
  using inside = await serveSite({ "*": { body: "Private.", headers: { "access-control-allow-origin": "*" } } });
  const query = `fetch("/graphql", { method: "POST", body: JSON.stringify({ query: "{ tea }" }) }).then((answer) => answer.text())`;
  const page = shell(
    `Promise.allSettled([${query}, fetch("${inside.origin}/a"), fetch("/away")]).then(([{ value }]) => draw(value + isSecureContext))`,
  );
  const server = createServer(tlsOptions(), async (request, response) => {
    if (request.url === "/") response.writeHead(200, page.headers).end(page.body);
    else if (request.url === "/graphql") response.end(`Got ${request.method} ${(await request.toArray()).join("")}`);
    else if (request.url === "/away") response.writeHead(302, redirectTo(`${inside.origin}/b`).headers).end();
    else response.writeHead(404).end();
  });
  using secure = await listen(server);
  using proxy = await serveProxy(secure.port);
  const args = ["fetch", "https://site.test/", "--proxy-url", proxy.origin, "--allow-private"];
  const { stdout } = await place.scout(args, { ...TRUSTING, NO_PROXY: "127.0.0.1" });
  expect(stdout).toContain('Got POST {"query":"{ tea }"}true');
  expect([[...new Set(proxy.asked)], inside.requests]).toEqual([["CONNECT site.test:443"], []]);
});

test("an ordinary user's pages run in the sandbox, and root must ask to do without", async () => {
  using place = openPlace();
  const program = join(place.cwd, "scout");
  copyFileSync(BINARY, program);
  for (const path of [place.cwd, place.temporary]) chmodSync(path, 0o777);
  let renderers: string[] = [];
  const look = async () => {
    const pids = browsersUnder(place.temporary).filter((pid) =>
      processFile(pid, "cmdline").includes("--type=renderer"),
    );
    renderers = pids.map((pid) => processFile(pid, "status"));
  };
  using site = await serveSite({ "/": drawing("/data"), "/data": { body: "Boxed in.", after: look } });
  const command = [program, "fetch", site.origin, "--browser", CHROMIUM];
  if (IS_ROOT)
    expect(await run(command, place)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("--no-browser-sandbox"),
    });
  const asNobody = IS_ROOT ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
  expect(await run([...asNobody, ...command], place)).toMatchObject({ stdout: expect.stringContaining("Boxed in.") });
  // A sandboxed process has a namespace of its own, and so a second id.
  expect(renderers.join()).toMatch(/^NSpid:\s+\d+\s+\d+/m);
});

test("a crash costs one page, and the next gets a new browser", async () => {
  using place = openPlace();
  const crash = async () => {
    for (const pid of browsersUnder(place.temporary)) Bun.spawnSync(["kill", "-9", pid]);
  };
  using site = await serveSite({
    "/": shell('draw(\'<a href="/b">Next</a>\'); fetch("/crash")', '<a href="/b">Next</a>'),
    "/crash": { after: crash },
    "/b": shell('draw("After it.")'),
  });
  const { records, status } = await place.pages([site.origin]);
  expect(records).toMatchObject([
    { error: expect.stringContaining("crashed") },
    { markdown: expect.stringContaining("After it.") },
  ]);
  expect([status, readdirSync(place.temporary)]).toEqual([3, []]);
});

test.each(["SIGINT", "SIGKILL"] as const)("no browser outlives a %s, and no profile the next run", async (signal) => {
  using place = openPlace();
  using site = await serveSite({ "/": drawing("/never"), "/never": () => {}, "/next": shell('draw("Next.")') });
  const child = Bun.spawn(place.command("fetch", site.origin), place);
  await until(() => site.hits("/never"));
  expect(browsersUnder(place.temporary)).not.toEqual([]);
  child.kill(signal);
  await child.exited;
  await until(() => browsersUnder(place.temporary).length === 0);
  if (signal === "SIGKILL") await place.scout(["fetch", `${site.origin}/next`]);
  expect([child.signalCode, readdirSync(place.temporary)]).toEqual([signal, []]);
});
