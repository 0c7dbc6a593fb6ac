// Finds the roots of a walk: the addresses where a site's sitemaps may be, in the order in which to try them.

import type { Reason, ScoutError } from "../../base/errors.ts";
import { addressOf, originOf, siteOf } from "../../base/urls.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { type RobotsTxt, robotsTxtOf } from "../../net/robots/robots-txt.ts";
import type { Target } from "../../net/target.ts";
import type { DiscoveredFrom } from "../../schemas/discover.ts";
import { isNamedLikeSitemap } from "../../urls/normal-form.ts";
import { type FileOutcome, type FileSource, isMiss, type SeedAnswer } from "./files.ts";
import { probeSeed } from "./seed.ts";

const STANDARD_PATHS = ["/sitemap.xml", "/sitemap_index.xml", "/sitemap.xml.gz", "/sitemaps/sitemap.xml"];
const RARER_PATHS = [
  "/wp-sitemap.xml",
  "/sitemap-index.xml",
  "/sitemapindex.xml",
  "/sitemap_index.xml.gz",
  "/sitemap/sitemap.xml",
  "/sitemap/index.xml",
  "/sitemap1.xml",
  "/sitemap.txt",
  "/sitemap.php",
  "/sitemap",
  // WordPress without pretty permalinks.
  "/?sitemap=index",
];
const RARER_NAMES_IN_DIRECTORY = ["sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz", "wp-sitemap.xml"];
const MAX_DIRECTORIES = 8;
const UNREACHABLE = new Set<Reason | undefined>([
  "connection",
  "connection_refused",
  "connection_reset",
  "dns",
  "no_answer",
  "proxy",
  "tls",
]);

export interface RootSearch {
  /** The seed: where the walk begins. */
  target: Target;
  /** Look for the sitemaps of the seed's site. Otherwise the seed is the one sitemap. */
  discovers?: boolean;
  /** Where to begin, if that is known without looking. */
  roots?: Roots;
  /** Read each llms.txt too, even where there are sitemaps. */
  withLlmsTxt?: boolean;
  /** Only the files' types are wanted, not their entries. */
  typesOnly?: boolean;
}

export interface Root {
  url: string;
  from: DiscoveredFrom;
  /** A later stage is tried only if the earlier ones found nothing. */
  stage: number;
  /** The file is read in addition to the sitemaps, so finding it does not end the search. */
  isExtra?: boolean;
  /** A feed that a page names does not claim to be a sitemap, so like a guess it may be missing without a warning. */
  isFeed?: boolean;
}

export interface Roots {
  list: Root[];
  /** The origin of the URL given, and the origin that it redirects to. */
  origins: string[];
  robots?: RobotsTxt;
  /** Why the URL given is not a sitemap. */
  seedFailure?: ScoutError;
  /** The responses to the URL given, so that a crawl need not request it again. */
  seedAnswers?: SeedAnswer[];
  /** How many guesses robots.txt forbids. */
  forbidden: number;
}

function soleRoot(url: string): Roots {
  return { list: [{ url, from: "input", stage: 0 }], origins: [], forbidden: 0 };
}

const FILE_NAME = /\/[^/]*\.(?:html?|php|aspx?|jsp|xml|txt|gz|md|pdf|json)$/i;

/** The part of the site that the URL given stands for. A sitemap's own path says nothing about its pages. */
export function pathOfSeed(seed: string, roots: Roots): string {
  return roots.list[0]?.from === "input" ? "/" : new URL(seed).pathname.replace(FILE_NAME, "/");
}

/** The directories of a URL below the root, outermost first. `/docs` counts as one, and `/docs/page.html` does not. */
function directoriesOf(address: string): string[] {
  const { origin, pathname } = new URL(address);
  const segments = pathname.replace(FILE_NAME, "/").split("/").filter(Boolean);
  return segments.slice(0, MAX_DIRECTORIES).map((_, i) => `${origin}/${segments.slice(0, i + 1).join("/")}/`);
}

/** An origin on which to look. */
interface Home {
  robots: RobotsTxt;
  /** The URL given, or where it led, or both if they share an origin. */
  urls: string[];
}

