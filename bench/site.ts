// Generated sitemaps, the same on every run, and a loopback server for them.
export const URLS_PER_FILE = 50_000;

const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const EXTENSIONS =
  'xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"';

const VOCABULARIES = {
  ascii:
    "shop journal manual events support kettle harvest green roast teapot mountain spring ceramic brewing history glass travel storage flavour gift".split(
      " ",
    ),
  other:
    "магазин журнал 手册 événements サポート чайник 收获 grün 焙煎 théière гора 春天 céramique заварка 歴史 стекло 旅行 хранение goût подарок".split(
      " ",
    ),
};
const SECTIONS = 5;

export interface Shape {
  text: keyof typeof VOCABULARIES;
  /** Three hreflang links and two images for each URL. */
  extensions?: boolean;
}

function extensionsOf(loc: string): string {
  const links = ["en", "de", "ja"].map(
    (code) => `    <xhtml:link rel="alternate" hreflang="${code}" href="${loc}#${code}"/>\n`,
  );
  const images = [1, 2].map(
    (n) =>
      `    <image:image>\n      <image:loc>${loc}#${n}.jpg</image:loc>\n      <image:title>View ${n}</image:title>\n    </image:image>\n`,
  );
  return [...links, ...images].join("");
}

export function urlset(
  origin: string,
  file: number,
  { text, extensions }: Shape,
  count: number = URLS_PER_FILE,
): Buffer {
  const words = VOCABULARIES[text];
  const entries = Array.from({ length: count }, (_, row) => {
    const id = file * URLS_PER_FILE + row;
    const [first, ...slug] = [0, 1, 2, 3].map((seed) => words[Bun.hash.xxHash32(`${id}`, seed) % words.length]);
    const loc = `${origin}/${words[file % SECTIONS]}/${first}/${slug.join("-")}-${id}${id % 10 === 3 ? "?cup=large&amp;milk=no" : ""}`;
    const lastmod = new Date(Date.UTC(2026, 0, 1 + (id % 300), 9)).toISOString().replace(".000Z", "+00:00");
    const fields = `    <lastmod>${lastmod}</lastmod>\n    <changefreq>monthly</changefreq>\n    <priority>0.${id % 10}</priority>\n`;
    return `  <url>\n    <loc>${loc}</loc>\n${fields}${extensions ? extensionsOf(loc) : ""}  </url>\n`;
  });
  return Buffer.from(
    `<?xml version="1.0" encoding="UTF-8"?>\n<urlset ${NAMESPACE} ${EXTENSIONS}>\n${entries.join("")}</urlset>\n`,
  );
}

export interface BenchSite extends Disposable {
  origin: string;
  /** The gzipped files of a million URLs, which `/sitemap.xml` lists. `/tenfold.xml` lists ten copies of each. */
  files: string[];
  replace(file: string, body: Uint8Array): void;
}

export function serveMillion(shape: Shape): BenchSite {
  const bodies = new Map<string, Uint8Array | string>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request: Request): Response {
      const { pathname } = new URL(request.url);
      const body = bodies.get(pathname.replace(/^\/copy\d/, ""));
      const type = pathname.endsWith(".gz")
        ? "application/gzip"
        : pathname.endsWith(".xml")
          ? "application/xml"
          : "text/plain";
      return new Response(body as BodyInit, { status: body ? 200 : 404, headers: { "content-type": type } });
    },
  });
  const { origin } = server.url;
  const paths = Array.from({ length: 20 }, (_, file) => `/part-${file}.xml.gz`);
  const index = (listed: string[]): string =>
    `<?xml version="1.0" encoding="UTF-8"?>\n<sitemapindex ${NAMESPACE}>${listed.map((path) => `<sitemap><loc>${origin}${path}</loc></sitemap>`).join("")}</sitemapindex>`;
  const rules = Array.from({ length: 60 }, (_, n) =>
    n < 20 ? `Disallow: /*?filter${n}=` : `Disallow: /internal${n}/`,
  );
  for (const [file, path] of paths.entries()) bodies.set(path, Bun.gzipSync(urlset(origin, file, shape)));
  bodies.set("/robots.txt", `User-agent: *\n${rules.join("\n")}\nSitemap: ${origin}/sitemap.xml\n`);
  bodies.set("/sitemap.xml", index(paths));
  bodies.set(
    "/tenfold.xml",
    index(Array.from({ length: 10 }, (_, copy) => paths.map((path) => `/copy${copy}${path}`)).flat()),
  );
  bodies.set("/small.xml", urlset(origin, 0, shape, 1000));
  return {
    origin,
    files: paths.map((path) => origin + path),
    replace: (file, body) => void bodies.set(new URL(file).pathname, body),
    [Symbol.dispose]: () => void server.stop(true),
  };
}
