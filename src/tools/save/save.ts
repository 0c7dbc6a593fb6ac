// Brings a folder up to date with the pages under a URL.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { shrinkOverride } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import { likenessOfDocument } from "../../content/document.ts";
import { likenessOf } from "../../content/likeness.ts";
import type { Indexing } from "../../crawl/indexing/indexing.ts";
import { listedUrls } from "../../crawl/indexing/page-list.ts";
import { warningsOnPages } from "../../crawl/indexing/page-warnings.ts";
import type { StoredSite } from "../../crawl/indexing/read-site.ts";
import { type ReadSiteServices, readSite } from "../../crawl/indexing/read-site.ts";
import type { KnownPage, SiteRequest } from "../../crawl/indexing/request.ts";
import { BrowserFetcher } from "../../crawl/page/browser-fetcher.ts";
import { LINKS } from "../../crawl/page/details.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import { RemovalCheck } from "../../crawl/run/removal-check.ts";
import { hasShrunk } from "../../crawl/run/sizes.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { SaveAnswer } from "../../schemas/save.ts";
import type { StoredUrl } from "../../store/pages/contents.ts";
import type { StoredPage } from "../../store/pages/rows.ts";
import { pageKeyOf, pathKeyOf } from "../../urls/names.ts";
import { matcherOf } from "../../urls/scope.ts";
import { indexDocument, pageDocument } from "./documents.ts";
import { asFolderError, CopyFolder, type SavedFile } from "./folder.ts";
import { FULL_TEXT_FILE, INDEX_FILE, layOut } from "./layout.ts";
import { LocalLinks } from "./links.ts";

const MAX_NAMED = 3;
const PAGES_AT_ONCE = 50;

type SavedPage = Required<SavedFile>;

function named(paths: string[]): string {
  return `${paths.slice(0, MAX_NAMED).join(", ")}${paths.length > MAX_NAMED ? ", …" : ""}`;
}

/** Links spell one page in several ways: by an address that redirects, or with an index file's name. */
function pathFinder(pages: StoredUrl[], paths: Map<string, string>): (url: string) => string | undefined {
  const spellings = new Map([...paths].map(([url, path]) => [pageKeyOf(url), path]));
  for (const { url, aliases } of pages)
    for (const alias of aliases) spellings.getOrInsert(pageKeyOf(alias), paths.get(url) as string);
  return (url) => paths.get(url) ?? spellings.get(pageKeyOf(url));
}

/** The store may have more pages from other runs, such as those past this run's cap. They are no part of this copy. */
function withoutUnchecked(pages: StoredUrl[], { named, log, unchecked }: Indexing): StoredUrl[] {
  return pages.filter(
    ({ url, aliases }) => named.has(url) || log.endingOf(url) || ![url, ...aliases].some((each) => unchecked.has(each)),
  );
}

/** Leaves out `noindex` pages that no sitemap lists, such as carts. A preview marks all its pages so, and keeps them. */
function withoutNoindex(pages: StoredUrl[], { indexing }: StoredSite, { target }: SiteRequest): StoredUrl[] {
  if (!pages.some(({ isNoindex }) => isNoindex)) return pages;
  const { run, pageList } = indexing?.plan ?? {};
  const isAmong = (keys: Set<string>, { url, aliases }: StoredUrl): boolean =>
    [url, ...aliases].some((each) => keys.has(pageKeyOf(each)));
  const start = new Set([pageKeyOf(target.url)]);
  if (run?.startPage?.facts.signals.noindexBy && run.startPage.outcome === "ok") return pages;
  if (pages.some((page) => page.isNoindex && isAmong(start, page))) return pages;
  const listed = new Set(listedUrls(pageList?.batches ?? []).map(pageKeyOf));
  return pages.filter((page) => !page.isNoindex || isAmong(listed, page));
}

class Saving {
  readonly counts = { written: 0, unchanged: 0, removed: 0 };
  readonly #services: ReadSiteServices;
  readonly #call: Call;
  readonly #copy: CopyFolder;
  readonly #site: StoredSite;

  constructor(services: ReadSiteServices, call: Call, copy: CopyFolder, site: StoredSite) {
    this.#services = services;
    this.#call = call;
    this.#copy = copy;
    this.#site = site;
  }

  get #savedPages(): SavedPage[] {
    return [...this.#copy.files.values()].filter((file): file is SavedPage => file.page !== undefined);
  }

  async *#stored(urls: string[]): AsyncGenerator<StoredPage> {
    for (let from = 0; from < urls.length; from += PAGES_AT_ONCE) {
      const some = { site: this.#site.scope.site, urls: urls.slice(from, from + PAGES_AT_ONCE) };
      yield* await this.#services.store.read("pagesAt", some, this.#call.signal);
    }
  }

