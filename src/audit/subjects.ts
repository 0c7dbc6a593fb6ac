// What the checks look at, and what they answer.

import type { Place } from "../answers/audit.ts";
import type { ScoutError } from "../base/errors.ts";
import type { Refusal } from "../robots/rules.ts";
import type { DetailElement } from "../sitemap/details.ts";
import type { SitemapFile } from "../sitemap/file.ts";
import type { Child } from "../sources/sitemaps/lists.ts";
import type { HreflangLinks } from "./hreflang-links.ts";
import type { Moments } from "./moments.ts";
import type { Namespaces } from "./namespaces.ts";
import type { PageSignals } from "./page-signals.ts";

/** What is wrong, at the subject's place unless it names another. It stands for `count` cases, by default one. */
export interface Fault extends Partial<Place> {
  detail: string;
  count?: number;
}

export type Verdict = Fault | Fault[] | undefined;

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

/** One entry of a file of any format. */
export interface Entry {
  place: Place;
  loc: string;
  /** In normal form. */
  url: string;
  file: SitemapFile;
  namespaces: Namespaces;
  /** Absent in feeds and text, to which the protocol's elements mean nothing. */
  element?: DetailElement;
  /** The children of `element` that are the protocol's own. */
  fields: DetailElement[];
  /** Those that belong to Google's extensions, known by `name`: image, video, news or link. */
  extensions: DetailElement[];
  /** How many news entries the file has had, this one included; 0 if this is none. */
  newsNumber: number;
  /** The origins whose URLs the file may list. */
  origins: string[];
  refusal?: Refusal;
  /** Where the URL was already listed to the same end. */
  earlier?: Place;
  now: number;
}

export interface PageSubject {
  place: Place;
  /** The URL as listed and, on a staging server, as requested. */
  addresses: string[];
  failure?: ScoutError;
  redirect?: string;
  signals?: PageSignals;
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
  moments: Moments;
  links: HreflangLinks;
}

export interface Subjects {
  file: FileSubject;
  mention: Mention;
  entry: Entry;
  page: PageSubject;
  site: SiteSubject;
}

export type Checks = { [Kind in keyof Subjects]?: (subject: Subjects[Kind]) => Verdict };
