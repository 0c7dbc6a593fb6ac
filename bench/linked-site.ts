// A site without sitemaps, the same on every run: pages of about 18 KB with 50 links each.

const SYLLABLES = [
  "an",
  "bel",
  "cor",
  "du",
  "el",
  "fin",
  "gar",
  "hol",
  "is",
  "jun",
  "ker",
  "lo",
  "mar",
  "nis",
  "or",
  "pel",
];
const PARAGRAPHS = 20;
const MENU_LINKS = 30;

function paragraph(seed: string): string {
  const word = (_: unknown, at: number): string => {
    const bits = Bun.hash.xxHash32(seed, at);
    return SYLLABLES[bits & 15] + SYLLABLES[(bits >> 4) & 15] + SYLLABLES[(bits >> 8) & 15];
  };
  return Array.from({ length: 95 }, word).join(" ");
}

export interface LinkedSite extends Disposable {
  /** The pages are `/page/0` onwards, and the first leads to all others. */
  start: string;
  /** All of them, as curl writes a range. */
  range: string;
  /** The numbers of the pages that were requested. */
  served: Set<number>;
}

export function serveLinked(count: number): LinkedSite {
  const shared = Array.from({ length: 1009 }, (_, n) => paragraph(`shared ${n}`));
  const link = (n: number): string => `<a href="/page/${n % count}">see page ${n % count}</a>`;
  const menu = Array.from({ length: MENU_LINKS }, (_, n) => `<li>${link(n)}`).join("");
  const pages = Array.from({ length: count }, (_, n) => {
    const textOf = (at: number): string =>
      at === 0 ? paragraph(`own ${n}`) : shared[(n * 31 + at * 7) % shared.length];
    const body = Array.from({ length: PARAGRAPHS }, (_, at) => `<p>${textOf(at)} ${link(n * PARAGRAPHS + at + 1)}</p>`);
    return Buffer.from(
      `<!doctype html><html><head><title>Page ${n}</title></head><body><nav><ul>${menu}</ul></nav><main><h1>Page ${n}</h1>${body.join("\n")}</main></body></html>`,
    );
  });
  const served = new Set<number>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ url }: Request): Response {
      const number = Number(/\/page\/(\d+)$/.exec(url)?.[1]);
      const page = pages[number];
      if (page) served.add(number);
      return new Response(page as BodyInit, { status: page ? 200 : 404, headers: { "content-type": "text/html" } });
    },
  });
  const folder = `${server.url.origin}/page`;
  return {
    served,
    start: `${folder}/0`,
    range: `${folder}/[0-${count - 1}]`,
    [Symbol.dispose]: () => void server.stop(true),
  };
}
