// Linked pages for a crawl to find.
import { createHash } from "node:crypto";
import { type Handler, htmlPage, type Reply } from "../support/site.ts";

/** Made-up words without digits, which depend only on `seed`. */
export function prose(seed: unknown, count = 70) {
  const bytes = createHash("shake128", { outputLength: 6 * count })
    .update(String(seed))
    .digest();
  for (let at = 0; at < bytes.length; at++) bytes[at] = at % 6 === 5 ? 32 : 97 + (bytes[at] % 26);
  return bytes.toString("latin1");
}

const anchor = (href: string) => `<a href="${href.replaceAll("&", "&amp;")}">more</a>`;

/** Unless `text` is given, the page has prose of its own. */
export function linking(title: string, links: string[] = [], { text = prose(title), head = "" } = {}): Reply {
  return htmlPage(
    `<nav>${links.map(anchor).join("")}</nav><h1>${title}</h1><p>${text}</p>`,
    `<title>${title}</title>${head}`,
  );
}

/** Answers by a function of the URL. Nothing is a 404, as are the places where sitemaps are looked for. */
export function computed(replyTo: (url: URL) => Reply | undefined): Handler {
  return (request, response) => {
    const url = new URL(request.url ?? "/", `http://${request.headers.host}`);
    const reply = /sitemap|robots|llms/.test(url.href) ? undefined : replyTo(url);
    response.writeHead(reply ? (reply.status ?? 200) : 404, reply?.headers).end(reply?.body);
  };
}

/** `/`, and `/n/1` onwards, each with so many children. */
export function treeOf(count: number, children = 5): Record<string, Reply> {
  const pathOf = (i: number) => (i === 0 ? "/" : `/n/${i}`);
  const childrenOf = (i: number) =>
    Array.from({ length: children }, (_, j) => i * children + j + 1).filter((child) => child < count);
  return Object.fromEntries(
    Array.from({ length: count }, (_, i) => [pathOf(i), linking(`Node ${i}`, childrenOf(i).map(pathOf))]),
  );
}
