// Which site is being audited, where it is served from, and what its robots.txt allows Google.

import { option } from "../base/message.ts";
import { originOf, originRewriter, shortened, siteOf } from "../base/urls.ts";
import { isInBlock, isName } from "../net/addresses.ts";
import type { AgentRules, RobotsFile } from "../net/robots/rules.ts";
import { valuesOf } from "../sitemaps/parse/column.ts";
import { type SitemapFile, urlsOf } from "../sitemaps/parse/file.ts";
import type { Sitemap } from "../sitemaps/walk/lists.ts";
import type { Roots } from "../sitemaps/walk/roots.ts";

export type SearchRules = Record<"page" | "image" | "video", AgentRules>;

/** https://developers.google.com/search/docs/crawling-indexing/google-common-crawlers */
export function searchRulesOf(file: RobotsFile): SearchRules {
  const [anyone, page] = [file.forAgent("*"), file.forAgent("Googlebot")];
  // A crawler that has no group of its own obeys Googlebot's before the one for everybody.
  const rulesFor = (crawler: string): AgentRules => (file.forAgent(crawler) === anyone ? page : file.forAgent(crawler));
  return { page, image: rulesFor("Googlebot-Image"), video: rulesFor("Googlebot-Video") };
}

const ROWS_SAMPLED = 1000;
const FILES_NAMED = 3;
const DEVELOPMENT_NAME = /(?:^localhost|\.localhost|\.local)\.?$/;
/** Unspecified, loopback, private and link-local. */
const DEVELOPMENT_BLOCKS = [
  ...["0.0.0.0/8", "127.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16"],
  ...["::/127", "fc00::/7", "fe80::/10"],
];

function commonestOrigin(file: SitemapFile): string | undefined {
  const groups = Map.groupBy(valuesOf(urlsOf(file), 0, Math.min(file.rows, ROWS_SAMPLED)), originOf);
  return [...groups].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** Whether an origin is a developer's machine, other than these sites. */
export function isWrongOrigin(origin: string, ownSites: string[]): boolean {
  if (ownSites.includes(siteOf(origin))) return false;
  const host = new URL(origin).hostname;
  return isName(host) ? DEVELOPMENT_NAME.test(host) : DEVELOPMENT_BLOCKS.some((block) => isInBlock(host, block));
}

export class AuditScope {
  /** The URL, the file or the folder that was given. */
  readonly seed: string;
  readonly isLocal: boolean;
  /** The production origin, if the seed only stands for it. */
  readonly standsFor: string | undefined;
  /** Where local files are published. */
  localOrigin: string | undefined;
  /** Maps a production URL to the staging server being audited. */
  readonly reroute: (url: string) => string;
  readonly #foreign = { count: 0, named: [] as string[] };

  constructor(seed: string, isLocal: boolean, standsFor: string | undefined, localOrigin = standsFor) {
    this.localOrigin = localOrigin;
    this.seed = seed;
    this.isLocal = isLocal;
    this.standsFor = standsFor;
    this.reroute = standsFor && !isLocal ? originRewriter(`${standsFor}/`, seed) : (url) => url;
  }

  /** A file may list its own origin's URLs and, wherever it is kept, those of the site that declares it. */
  originsFor({ url, file }: Sitemap, roots: Roots): string[] {
    if (this.isLocal) {
      this.localOrigin ??= commonestOrigin(file);
      return this.localOrigin ? [this.localOrigin] : [];
    }
    const typed = originOf(this.seed);
    const home = roots.origins.findLast((origin) => siteOf(origin) === siteOf(typed)) ?? typed;
    const published = (origin: string): string =>
      siteOf(origin) === siteOf(typed) ? (this.standsFor ?? origin) : origin;
    return [...new Set([originOf(url), home].map(published))];
  }

  /** The live site that is audited and the one that it stands for, as `siteOf` gives them. */
  ownSites({ origins }: Roots): string[] {
    return [...(this.isLocal ? [] : origins), ...(this.standsFor ? [this.standsFor] : [])].map(siteOf);
  }

  /** Notes where a sitemap was requested. */
  noteSource(url: string): void {
    if (this.isLocal || siteOf(originOf(this.reroute(url))) === siteOf(originOf(this.seed))) return;
    if (this.#foreign.count++ < FILES_NAMED) this.#foreign.named.push(url);
  }

  /** The warning that part of the audit is not about the server that was given. */
  get foreignWarning(): string | undefined {
    const { count, named } = this.#foreign;
    if (count === 0) return undefined;
    const list = named.map((url) => shortened(url)).join(", ");
    const more = count > named.length ? ` and ${count - named.length} more` : "";
    const remedy = `If this is a staging server for ${shortened(originOf(named[0]))}, give that as ${option("stands_for")} to audit its own files.`;
    return `Sitemaps were requested from another origin than ${shortened(originOf(this.seed))}: ${list}${more}.${this.standsFor ? "" : ` ${remedy}`}`;
  }
}
