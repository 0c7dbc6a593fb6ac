// An edition is one version of a site's pages in one language. This reads it from a path, and weighs it against the
// others. Both rankers, of URLs and of passages, use that to rank copies lower.

import { detached } from "../../base/url-text.ts";
import { LANGUAGE_TAG } from "./languages.ts";

/** Where a word stands, which decides what it is worth. A token is a word's id above these three bits. */
export enum Field {
  Name,
  Title,
  Directory,
  Query,
  /** A version or language that ends the path. */
  FinalEdition,
  /** A version or language that the path goes on under. */
  Edition,
  Subdomain,
  LanguageSubdomain,
}
export const FIELD_BITS = 3;
export const FIELD_MASK = 7;

/** Whether a word tells only which version or translation of a page this is. */
export function marksEdition(field: Field): boolean {
  return field === Field.Edition || field === Field.LanguageSubdomain;
}

/** How likely a kind of page is to be what somebody looks for, in hundredths. */
export enum Prior {
  Page = 100,
  Outdated = 85,
  Listing = 72,
  LaterPage = 50,
}

/** The source of a case-insensitive expression for a segment that names a version: `1.8.4`, `v2-1`, `3.x`, `next`. */
const VERSION =
  "(?:(?:v|version[-_]?)\\d{1,3}(?:[-._](?:\\d{1,3}|x))*|(?:r|(?:release|docs)[-_]v?)?\\d{1,4}(?:\\.(?:\\d{1,3}|x))+)" +
  "(?:[-.]?(?:alpha|beta|rc|pre|m|snapshot|incubating)[-.]?\\d*)?" +
  "|latest|stable|current|next|dev|devel|main|master|nightly|canary|unstable";

const SPECIAL_DIRECTORY = new RegExp(
  `(?:(${VERSION})|(${LANGUAGE_TAG})|(\\d{1,3}(?:[-_]\\d{1,2})?)|(tags?|tagged|categor(?:y|ies)|authors?|labels?)` +
    "|((?:archived?|deprecated|legacy|obsolete|old)(?:[-_][a-z]+)?)|(readme|package-summary)(?:\\.\\w+)?)(?:/|$)",
  "iy",
);
const HOLDS_VERSIONS = /^(docs?|documentation|manual|reference|api|versions?)?$/i;
const PAGE_ENDING = /(?:\/(?:index|default))?\.(?:s?html?|php|aspx?|jsp|mdx?)$/i;
const LATER_PAGE = /\/page[-/]?\d+$/i;
const SLASH = 47;

/** The segments of one decoded path and the part that each plays. One instance is reused for every URL. */
export class PathLayout {
  count = 0;
  /** Segment `i` runs from `starts[i]` to the slash before `starts[i + 1]`. */
  readonly starts: number[] = [];
  readonly fields: Field[] = [];
  prior = Prior.Page;
  language = "";
  version = "";
  versionParent = "";
  versionHasPages = true;

  read(path: string): void {
    const end = meaningfulEnd(path);
    this.count = 0;
    this.prior = Prior.Page;
    this.language = this.version = this.versionParent = "";
    this.versionHasPages = true;
    for (let start = 1; start < end; this.count++) {
      const slash = path.indexOf("/", start);
      const isLast = slash < 0 || slash >= end;
      const stop = isLast ? end : slash;
      this.starts[this.count] = start;
      this.fields[this.count] = isLast ? Field.Name : Field.Directory;
      SPECIAL_DIRECTORY.lastIndex = start;
      const special = stop - start <= 24 && SPECIAL_DIRECTORY.exec(path);
      if (special) this.note(special, path, isLast);
      start = stop + 1;
      this.starts[this.count + 1] = start;
    }
    if (this.count > 1 && path.charCodeAt(end - 1) <= 57) this.noteFinalNumber(path.slice(0, end));
  }

  private note(special: RegExpExecArray, path: string, isLast: boolean): void {
    const [, version, language, number, listing, outdated, frontPage] = special;
    const { count, starts } = this;
    const parent = count > 0 ? path.slice(starts[count - 1], starts[count] - 1) : "";
    if (language && count < 2) {
      this.language = language.toLowerCase().replace("_", "-");
      this.fields[count] = isLast ? Field.FinalEdition : Field.Edition;
    } else if (!this.version && (version || (number && HOLDS_VERSIONS.test(parent)))) {
      this.version = version ?? number;
      this.versionParent = parent;
      this.versionHasPages = !isLast;
      // The name of /releases/2.0 is both.
      if (isLast && this.fields[count - 1] === Field.Directory) this.fields[count - 1] = Field.Name;
      this.fields[count] = isLast ? Field.FinalEdition : Field.Edition;
    }
    // Like index.html, these stand for their directory.
    if (frontPage && isLast && this.fields[count - 1] === Field.Directory) {
      this.fields[count - 1] = Field.Name;
      this.fields[count] = Field.Directory;
    }
    if (listing && !isLast) this.prior = Math.min(this.prior, Prior.Listing);
    if (outdated && !isLast) this.prior = Math.min(this.prior, Prior.Outdated);
  }

