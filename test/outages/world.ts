// A manual that the three keeping commands read, in this process so that a test can set the clock.
import { setSystemTime } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Call } from "../../src/base/call.ts";
import { DAY } from "../../src/base/dates/calendar.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { createServices } from "../../src/tools/services.ts";
import { COMMANDS } from "../../src/tools/table.ts";
import { linking, prose } from "../crawl/pages.ts";
import { BINARY } from "../support/binary.ts";
import { type Json, SETTINGS } from "../support/scout.ts";
import { htmlPage, type Reply, type Route, redirectTo, series, serveSite, urlset } from "../support/site.ts";
import { borrowThreads } from "../support/threads.ts";

const notice = (title: string, words: string) =>
  htmlPage(`<h1>${title}</h1><p>${words}</p>`, `<title>${title}</title>`);
/** No list of words knows it. */
export const foreignNotice = (reference = "") =>
  notice("Visszatérünk", `Az oldal karbantartás alatt áll. ${reference}`);
const LOGIN = htmlPage('<h1>Sign in</h1><form><input type="password"></form>', "<title>Sign in</title>");
const isPage = (path: string) => !/\.(?:xml|txt)$/.test(path);
const isInner = (path: string) => path.startsWith("/p/");

/** What each kind of outage answers for a path, where it is not the usual page. */
export const OUTAGES: Record<string, (path: string) => Reply | false> = {
  "a notice": (path) => isPage(path) && notice("Down for maintenance", "We will be back shortly."),
  "a foreign notice everywhere": () => foreignNotice(),
  "a notice that echoes its address": (path) => isPage(path) && foreignNotice(`${path} ${Bun.hash(path).toString(16)}`),
  "empty pages": (path) => isPage(path) && { headers: { "content-type": "text/html" } },
  "missing pages": (path) => isInner(path) && { status: 404 },
  "error pages with 200": (path) => isInner(path) && notice("Page not found", "Sorry."),
  "a redirect to one page": (path) => (path === "/wait" ? foreignNotice() : redirectTo("/wait", 302)),
  "redirects to the home page": (path) => isInner(path) && redirectTo("/", 302),
  "a login": (path) => (path === "/login" ? LOGIN : isInner(path) && redirectTo("/login", 302)),
  refusals: (path) => isInner(path) && { status: 403 },
  "one refusal": (path) => path === "/p/1" && { status: 403 },
  "server errors": (path) => isPage(path) && { status: 501 },
};

export const markerOf = (path: string, version = 0) => prose(`${path} ${version}`, 2).replaceAll(" ", "");

/** As a command has them. */
function servicesOn(store: string, threads: ReturnType<typeof borrowThreads>) {
  const services = threads.lendTo(createServices({ ...SETTINGS, store }, {}));
  return { services, [Symbol.dispose]: () => services.close() };
}

export async function manual({ count = 12, isListed = true } = {}) {
  /** Each page's version. */
  const pages = new Map(series("/p/", count).map((path) => [path, 0]));
  const state = {
    outage: undefined as undefined | ((path: string) => Reply | false),
    onRequest: () => {},
    sitemapHeaders: {},
  };

  function replyTo(path: string): Reply {
    if (path === "/") return linking("Home", [...pages.keys()]);
    if (path === "/sitemap.xml" && isListed)
      return { body: urlset(["/", ...pages.keys()]), headers: state.sitemapHeaders };
    const version = pages.get(path);
    return version === undefined
      ? { status: 404 }
      : linking(markerOf(path), ["/"], { text: `${prose(path)} ${markerOf(path, version + 1)}.` });
  }

  const answer: Route = (request, response) => {
    state.onRequest();
    const { status = 200, headers, body = "" } = state.outage?.(request.url ?? "") || replyTo(request.url ?? "");
    const etag = `"${Bun.hash(String(body))}"`;
    if (status === 200 && request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    response.writeHead(status, { etag, ...headers }).end(site.fill(String(body)));
  };
  const [site, threads] = [await serveSite({ "*": answer }), borrowThreads()];
  const [store, copy] = [threads.storeFolder, join(threads.folder, "copy")];

  async function run(name: string, args: object, options = { store }): Promise<Json> {
    using scout = servicesOn(options.store, threads);
    const command = COMMANDS.find(({ command }) => command.name === name);
    const envelope = await runTool(
      command,
      { url: site.origin, ...args },
      { services: scout.services, call: new Call() },
    );
    if (!envelope.ok) return { complete: false, said: envelope.error.message, data: {} };
    return { data: envelope.data, complete: envelope.meta.coverage?.complete, said: envelope.meta.warnings.join("\n") };
  }

  async function changes(args: object = {}) {
    const answer = await run("changes", { content: true, limit: 1000, ...args });
    const lines = (answer.data.changes ?? []).map(({ change, url }: Json) => `${change} ${site.pathsOf([url])}`);
    return { ...answer, lines: lines.sort() };
  }

  /** The paths whose text has these words. */
  async function ask(question: string, args: object = {}) {
    const answer = await run("ask", { question, limit: 50, ...args });
    const urls = (answer.data.results ?? []).map(({ url }: Json) => url.split("#")[0]);
    return { ...answer, paths: [...new Set(site.pathsOf(urls))].sort() };
  }

  return {
    site,
    pages,
    state,
    store,
    copy,
    changes,
    ask,
    save: (args: object = {}, options?: { store: string }) => run("save", { folder: copy, ...args }, options),
    /** Runs the executable, for the flags that only it has, and gives what it printed. */
    command: (name: string, ...args: string[]) =>
      Bun.spawn([BINARY, name, site.origin, ...args, "--store", store], { env: {}, stderr: "ignore" }).stdout.text(),
    files: () =>
      Object.fromEntries(
        [...new Bun.Glob("**/*.md").scanSync(copy)]
          .sort()
          .map((name) => [name, readFileSync(join(copy, name), "utf8")]),
      ),
    [Symbol.dispose]() {
      site.close();
      threads[Symbol.dispose]();
    },
  };
}

export type Manual = Awaited<ReturnType<typeof manual>>;

export const later = (days: number) => setSystemTime(Date.now() + days * DAY);

export function keepOnly({ pages }: Manual, count: number) {
  for (const path of [...pages.keys()].slice(count)) pages.delete(path);
}
