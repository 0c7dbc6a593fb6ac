// Reads the pages of a Docsify site from its Markdown files.

import { MAX_PAGE_BYTES, tooLarge } from "../../../base/limits.ts";
import { shortened } from "../../../base/urls.ts";
import { DOCSIFY_TYPE, edited, included, includesIn, withRoutes } from "../../../content/viewers/docsify-markdown.ts";
import { DocsifySite, directoryOf, docsifySettingsIn } from "../../../content/viewers/docsify-site.ts";
import type { ViewerPage } from "../../../content/viewers/viewer-page.ts";
import type { Shown, Viewed } from "../fetcher.ts";
import { errorPage } from "../verdict.ts";
import type { ViewedFiles } from "./files.ts";
import { isAbsent, isWebPage, textOf } from "./files.ts";

const MAX_INCLUDES = 20;
const MAX_MENU_LEVELS = 10;
const MENUS = { loadSidebar: "_sidebar", loadNavbar: "_navbar" };

/** The text of each sidebar and navigation bar that was asked for, by its address. */
export type Menus = Map<string, Promise<string | undefined>>;

export class DocsifyPages {
  readonly site: DocsifySite;
  readonly #menus: Menus;

  private constructor(site: DocsifySite, menus: Menus) {
    this.site = site;
    this.#menus = menus;
  }

  static async open(shell: ViewerPage, url: string, files: ViewedFiles, menus: Menus): Promise<DocsifyPages> {
    let settings = docsifySettingsIn(shell.code, url);
    for (const script of shell.scripts) settings ??= docsifySettingsIn((await files.textIfAny(script)) ?? "", url);
    return new DocsifyPages(new DocsifySite(url, settings ?? {}), menus);
  }

  /** Undefined where there is no file, and a script may make the page. */
  async shownAt(path: string, files: ViewedFiles, wanted: Viewed): Promise<Shown | undefined> {
    const { site } = this;
    const address = site.fileOf(path);
    const coverAddress = site.coverOf(path);
    const cover = coverAddress && (await files.textIfAny(coverAddress));
    const menuLinks = wanted.links !== false ? await this.#menuLinks(path, files) : [];
    let source = "";
    try {
      const file = await files.get(address);
      source = textOf(file);
      if (address.endsWith(".html") && !source.includes("$docsify")) return { file, links: menuLinks };
      if (isWebPage(source)) throw errorPage(`the site has no ${shortened(address)}`);
    } catch (error) {
      if (!isAbsent(error)) throw error;
      if (site.settings.routes) return undefined;
      // The home page is the way to all others, so it is there without a text of its own.
      if (!cover && (path !== "/" || (await this.#menuLinks(path, files)).length === 0)) throw error;
      source = cover ? "" : ((await this.#nearestMenu("loadSidebar", path, files))?.text ?? "");
    }
    if (wanted.text === "source")
      return { file: { bytes: Buffer.from(source), contentType: "text/markdown; charset=utf-8" }, links: menuLinks };
    const whole = [cover, await this.#withIncludes(source, path, files)].filter(Boolean).join("\n\n");
    const { text, links } = withRoutes(whole, site, path);
    const contentType = site.hasRoutes ? DOCSIFY_TYPE : "text/markdown; charset=utf-8";
    return { file: { bytes: Buffer.from(text), contentType }, links: [...links, ...menuLinks] };
  }

  /** A file that is not there stays a link. */
  async #withIncludes(text: string, path: string, files: ViewedFiles): Promise<string> {
    const edits = [];
    let length = text.length;
    for (const include of includesIn(text, this.site, path).slice(0, MAX_INCLUDES)) {
      const file = await files.textIfAny(include.url);
      length += file?.length ?? 0;
      if (length > MAX_PAGE_BYTES)
        throw tooLarge("page", MAX_PAGE_BYTES, "Read the files that it includes one by one.");
      if (file !== undefined) edits.push({ start: include.from, end: include.to, text: included(include, file) });
    }
    return edited(text, edits);
  }

  async #menuLinks(path: string, files: ViewedFiles): Promise<Shown["links"]> {
    const menus = await Promise.all(
      (["loadSidebar", "loadNavbar"] as const).map((setting) => this.#nearestMenu(setting, path, files)),
    );
    return menus.flatMap((menu) => (menu ? withRoutes(menu.text, this.site, menu.directory).links : []));
  }

  /** A directory without a menu has that of the one above it. */
  async #nearestMenu(
    setting: keyof typeof MENUS,
    path: string,
    files: ViewedFiles,
  ): Promise<{ text: string; directory: string } | undefined> {
    const name = this.site.fileName(setting, MENUS[setting]);
    let directory = directoryOf(path);
    for (let level = 0; name && directory && level < MAX_MENU_LEVELS; level++) {
      const address = this.site.fileOf(directory + name);
      const text = await this.#menus.getOrInsertComputed(address, () =>
        files.textIfAny(address).catch((error: unknown) => {
          this.#menus.delete(address);
          throw error;
        }),
      );
      if (text !== undefined) return { text, directory };
      directory = directoryOf(directory.slice(0, -1));
    }
    return undefined;
  }
}
