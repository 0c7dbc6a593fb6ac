// Turns one file's rows into the entries that the checks look at.

import type { RobotsTxt } from "../net/robots/robots-txt.ts";
import type { Place } from "../schemas/audit.ts";
import { valuesOf } from "../sitemaps/parse/column.ts";
import { type SitemapFile, urlsOf } from "../sitemaps/parse/file.ts";
import { type OriginRun, originRuns } from "../urls/normal-form.ts";
import { type EntryLayout, Layouts } from "./layouts.ts";
import { Namespaces } from "./namespaces.ts";
import { isWrongOrigin, type SearchRules, searchRulesOf } from "./scope.ts";
import { absoluteUrlOf, w3cTime } from "./values.ts";

/** What holds for all the entries of a file. */
interface FileFacts {
  /** The file's number in the register of URLs. */
  number: number;
  sitemap: string;
  /** The origins whose URLs it may list. */
  origins: string[];
  /** The live site being audited and the origin that it stands for, as `siteOf` gives them. */
  ownSites: string[];
  now: number;
}

/** What holds for a run of entries on one origin. */
interface EntryHost {
  origin: string;
  /** It is a developer's machine, and not the site being audited. */
  isWrong: boolean;
  /** Known only for the hosts that are the site's own. */
  robotsTxt: RobotsTxt | undefined;
  robots: SearchRules | undefined;
}

/** One entry of a file of any format. Its elements are overwritten by those of the next. */
export interface Entry {
  place: Place;
  loc: string;
  /** In normal form. */
  url: string;
  host: EntryHost;
  file: SitemapFile;
  facts: FileFacts;
  namespaces: Namespaces;
  layout: EntryLayout;
  /** Its `lastmod` in epoch ms, or NaN. */
  modified: number;
  /** Where each of the layout's `links` leads, in normal form, if that is an absolute URL. */
  alternates: (string | undefined)[];
  /** How many news entries the file has had, this one included; 0 if this is none. */
  newsNumber: number;
  /** Where the URL was already listed for the same purpose. */
  earlier: Place | undefined;
}

/** Some rows of a file, decoded. */
export class Rows {
  readonly file: SitemapFile;
  readonly from: number;
  readonly urls: string[];
  readonly runs: OriginRun[];

  constructor(file: SitemapFile, from: number, to: number) {
    this.file = file;
    this.from = from;
    this.urls = valuesOf(urlsOf(file), from, to);
    this.runs = originRuns(this.urls);
  }
}

/** It does not hold the file, which can be let go between calls. */
export class EntryReader {
  readonly facts: FileFacts;
  readonly namespaces: Namespaces;
  #layouts: Layouts | undefined;
  #news = 0;

  constructor(file: SitemapFile, facts: FileFacts) {
    this.facts = facts;
    this.namespaces = new Namespaces(file);
  }

  /** `robots` has the robots.txt of each origin that has a known one. */
  read(rows: Rows, robots: Map<string, RobotsTxt | undefined>, take: (entry: Entry, row: number) => void): void {
    const { file, from, urls, runs } = rows;
    const { facts, namespaces } = this;
    const to = from + urls.length;
    const locs = file.urls ? valuesOf(file.columns.loc, from, to) : urls;
    const details = valuesOf(file.columns.details, from, to);
    const layouts = this.#layouts ?? new Layouts(namespaces);
    const hosts = new Map<string, EntryHost>();
    for (const run of runs) {
      const host = hosts.getOrInsertComputed(run.origin, (origin) => this.#hostOf(origin, robots.get(origin)));
      for (let i = run.from; i < run.to; i++) {
        const [loc, url, layout] = [locs[i], urls[i], layouts.of(details[i])];
        const place = { sitemap: facts.sitemap, line: layout.line, url: loc };
        const modified = w3cTime(layout.field.lastmod?.text ?? "");
        const alternates = layout.links.map(({ attributes }) => {
          const href = attributes.get("href") ?? "";
          return href === loc ? url : absoluteUrlOf(href);
        });
        const newsNumber = layout.extensions.some(({ name }) => name === "news") ? ++this.#news : 0;
        const earlier = undefined;
        take(
          { place, loc, url, host, file, facts, namespaces, layout, modified, alternates, newsNumber, earlier },
          from + i,
        );
      }
    }
    // Layouts keep the text of their last entries alive.
    this.#layouts = to < file.rows ? layouts : undefined;
  }

  #hostOf(origin: string, robotsTxt: RobotsTxt | undefined): EntryHost {
    const isWrong = isWrongOrigin(origin, this.facts.ownSites);
    return { origin, isWrong, robotsTxt, robots: robotsTxt && searchRulesOf(robotsTxt.file) };
  }
}
