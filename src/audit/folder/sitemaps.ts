// The robots.txt and the sitemaps of a folder.
import { ScoutError } from "../../base/errors.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import { parseRobots } from "../../net/robots/rules.ts";
import type { Level } from "../../sitemaps/parse/file.ts";
import { failed } from "../../sitemaps/walk/files.ts";
import { LocalFiles } from "../../sitemaps/walk/local-files.ts";
import type { WalkPlan } from "../../sitemaps/walk/plan.ts";
import type { Root } from "../../sitemaps/walk/roots.ts";
import type { FolderFiles } from "./files.ts";
import { filePathOf, type Mount, NO_HOST } from "./static-site.ts";

const SITEMAP_FILE = /(?:^|\/)[^/]*site[-_]?map[^/]*\.(?:xml|txt)(?:\.gz)?$/i;
const USUAL_NAME = /(?:^|\/)sitemap(?:[-_]?index)?\.xml$/i;

/**
 * The files that are named like sitemaps, likely indexes first: those at the top or, without any, those nearest to it.
 * Deeper ones are as a rule samples for download, or belong to older versions of the site.
 */
function foundIn(files: FolderFiles): string[] {
  const names = files.names().filter((name) => SITEMAP_FILE.test(name));
  const depthOf = (name: string): number => name.split("/").length;
  const nearest = names.filter((name) => depthOf(name) === depthOf(names[0]));
  return nearest.sort((a, b) => Number(USUAL_NAME.test(b)) - Number(USUAL_NAME.test(a)));
}

/** Until the base is known, the longest tail of the URL's path that exists wins. */
function fileOf(url: string, files: FolderFiles, base: string | undefined): string | undefined {
  const path = filePathOf(url);
  if (base) return path.startsWith(base) ? files.serving(path.slice(base.length)) : undefined;
  const segments = path.split("/");
  return segments.map((_, from) => segments.slice(from).join("/")).find((name) => files.has(name));
}

/** A walk of the folder's sitemaps that makes no request. */
export function planForFolder(files: FolderFiles, level: Level, mount?: Mount): WalkPlan {
  const origin = mount?.origin ?? NO_HOST;
  const robots = parseRobots(files.text("robots.txt"), `${origin}/robots.txt`);
  // Another site's sitemap may be declared here, and so may that of a neighbour on the same host.
  const isInFolder = (url: string): boolean =>
    fileOf(url, files, mount?.base) !== undefined ||
    (mount !== undefined &&
      (!mount.origin || siteOf(originOf(url)) === siteOf(origin)) &&
      filePathOf(url).startsWith(mount.base));
  const declared = robots.sitemaps.filter(isInFolder).map((url): Root => ({ url, from: "robots_txt", stage: 0 }));
  const names = foundIn(files).filter((name) => declared.length === 0 || !name.includes("/"));
  const found = new Set(names.map((name) => files.pathOf(name)));
  const guessed = [...found].map((url): Root => ({ url, from: "standard_location", stage: 0 }));
  // Crawlers look for robots.txt only at the root of a host.
  const served =
    mount?.base === "/"
      ? { file: robots, url: `${origin}/robots.txt`, isFound: true, isUnavailable: false }
      : undefined;
  return {
    target: { url: files.root },
    level,
    allowsAbsence: true,
    roots: { list: [...declared, ...guessed], origins: [], robots: served, forbidden: 0 },
    files: (context) => ({
      release(): void {},
      async open(url, options) {
        const name = found.has(url) ? undefined : fileOf(url, files, mount?.base);
        if (!name && !found.has(url)) {
          const message = "The folder has no such file. Build it, or stop naming it.";
          return failed(url, new ScoutError("UPSTREAM_ERROR", message, { status: 404 }));
        }
        const path = name ? files.pathOf(name) : url;
        return new LocalFiles(path, context, level).open(path, options);
      },
    }),
  };
}
