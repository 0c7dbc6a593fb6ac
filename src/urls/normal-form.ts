// Repairs the URLs that sitemaps list, and brings them into normal form.
import { originOf, withoutCredentials } from "../base/urls.ts";

const ABSOLUTE = /^https?:\/\/[^/]/i;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:/i;
const INVISIBLE_ENDS = /^[\s\u200b-\u200f]+|(?<![\s\u200b-\u200f])[\s\u200b-\u200f]+$/g;
const BREAK_BEFORE_URL = /(?<!\s)\s+(?=https?:\/\/)/i;
/** Signs that a location is damaged: undecodable bytes, a tag that lost a bracket, or a line break with indentation. */
const UNCERTAIN = /\ufffd|(?:loc|url|sitemap|link)>|[\r\n][ \t]| [\r\n]/i;
/** What templates print for a missing value, and what is left of their syntax. */
const PLACEHOLDER = /^(?:undefined|null|none|nil|nan|false|n\/a|-)(?:\/|$)|^[#"']|[{}<>]/i;
/** A whole URL that went through percent-encoding would pass for a relative one. */
const ENCODED_WHOLE = /^https?%3a/i;
/** `example.com/a`, but not `index.php/a`. */
const LOOKS_LIKE_HOST = /^(?:[\w-]+\.)+(?!(?:php|html?|aspx?|jsp|cgi|cfm)\/)[a-z]{2,}(?::\d+)?\/|^www\.[\w.-]+$/i;

function completed(text: string, base: string | undefined): string | undefined {
  if (ABSOLUTE.test(text)) return text;
  const baseUrl = base === undefined ? null : URL.parse(base);
  if (!baseUrl || text === "" || PLACEHOLDER.test(text) || (/\s/.test(text) && !text.startsWith("/"))) return undefined;
  if (LOOKS_LIKE_HOST.test(text) || `${text}/`.startsWith(`${baseUrl.host}/`)) return `${baseUrl.protocol}//${text}`;
  return HAS_SCHEME.test(text) ? undefined : URL.parse(text, baseUrl.href)?.href;
}

function usableUrl(text: string, base: string | undefined): string | undefined {
  if (UNCERTAIN.test(text) || ENCODED_WHOLE.test(text)) return undefined;
  // Both as the URL standard does: line breaks and tabs are dropped, other control characters are encoded.
  const url = completed(text.replace(/[\t\r\n]/g, "").replace(/\p{Cc}/gu, encodeURIComponent), base);
  return url !== undefined && ABSOLUTE.test(url) && URL.canParse(url) ? withoutCredentials(url) : undefined;
}

/** The URLs that a location names with certainty: none, one, or several that were written side by side. */
export function urlsInLocation(written: string, base: string | undefined): string[] {
  return written
    .replace(INVISIBLE_ENDS, "")
    .split(BREAK_BEFORE_URL)
    .flatMap((part) => usableUrl(part, base) ?? []);
}

/** WHATWG normal form, without a fragment. Fragments that are routes stay. */
export function normalForm(url: string): string {
  const parsed = new URL(url);
  if (url.includes("#") && !/^#[/!]/.test(parsed.hash)) parsed.hash = "";
  return parsed.href;
}

/** Whether a URL's path is named like a sitemap file, which is no proof that it is one. */
export function isNamedLikeSitemap(url: string): boolean {
  const path = URL.parse(url)?.pathname.toLowerCase() ?? "";
  return path.endsWith(".xml.gz") || (/site[-_]?map/.test(path) && /\.(?:xml|txt)(?:\.gz)?$/.test(path));
}

/** Consecutive URLs of a batch that share an origin. */
export interface OriginRun {
  origin: string;
  from: number;
  to: number;
}

/** Splits URLs in normal form into runs that share an origin. Most batches are one run. */
export function originRuns(urls: readonly string[]): OriginRun[] {
  const runs: OriginRun[] = [];
  for (let from = 0, to = 0; from < urls.length; from = to) {
    const origin = originOf(urls[from]);
    const prefix = `${origin}/`;
    do to++;
    while (to < urls.length && urls[to].startsWith(prefix));
    runs.push({ origin, from, to });
  }
  return runs;
}
