import { VERSION } from "./editions.ts";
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
