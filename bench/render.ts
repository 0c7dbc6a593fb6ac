// Reading the pages of a React app in a browser, against Playwright in the same browser.
import { join } from "node:path";
import { BARE_ENVIRONMENT, BINARY, duration, median, report } from "./measure.ts";

const PAGES = 100;
const ROUNDS = 3;
const DATA_DELAY_MS = 30;
const TARGET = 1.3;

const LIBRARIES = ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"];
const APP = `
  const h = React.createElement;
  function Page() {
    const [data, setData] = React.useState();
    React.useEffect(() => void fetch("/data" + location.pathname).then((answer) => answer.json()).then(setData), []);
    if (!data) return h("p", null, "Loading…");
    const links = data.links.map((href) => h("li", { key: href }, h("a", { href }, href)));
    return h("main", null, h("h1", null, data.title), h("p", null, data.text), h("ul", null, links));
  }
  ReactDOM.createRoot(document.getElementById("root")).render(h(Page));`;
const SHELL = `<!doctype html><title>Teas</title><div id="root"></div>
  ${LIBRARIES.map((file) => `<script src="/${file}"></script>`).join("")}<script>${APP}</script>`;

const paths = Array.from({ length: PAGES }, (_, i) => (i === 0 ? "/" : `/teas/${i}`));
const factOf = (path: string): string => `This tea is steeped for ${100 + paths.indexOf(path)} seconds.`;

async function answer(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (LIBRARIES.includes(pathname.slice(1))) {
    const file = Bun.file(join(import.meta.dir, "node_modules", pathname));
    return new Response(file, { headers: { "cache-control": "max-age=3600" } });
  }
  if (paths.includes(pathname)) return new Response(SHELL, { headers: { "content-type": "text/html; charset=utf-8" } });
  if (!pathname.startsWith("/data/")) return new Response("", { status: 404 });
  const path = pathname.slice("/data".length);
  await Bun.sleep(DATA_DELAY_MS);
  return Response.json({ title: `Tea ${path}`, text: factOf(path), links: path === "/" ? paths : ["/"] });
}

/** The time of a command, which must print each page's own text once. */
async function timeToRead(command: string[]): Promise<number> {
  const start = performance.now();
  const child = Bun.spawn(command, { env: BARE_ENVIRONMENT, cwd: import.meta.dir, stderr: "ignore" });
  const [output] = await Promise.all([child.stdout.text(), child.exited]);
  const ms = performance.now() - start;
  const missed = paths.filter((path) => output.split(factOf(path)).length !== 2);
  if (missed.length > 0) throw new Error(`${command[0]} misread ${missed.length} pages, such as ${missed[0]}`);
  return ms;
}

export async function benchRender(): Promise<void> {
  const browser = Bun.which("chromium");
  if (!browser) throw new Error("This part needs chromium on the PATH.");
  using site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: answer });
  const urls = paths.map((path) => site.url.origin + path);
  const times = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    // Playwright does without the sandbox too.
    times.ours.push(await timeToRead([BINARY, "pages", urls[0], "--browser", browser, "--no-browser-sandbox"]));
    times.theirs.push(await timeToRead(["node", "render-peer.mjs", browser, ...urls]));
  }
  const [ours, theirs] = [median(times.ours), median(times.theirs)];
  report(
    `Reading ${PAGES} pages of a React app`,
    duration(ours),
    `Playwright with \`networkidle\`: ${duration(theirs)}`,
    `${(theirs / ours).toFixed(1)} times as fast`,
    `${TARGET} times`,
    theirs / ours >= TARGET,
  );
}
