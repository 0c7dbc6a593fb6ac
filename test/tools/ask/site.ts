// Small sites to ask about.
import { openScout } from "../../support/scout.ts";
import { type Handler, htmlPage, type Route, series, serveSite } from "../../support/site.ts";

/** No test lasts this long, so none meets a deadline however busy the machine is. */
export const PATIENT_MS = 600_000;
export const FACT = "The kiln cools for 37 hours before it is opened.";
export const QUESTION = "How long does the kiln cool?";

/** Made-up words that differ from one seed to the next. */
export const filler = (seed: unknown, count = 40) =>
  Array.from(
    { length: count },
    (_, i) => `q${Bun.hash.xxHash32(`${seed} ${i}`).toString(36).replace(/\d/g, "z")}`,
  ).join(" ");

export function page(title: string, body = `<p>${filler(title)}.</p>`, links: string[] = [], head = "") {
  const menu = links.map((link) => `<a href="${link}">more</a>`).join(" ");
  return htmlPage(`<nav>${menu}</nav><main><h1>${title}</h1>${body}</main>`, `<title>${title}</title>${head}`);
}

export const firing = (fact = FACT, links: string[] = []) =>
  page(
    "Firing",
    `<p>${filler("firing")}.</p><h2 id="cooling">Cooling</h2><p>${fact} See <a href="/log">the log</a>.</p>`,
    links,
  );

export const home = (links: string[]) => page("Home", undefined, links);

/** A home page that links to so many notes, and last to the page with the fact. */
export function pottery(notes: number): Record<string, Route> {
  const paths = series("/notes/", notes);
  return {
    "/": home([...paths, "/firing"]),
    ...Object.fromEntries(paths.map((path) => [path, page(path)])),
    "/firing": firing(),
  };
}

/** Serves under an ETag, and counts the full answers. */
export function tagged(body: () => unknown) {
  const handler: Handler & { sent?: number } = (request, response) => {
    const etag = `"${Bun.hash(String(body()))}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    handler.sent = (handler.sent ?? 0) + 1;
    response.writeHead(200, { "content-type": "text/html", etag }).end(String(body()));
  };
  return handler;
}

export async function open(routes: Record<string, Route>, settings?: Parameters<typeof openScout>[0]) {
  const [site, scout] = [await serveSite(routes), openScout({ deadlineMs: PATIENT_MS, ...settings })];
  const ask = (question = QUESTION, args = {}) => scout.ok("ask_site", { url: site.origin, question, ...args });
  const paths = async (question = QUESTION, args = {}) =>
    site.pathsOf((await ask(question, args)).data.results.map(({ url }: { url: string }) => url));
  return {
    site,
    scout,
    ask,
    paths,
    [Symbol.dispose]() {
      scout[Symbol.dispose]();
      site.close();
    },
  };
}