function usualRoots({ robots, urls }: Home, stage: number, withLlmsTxt: boolean): Root[] {
  const origin = originOf(urls[0]);
  const directories = urls.flatMap(directoriesOf);
  const guesses = [...STANDARD_PATHS.map((path) => origin + path), ...directories.map((url) => `${url}sitemap.xml`)];
  const extras = withLlmsTxt ? [`${origin}/`, ...directories].map((url) => `${url}llms.txt`) : [];
  return [
    ...robots.file.sitemaps.map((url): Root => ({ url: addressOf(url), from: "robots_txt", stage })),
    ...guesses.map((url): Root => ({ url, from: "standard_location", stage })),
    ...extras.map((url): Root => ({ url, from: "standard_location", stage, isExtra: true })),
  ];
}

function rarerRoots({ urls }: Home, linked: Root[], stage: number): Root[] {
  const origin = originOf(urls[0]);
  const directories = urls.flatMap(directoriesOf);
  const guess = (url: string): Root => ({ url, from: "standard_location", stage });
  return [
    ...RARER_PATHS.map((path) => guess(origin + path)),
    ...directories.slice(0, 1).flatMap((url) => RARER_NAMES_IN_DIRECTORY.map((name) => guess(url + name))),
    ...linked,
    ...[`${origin}/`, ...directories].map((url) => guess(`${url}llms.txt`)),
  ];
}

/** No HTTP answer came at all. */
function isUnreachable(failure: ScoutError | undefined): boolean {
  return UNREACHABLE.has(failure?.details.reason);
}

export async function findRoots(plan: RootSearch, context: RequestContext, files: FileSource): Promise<Roots> {
  const seed = plan.target.url;
  if (!plan.discovers) return plan.roots ?? soleRoot(seed);
  const origin = originOf(seed);
  const asked = robotsTxtOf(origin, context);
  const seedAnswers: SeedAnswer[] = [];
  const [robots, probe] = await Promise.all([
    asked,
    probeSeed(seed, plan.typesOnly ?? false, asked, context, files, seedAnswers),
  ]);
  context.call.signal.throwIfAborted();
  const seedFailure = probe.kind === "failed" ? probe.error : undefined;
  const landing = seedFailure && !isMiss(seedFailure) ? seed : probe.url;
  const origins = [...new Set([origin, originOf(landing)])];
  // If a URL that is clearly meant as a sitemap fails, do not answer about the whole site instead.
  if (!seedFailure || (isNamedLikeSitemap(seed) && !isMiss(seedFailure))) return { ...soleRoot(seed), origins, robots };
  const roots: Roots = { list: [], origins, robots, seedFailure, seedAnswers, forbidden: 0 };
  if (isUnreachable(seedFailure) && isUnreachable(robots.failure)) return roots;

  const homes: Home[] = [{ robots, urls: origins.length === 1 ? [seed, landing] : [seed] }];
  if (origins.length > 1) homes.push({ robots: await robotsTxtOf(origins[1], context), urls: [landing] });
  const hasMovedAway = siteOf(origin) !== siteOf(originOf(landing));
  const listed = new Set<string>();
  for (const root of candidateRoots(homes, probe, hasMovedAway, plan.withLlmsTxt ?? false)) {
    if (listed.has(root.url)) continue;
    listed.add(root.url);
    const rules = homes[origins.indexOf(originOf(root.url))]?.robots.file.forAgent(context.services.userAgent);
    if (root.from !== "standard_location" || context.services.ignoreRobots || rules.allows(root.url))
      roots.list.push(root);
    else roots.forbidden++;
  }
  return roots;
}

/** If the seed has moved to another site, that may be only a login page. So it is searched after the seed's own. */
function candidateRoots(homes: Home[], page: FileOutcome, hasMovedAway: boolean, withLlmsTxt: boolean): Root[] {
  const lastStage = 2;
  const linked = rootsNamedIn(page, lastStage);
  return [
    ...homes.flatMap((home, i) => usualRoots(home, hasMovedAway ? i : 0, withLlmsTxt)),
    ...homes.flatMap((home, i) => rarerRoots(home, i === homes.length - 1 ? linked : [], lastStage)),
  ];
}

function rootsNamedIn(page: FileOutcome, stage: number): Root[] {
  const { sitemaps = [], feeds = [] } = (page.kind === "failed" && page.named) || {};
  const linked = (url: string, isFeed: boolean): Root => ({ url: addressOf(url), from: "page_link", stage, isFeed });
  return [...sitemaps.map((url) => linked(url, false)), ...feeds.map((url) => linked(url, true))];
}