  private noteFinalNumber(path: string): void {
    const last = this.starts[this.count - 1];
    if (path.charCodeAt(last) > 57 && path[last] !== "p") return;
    if (LATER_PAGE.test(path)) this.prior = Prior.LaterPage;
    // In /blue-kettle/48213 the name is the slug, not only the id.
    else if (/^\d{4,}$/.test(path.slice(last)) && this.fields[this.count - 2] === Field.Directory) {
      this.fields[this.count - 2] = Field.Name;
    }
  }
}

/** Where a path ends without its final slash, `.html` or `index.html`. */
function meaningfulEnd(path: string): number {
  if (path.charCodeAt(path.length - 1) === SLASH) return path.length - 1;
  return (path.includes(".") ? PAGE_ENDING.exec(path)?.index : undefined) ?? path.length;
}

/** Whether a word that may name a preview is plain English here, as in "next steps" and "main features". */
export function isEverydayUse(word: string, following = "version"): boolean {
  return /^(?:next|main|master|dev)$/.test(word) && !/^(?:version|branch|release|doc)/.test(following);
}

const CURRENT = /^(latest|stable|current)$/;
/** The weights of old versions and previews are below this, whatever their language; all others are above. */
export const SUPERSEDED = 0.735;
const MOST_EDITIONS = 0xffff;
const MOST_WITH_PARENT = 10_000;

/** One version of a site's pages in one language. Either may be "". */
export interface Edition {
  /** The directory that holds the version. */
  parent: string;
  version: string;
  language: string;
  /** False while the version has only ended paths: `/releases/1.2` is a page of its own, not a copy of `/releases`. */
  hasPages: boolean;
}

/** Numbers a site's editions; 0 is that of pages with neither version nor language. */
export class Editions {
  readonly all: Edition[] = [{ parent: "", version: "", language: "", hasPages: true }];
  private readonly ids = new Map<string, number>();

  idOf({ versionParent: parent, version, versionHasPages: hasPages }: PathLayout, language: string): number {
    if (version === "" && language === "") return 0;
    const key = `${language}/${version}/${this.all.length < MOST_WITH_PARENT ? parent : ""}`;
    let id = this.ids.get(key);
    if (id === undefined) {
      if (this.all.length > MOST_EDITIONS) return 0;
      const edition = {
        parent: detached(parent),
        version: detached(version).toLowerCase(),
        language: detached(language),
      };
      id = this.all.push({ ...edition, hasPages }) - 1;
      this.ids.set(detached(key), id);
    }
    this.all[id].hasPages ||= hasPages;
    return id;
  }

  /** For each edition, a weight up to 1: current before numbered, newer before older, previews last; English first. */
  weights(): Float64Array {
    const ages = new Map<Edition, number>();
    const numbered = this.all.filter(({ version }) => /\d/.test(version));
    for (const siblings of Map.groupBy(numbered, ({ parent }) => parent).values()) {
      const newestFirst = [...new Set(siblings.map(({ version }) => sortable(version)))].sort().reverse();
      const places = new Map(newestFirst.map((version, place) => [version, place]));
      for (const edition of siblings) ages.set(edition, places.get(sortable(edition.version)) as number);
    }
    const weightOf = (edition: Edition): number =>
      versionWeight(edition, ages.get(edition)) * languageWeight(edition.language);
    return Float64Array.from(this.all, weightOf);
  }
}

function sortable(version: string): string {
  const numbers = version.replace(/^\D+/, "").replace(/\d+/g, (digits) => digits.padStart(8, "0"));
  return `${/[a-wyz]/.test(numbers) ? "preview" : "release"} ${numbers}`;
}

/** `age` counts the newer versions beside a numbered one. */
function versionWeight({ version, hasPages }: Edition, age: number | undefined): number {
  if (!hasPages) return 0.97 + 0.03 / (1 + (age ?? 0));
  // A page found only in an old version was moved or removed since.
  if (age !== undefined) return age === 0 ? 0.8 : 0.68 + 0.05 / age;
  if (version === "") return 1;
  return CURRENT.test(version) ? 0.99 : 0.67;
}

function languageWeight(language: string): number {
  if (language === "") return 1;
  if (language === "en" || language === "en-us") return 0.999;
  return language.startsWith("en") ? 0.99 : 0.92;
}
