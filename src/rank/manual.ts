// Which manual a page belongs to, for whoever asks a question at its address.

import { pathEndOf, pathStartOf } from "../base/urls.ts";
import { INDEX_FILE, pageKeyOf } from "../urls/names.ts";
import { asDirectory, parentOf, Scope } from "../urls/scope.ts";
import { isAsset } from "../urls/unwanted.ts";
import { Field, PathLayout } from "./words/editions.ts";
import { isPlainlyLanguage, LANGUAGE_TAG } from "./words/languages.ts";

const LANGUAGE = new RegExp(`^${LANGUAGE_TAG}$`, "i");

function namesEdition(directory: string): boolean {
  const path = directory.slice(pathStartOf(directory));
  const layout = new PathLayout();
  layout.read(path);
  // A path's layout knows of languages only near its beginning, and of one version.
  const name = path.split("/").at(-2) ?? "";
  const isLanguage = LANGUAGE.test(name) && isPlainlyLanguage(name.toLowerCase());
  return isLanguage || layout.fields[layout.count - 1] === Field.FinalEdition;
}

/**
 * The deepest directory that holds a page and most of the site's pages that it links to, but none above a version's or
 * a language's. `directory` is what the page's address stands for otherwise; if that is the page's own, it stays.
 */
export function manualOf(url: string, directory: string, links: string[]): string {
  const path = url.slice(0, pathEndOf(url));
  if (directory !== parentOf(url) || INDEX_FILE.test(path)) return directory;
  if (namesEdition(asDirectory(url)) && path.endsWith("/")) return asDirectory(url);
  let scope = new Scope(directory);
  const site = new Scope(`${scope.origin}/`);
  const pages = new Map(
    links.filter((link) => site.has(link) && !isAsset(link)).map((link) => [pageKeyOf(link), link]),
  );
  pages.delete(pageKeyOf(url));
  const holdsMost = (): boolean => 2 * [...pages.values()].filter((link) => scope.has(link)).length > pages.size;
  while (pages.size > 0 && !holdsMost() && !namesEdition(scope.directory)) scope = new Scope(parentOf(scope.directory));
  return scope.directory;
}
