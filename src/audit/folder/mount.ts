// Works out at which address a folder is published.
import type { Call } from "../../base/call.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import { readFacts } from "../../content/facts/index.ts";
import { valuesOf } from "../../sitemaps/parse/column.ts";
import { urlsOf } from "../../sitemaps/parse/file.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import { SitemapSource } from "../../sitemaps/walk/source.ts";
import { originRuns } from "../../urls/normal-form.ts";
import { asDirectory } from "../../urls/scope.ts";
import { commonestOf } from "../values.ts";
import type { FolderFiles } from "./files.ts";
import { planForFolder } from "./sitemaps.ts";
import { filePathOf, type Mount, NO_HOST } from "./static-site.ts";

const URLS_SAMPLED = 2000;
const DEEPEST_BASE = 8;

interface Clues {
  origin: string | undefined;
  /** Some URLs of the folder's files. */
  urls: string[];
}

async function cluesOfSitemaps(files: FolderFiles, services: SitemapServices, call: Call): Promise<Clues> {
  const origins = new Map<string, number>();
  const sample: string[] = [];
  for await (const step of new SitemapSource(services, planForFolder(files, "normalized")).batches(call)) {
    if (step.kind !== "rows") continue;
    const urls = valuesOf(urlsOf(step.file), step.from, step.to);
    for (const { origin, from, to } of originRuns(urls)) origins.set(origin, (origins.get(origin) ?? 0) + to - from);
    sample.push(...urls.slice(0, URLS_SAMPLED - sample.length));
  }
  return { origin: commonestOf(origins), urls: sample };
}

function endsInFile(url: string, files: FolderFiles): boolean {
  const segments = filePathOf(url).split("/");
  return segments.some((_, depth) => files.has(segments.slice(depth).join("/")));
}

function cluesOfHomePage(files: FolderFiles): Clues {
  const name = files.serving("");
  if (!name) return { origin: undefined, urls: [] };
  const { signals, resources } = readFacts({ bytes: files.read(name) }, `${NO_HOST}/`, { resources: true });
  const canonical = signals.canonicals.find((url) => /^https?:/.test(url) && originOf(url) !== NO_HOST);
  // A canonical address such as `/v2/index.html` may name another edition, so the files that it loads count for more.
  const loaded = resources.filter(({ role }) => !["canonical", "alternate", "frame"].includes(role));
  // A file that is missing would pass for a directory whose index is the home page.
  const own = loaded.map(({ url }) => url).filter((url) => originOf(url) === NO_HOST && endsInFile(url, files));
  const isRelative = own.some((url) => files.has(filePathOf(url).slice(1)));
  return {
    origin: canonical && originOf(canonical),
    urls: canonical && (isRelative || own.length === 0) ? [canonical] : own,
  };
}

/** The directory under which most of these URLs lead to files. Of equals, the shortest. */
function baseOf(urls: string[], files: FolderFiles): string {
  const found = new Map([["/", 0]]);
  const paths = urls.map(filePathOf);
  for (let depth = 0; depth <= DEEPEST_BASE; depth++) {
    for (const path of paths) {
      const segments = path.split("/");
      const base = `${segments.slice(0, depth + 1).join("/")}/`;
      if (depth < segments.length && files.serving(path.slice(base.length)))
        found.set(base, (found.get(base) ?? 0) + 1);
    }
  }
  const base = commonestOf(found) as string;
  // Any one directory's page passes for the folder's own index, so most URLs must lie under it too.
  return 2 * paths.filter((path) => `${path}/`.startsWith(base)).length > paths.length ? base : "/";
}

/** `standsFor` may have a path, which is then the base. */
export async function mountOf(
  files: FolderFiles,
  standsFor: string | undefined,
  services: SitemapServices,
  call: Call,
): Promise<Mount> {
  const given = standsFor && { origin: originOf(standsFor), base: filePathOf(asDirectory(standsFor)) };
  if (given && given.base !== "/") return given;
  const listed = await call.withoutNotices(() => cluesOfSitemaps(files, services, call));
  const { origin, urls } = listed.origin ? listed : cluesOfHomePage(files);
  const sites = [origin, NO_HOST].map((each) => siteOf(each ?? ""));
  const own = urls.filter((url) => sites.includes(siteOf(originOf(url))));
  return { origin: given ? given.origin : origin, base: baseOf(own, files) };
}
