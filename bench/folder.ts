// The audit of a built site, against linkinator on the same folder.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BARE_ENVIRONMENT, BINARY, duration, report, runShell, shown } from "./measure.ts";

const PAGES = 3000;
const PARAGRAPH = `<p>${"Steep the leaves in water that is just off the boil, and pour before it turns bitter. ".repeat(5)}</p>\n`;

const pathOf = (page: number): string => (page === 0 ? "/" : `/section-${page % 10}/page-${page}/`);

/** About 18 KB with 50 links: a menu, and links to sections of other pages. None leaves the site. */
function pageOf(page: number, pages: number): string {
  const menu = Array.from({ length: 20 }, (_, i) => `<a href="${pathOf(i)}">Menu</a>\n`);
  const parts = Array.from({ length: 30 }, (_, i) => {
    const link = `<a href="${pathOf((page * 30 + i + 1) % pages)}#part-${i}">Onward</a>`;
    return `<h2 id="part-${i}">Part ${i}</h2>\n${PARAGRAPH}${link}\n`;
  });
  const head = `<title>Page ${page}</title><link rel="stylesheet" href="/style.css">`;
  return `<!doctype html><html><head>${head}</head><body><nav>${menu.join("")}</nav>${parts.join("")}</body></html>`;
}

function build(pages: number): { path: string } & Disposable {
  const path = mkdtempSync(join(tmpdir(), "sitemap-scout-bench-"));
  const entries = Array.from({ length: pages }, (_, page) => {
    mkdirSync(join(path, pathOf(page)), { recursive: true });
    writeFileSync(join(path, pathOf(page), "index.html"), pageOf(page, pages));
    return `<url><loc>https://tea.test${pathOf(page)}</loc></url>\n`;
  });
  const root = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">';
  writeFileSync(join(path, "sitemap.xml"), `${root}\n${entries.join("")}</urlset>`);
  writeFileSync(join(path, "robots.txt"), "Sitemap: https://tea.test/sitemap.xml\n");
  writeFileSync(join(path, "style.css"), "");
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

function audit(path: string): string {
  return `"${BINARY}" audit ${path} --fail-on warning`;
}

function linkinator(path: string): string {
  return `node node_modules/.bin/linkinator ${path} --recurse --concurrency 10 --verbosity error`;
}

/** Both must really be looking, so each has to find a dead link in a small site's last page. */
function checkBothLook(): void {
  const pages = 100;
  using site = build(pages);
  appendFileSync(join(site.path, pathOf(pages - 1), "index.html"), '<a href="/planted/">Gone</a>');
  for (const command of [audit(site.path), linkinator(site.path)]) {
    const { stdout, stderr } = Bun.spawnSync(["bash", "-c", command], { env: BARE_ENVIRONMENT, cwd: import.meta.dir });
    if (!`${stdout}${stderr}`.includes("planted")) throw new Error(`${command} misses a dead link`);
  }
}

export async function benchFolder(): Promise<void> {
  checkBothLook();
  using site = build(PAGES);
  using tenfold = build(10 * PAGES);
  const [ours, larger] = [await runShell(audit(site.path)), await runShell(audit(tenfold.path))];
  // On a busy machine some requests to its own server fail, and it takes those pages for broken.
  const theirs = await runShell(linkinator(site.path), [0, 1]);
  const work = (pages: number): string => `\`audit\` of a folder of ${pages.toLocaleString("en")} pages`;
  report(work(PAGES), shown(ours), `\`linkinator\` ${shown(theirs)}`, `${(theirs.ms / ours.ms).toFixed(0)}× as fast`);
  const ratio = larger.ms / ours.ms;
  report(
    work(10 * PAGES),
    shown(larger),
    `a tenth ${duration(ours.ms)}`,
    `${ratio.toFixed(1)} of its time`,
    "11",
    ratio <= 11,
  );
}
