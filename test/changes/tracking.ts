import { createHash } from "node:crypto";
import type { Json, Scout } from "../support/scout.ts";
import { type Handler, urlset } from "../support/site.ts";

export const dated = (dates: Record<string, string>) =>
  urlset(Object.entries(dates).map(([path, lastmod]) => ({ path, lastmod })));

export const SERVER_ERROR = { status: 501 };

/** An article between a menu and a footer. */
export function article(title: string, body: string, { links = [] as string[], footer = "" } = {}) {
  const menu = links.map((link) => `<a href="${link}">${link}</a>`).join(" ");
  const filler = `<p>${title} is one page of a harbour's handbook, which tells visitors what they need to know.</p>`;
  return `<!doctype html><title>${title}</title><nav>${menu}</nav><main><h1>${title}</h1>${filler}${body}</main><footer>${footer}</footer>`;
}

/** A page that answers 304 to its own ETag, and counts how often it was sent in full. */
export function tagged(html: () => string): Handler & { sent: number } {
  const handler: Handler & { sent: number } = (request, response) => {
    const etag = `"${createHash("md5").update(html()).digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    handler.sent++;
    response.writeHead(200, { etag, "content-type": "text/html; charset=utf-8" }).end(html());
  };
  handler.sent = 0;
  return handler;
}

export const page = (title: string, links: string[] = [], body = "") => tagged(() => article(title, body, { links }));

const SIGNS: Json = { added: "+", removed: "-", changed: "~" };

/** Asks for all changes, as sorted lines like "+/a". */
export const tracker =
  (scout: Scout, url: string) =>
  async (args: object = {}) => {
    const { entries, pages, warnings, coverage } = await scout.all("track_changes", { url, ...args });
    const lines = entries.map(({ change, url }) => SIGNS[change] + url.replace(/^.*?\/\/[^/]*/, "")).sort();
    return { lines, entries, data: pages[0].data, said: warnings.join("\n"), complete: coverage.complete, coverage };
  };