  get #indexing(): Indexing {
    return this.#site.indexing as Indexing;
  }

  async #runRemovalCheck(urls: string[], { target, maxPages }: SiteRequest): Promise<RemovalCheck> {
    const { log } = this.#indexing;
    const fetcher = new BrowserFetcher(this.#services, { credentials: target.credentials });
    const reader = new PageReader(fetcher, LINKS, { log });
    const check = new RemovalCheck(urls, { reader, log, maxPages, atOnce: this.#services.concurrency });
    await check.run(this.#call);
    return check;
  }

  /** A forbidden page is still there for a visitor, so its removal would be a puzzle without a warning. */
  #remove(files: SavedPage[]): void {
    for (const { path } of files) this.#copy.remove(path);
    this.counts.removed += files.length;
    const forbidden = files.filter(({ page }) => this.#indexing.log.endingOf(page.url)?.outcome === "forbidden");
    if (forbidden.length === 0) return;
    const paths = forbidden.map(({ path }) => path);
    this.#call.warn(
      `Removed ${counted(paths.length, "file")}, since robots.txt now forbids the pages: ${named(paths)}.`,
    );
  }

  /** Files of other sites, or of pages that the rules leave out, are left alone. */
  async removeGone(pages: StoredUrl[], request: SiteRequest): Promise<void> {
    const { scope, coverage } = this.#site;
    const { log, plan, writtenOff } = this.#indexing;
    const isMeant = matcherOf(scope);
    const current = new Set(pages.map(({ url }) => url));
    const isSought = ({ url, isListed }: SavedPage["page"]): boolean =>
      isMeant(url) &&
      !writtenOff.has(url) &&
      (plan?.followsLinks !== false || isListed === true || log.endingOf(url) !== undefined);
    const absent = this.#savedPages.filter(({ page }) => isSought(page) && !current.has(page.url));
    const moved = new Set(pages.flatMap(({ aliases }) => aliases).filter((url) => log.endingOf(url)?.outcome === "ok"));
    const doubtful = absent.map(({ page }) => page.url).filter((url) => !moved.has(url));
    const check = await this.#runRemovalCheck(doubtful, request);
    const hasLostSitemap = coverage.sitemaps_read === 0 && absent.some(({ page }) => page.hadSitemap);
    const gone = check.gone(coverage.complete && !hasLostSitemap && !scope.rules.exclude?.length).union(moved);
    const kept = absent.filter(({ page }) => !gone.has(page.url)).map(({ path }) => path);
    this.#remove(absent.filter(({ page }) => gone.has(page.url)));
    if (kept.length === 0) return;
    const remedy = "Run the command again later, or delete the files if their pages are gone.";
    this.#call.markIncomplete(
      `Kept ${counted(kept.length, "file")} from an earlier run, whose pages could not be read or reached now: ${named(kept)}. ${remedy}`,
    );
  }

  /**
   * Release 0.2.0 did not note which pages were listed, so a run that follows no links cannot tell which it should have
   * met. It asks for those that it has not met. One that is still there keeps its file, as a page that only links lead to.
   */
  async removeVanished(request: SiteRequest): Promise<void> {
    const { log, plan } = this.#indexing;
    if (plan?.followsLinks !== false) return;
    const isMeant = matcherOf(this.#site.scope);
    const files = this.#savedPages.filter(({ page }) => isMeant(page.url));
    const unknown = files.filter(({ page }) => page.isListed === undefined && !log.endingOf(page.url));
    const urls = unknown.map(({ page }) => page.url);
    const gone = (await this.#runRemovalCheck(urls, request)).gone(false);
    // The run was judged without these pages.
    const sizes = { before: files.length, after: files.length - gone.size };
    if (hasShrunk(sizes) && !request.allowsShrink)
      return this.#call.markIncomplete(
        `Kept the files of ${counted(gone.size, "missing page")} out of ${files.length}, since the site may be down. If they are really gone, accept that with ${shrinkOverride()}.`,
      );
    this.#remove(unknown.filter(({ page }) => gone.has(page.url)));
    for (const { path, digest, page } of unknown)
      if (!gone.has(page.url) && log.endingOf(page.url)?.outcome === "ok")
        this.#copy.files.set(path, { path, digest, page: { ...page, isListed: false } });
  }

  /** Gives the URLs of the pages whose files now have what the store has. */
  async writePages(pages: StoredUrl[]): Promise<Set<string>> {
    const { named: readNow, plan, heldBack, error } = this.#indexing;
    const hadFile = new Set(this.#savedPages.map(({ page }) => page.url));
    // Only what this run has read, and found sound, may take the place of a file.
    const isWritten = ({ url }: StoredUrl): boolean =>
      hadFile.has(url) ? readNow.has(url) && !heldBack && !error : readNow.has(url) || plan?.followsLinks !== false;
    const urls = pages.filter(isWritten).map(({ url }) => url);
    const paths = layOut(urls, this.#copy);
    const withFiles = pages.filter(({ url }) => paths.has(url));
    const links = new LocalLinks(pathFinder(withFiles, paths));
    const saved = new Set<string>();
    for await (const page of this.#stored(withFiles.map(({ url }) => url))) links.learn(page);
    const hadSitemap = this.#site.coverage.sitemaps_read > 0;
    this.counts.unchanged = pages.filter((page) => hadFile.has(page.url) && !isWritten(page)).length;
    for await (const page of this.#stored(urls)) {
      const { url, title } = page;
      const path = paths.get(url);
      const isListed = readNow.get(url)?.isListed;
      const origin = { url, title, hadSitemap, isListed, likeness: likenessOfDocument(page, url) };
      const outcome = path && (await this.#copy.write(path, [pageDocument(page, links.contentOf(page, path))], origin));
      if (!outcome || outcome === "taken") continue;
      this.counts[outcome]++;
      saved.add(url);
    }
    const missed = urls.filter((url) => !saved.has(url)).map((url) => shortened(url));
    if (missed.length > 0)
      this.#call.markIncomplete(
        `The folder or the store changed during the run, so ${named(missed)} could not be saved. Run the command again.`,
      );
    return saved;
  }

  /** The two lists cover all that the folder holds, from earlier runs too. */
  async writeLists(saved: Set<string>): Promise<void> {
    const files = this.#savedPages;
    const { directory } = this.#site.scope;
    const home = files.find(({ page }) => pathKeyOf(page.url) === pathKeyOf(directory));
    const index = indexDocument(files, { title: home?.page.title || new URL(directory).host, url: directory });
    for (const [path, text] of [
      [INDEX_FILE, [index]],
      [FULL_TEXT_FILE, this.#fullText(files, saved)],
    ] as const) {
      if ((await this.#copy.write(path, text)) !== "taken") continue;
      this.#call.markIncomplete(
        `${path} is not this command's own file, so it was left as it is. Move it away to get the site's.`,
      );
    }
  }

  async *#fullText(files: SavedPage[], saved: Set<string>): AsyncGenerator<string> {
    const unlisted = new Map(files.map(({ page, path }) => [page.url, path]));
    for await (const page of this.#stored([...saved])) if (unlisted.delete(page.url)) yield `${pageDocument(page)}\n`;
    for (const path of [...unlisted.values()].sort()) yield `${this.#copy.read(path)}\n`;
  }
}

/** The copy's own files tell how large the site was, so the rule for outages holds with a new store too. */
function knownPagesIn(copy: CopyFolder): KnownPage[] {
  return [...copy.files.values()].flatMap(({ path, page }) => {
    if (!page) return [];
    // Release 0.2.0 noted neither the likeness of a page nor whether it was listed.
    const { url, likeness = likenessOf(copy.read(path), url), isListed = false } = page;
    return { url, likeness, isListed };
  });
}

async function saveInto(
  root: string,
  services: ReadSiteServices,
  call: Call,
  request: SiteRequest,
): Promise<{ data: SaveAnswer; coverage: Coverage }> {
  CopyFolder.checkPlace(root);
  // A new folder is made only once there is something to put into it.
  using earlier = CopyFolder.existsAt(root) ? new CopyFolder(root) : undefined;
  const site = await readSite(services, call, {
    ...request,
    refresh: true,
    savedPages: earlier && knownPagesIn(earlier),
  });
  const indexing = site.indexing as Indexing;
  const stored = await services.store.read("urlsInScope", site.scope, call.signal);
  const pages = withoutNoindex(withoutUnchecked(stored, indexing), site, request);
  const { coverage } = site;
  if (pages.length === 0) {
    // Pages that failed have a warning of their own, with the cause.
    call.markIncomplete(
      coverage.pages_failed
        ? `There was nothing to save, so ${root} was left as it is.`
        : `No page was found under ${shortened(site.scope.directory)}, so ${root} was left as it is. Check the URL and the rules.`,
    );
    return { data: { folder: root, pages: 0, written: 0, unchanged: 0, removed: 0 }, coverage };
  }
  using fresh = earlier ? undefined : new CopyFolder(root);
  const copy = earlier ?? (fresh as CopyFolder);
  if (copy.edited.length > 0)
    call.warn(
      `Left ${counted(copy.edited.length, "edited file")} alone: ${named(copy.edited)}. A page whose file was edited is saved under another name.`,
    );
  const saving = new Saving(services, call, copy, site);
  const { heldBack, error } = indexing;
  if (!heldBack && !error) {
    await saving.removeGone(pages, request);
    await saving.removeVanished(request);
  }
  const saved = await saving.writePages(pages);
  if (!heldBack || saving.counts.written > 0) await saving.writeLists(saved);
  copy.finish();
  const flawed = await services.store.read("pageWarnings", site.scope, call.signal);
  for (const warning of warningsOnPages(flawed.filter(({ url }) => saved.has(url)))) call.warn(warning);
  return { data: { folder: root, pages: saving.counts.written + saving.counts.unchanged, ...saving.counts }, coverage };
}

export function save(
  root: string,
  services: ReadSiteServices,
  call: Call,
  request: SiteRequest,
): ReturnType<typeof saveInto> {
  return saveInto(root, services, call, request).catch((error) => Promise.reject(asFolderError(error, root)));
}
