// What the checks look at, and what they answer.

import type { ScoutError } from "../base/errors.ts";
import type { Refusal } from "../net/robots/rules.ts";
import type { Place } from "../schemas/audit.ts";
import type { SitemapFile } from "../sitemaps/parse/file.ts";
import type { Child } from "../sitemaps/walk/lists.ts";
import type { Fault } from "./checks/faults.ts";
import type { Entry } from "./entry-reader.ts";
import type { Inventory } from "./inventory.ts";
import type { Namespaces } from "./namespaces.ts";
import type { LinkTarget, SiteGraph } from "./pages/graph.ts";

export type CheckResult = Fault | Iterable<Fault> | undefined;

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

/** A listed page that has been asked for. */
interface PageSubject {
  place: Place;
  /** As listed, in normal form. */
  url: string;
  page: LinkTarget;
  graph: SiteGraph;
}

/** The pages that have been read, whether or not their links are checked. */
interface MarkupSubject {
  place: Place;
  graph: SiteGraph;
}

/** The links between a site's pages, as far as they have been read. */
interface LinksSubject {
  place: Place;
  graph: SiteGraph;
  home: LinkTarget;
  /** Whether a code is not among those that are left out. */
  looksFor(code: string): boolean;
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
interface SiteSubject {
  place: Place;
  /** Whether any sitemap was read or declared. */
  hasSitemap: boolean;
  /** Usual places in which robots.txt forbids looking. */
  forbiddenGuesses: number;
  /** A sitemap in a usual place that comes with status 404. */
  calledMissing: string | undefined;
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
  markup: MarkupSubject;
  links: LinksSubject;
  site: SiteSubject;
}

export type Checks = { [Kind in keyof Subjects]?: (subject: Subjects[Kind]) => CheckResult };
