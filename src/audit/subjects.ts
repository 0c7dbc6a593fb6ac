// What the checks look at, and what they answer.

import type { Place } from "../answers/audit.ts";
import type { ScoutError } from "../base/errors.ts";
import type { RobotsTxt } from "../http/robots-txt.ts";
import type { Refusal } from "../robots/rules.ts";
import type { SitemapFile } from "../sitemap/file.ts";
import type { Child } from "../sources/sitemaps/lists.ts";
import type { Inventory } from "./inventory.ts";
import type { Layout } from "./layouts.ts";
import type { Namespaces } from "./namespaces.ts";
import type { SiteGraph, Target } from "./pages/graph.ts";
import type { SearchRules } from "./search-rules.ts";

/** What is wrong, at the subject's place unless it names another. It stands for `count` cases, by default one. */
export interface Fault extends Partial<Place> {
  detail: string;
  count?: number;
}

export type Verdict = Fault | Iterable<Fault> | undefined;

export interface FileSubject {
  place: Place;
  file: SitemapFile;
  namespaces: Namespaces;
  /** The robots.txt rule that keeps Googlebot from the file. */
  refusal?: Refusal;
  /** The root that leads here, if robots.txt fails to declare it. Given once for each root. */
  undeclaredRoot?: string;
}

/** A place where an index, robots.txt or the caller names a file, and what came of it. */
export interface Mention {
  place: Place;
  child: Pick<Child, "certainty" | "parent">;
  outcome: "index" | "pages" | "cycle" | "repeat" | ScoutError;
}

/** What holds for all the entries of a file. */
export interface FileFacts {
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
export interface Host {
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
  host: Host;
  file: SitemapFile;
  facts: FileFacts;
  namespaces: Namespaces;
  layout: Layout;
  /** Its `lastmod` in epoch ms, or NaN. */
  modified: number;
  /** Where each of the layout's `links` leads, in normal form, if that is an absolute URL. */
  alternates: (string | undefined)[];
  /** How many news entries the file has had, this one included; 0 if this is none. */
  newsNumber: number;
  /** Where the URL was already listed to the same end. */
  earlier: Place | undefined;
}

/** A listed page that has been asked for. */
export interface PageSubject {
  place: Place;
  /** As listed, in normal form. */
  url: string;
  page: Target;
  graph: SiteGraph;
}

/** The links between a site's pages, as far as they have been read. */
export interface LinksSubject {
  place: Place;
  graph: SiteGraph;
  home: Target;
  /** The site has sitemaps, and all were read. */
  knowsAllListed: boolean;
  /** Every page was read, and its links are in its HTML. */
  knowsAllLinks: boolean;
  /** Whether an address lies in the part of the site whose links were followed. */
  isInScope(address: string): boolean;
  /** Whether robots.txt lets Googlebot have it. */
  isOpenToSearch(address: string): boolean;
}

/** The site, once its last file has been read. */
export interface SiteSubject {
  place: Place;
  /** Whether any sitemap was read or declared. */
  hasSitemap: boolean;
  /** Usual places in which robots.txt forbids looking. */
  forbiddenGuesses: number;
  /** No file failed or was cut short. */
  isWhole: boolean;
  /** Files that were audited. */
  sitemaps: number;
  standsFor: string | undefined;
  /** The sitemaps that robots.txt declares on a development address. */
  wronglyDeclared: Place[];
  inventory: Inventory;
}

export interface Subjects {
  file: FileSubject;
  mention: Mention;
  /** The names of an entry's elements and attributes. Entries like one without a fault are not shown. */
  layout: Entry;
  entry: Entry;
  page: PageSubject;
  links: LinksSubject;
  site: SiteSubject;
}

export type Checks = { [Kind in keyof Subjects]?: (subject: Subjects[Kind]) => Verdict };
