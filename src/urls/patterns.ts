// Compiles the patterns of `include` and `exclude` into a test for URLs.

import { ScoutError } from "../base/errors.ts";
import { MAX_PATTERN_LENGTH } from "../base/limits.ts";
import { pathStartOf, withoutCredentials } from "../base/urls.ts";
import { withoutFragment } from "./names.ts";
import { normalForm } from "./normal-form.ts";
import { type GlobMatcher, type MatchEnding, matchByPieces, matchByPositions } from "./patterns/pieces.ts";
import { comparisonKey, decodeAndFold, decodeWords, decodingTest, foldCase } from "./patterns/spelling.ts";
import { expandGroups, type Glob, hasStar, parseGlob, STAR } from "./patterns/syntax.ts";

/** `url` is an absolute URL in WHATWG normal form. */
export type UrlMatcher = (url: string) => boolean;

/** Patterns sorted by what they are compared with. */
interface Compiled {
  fullUrls: Set<string>;
  onUrl: GlobMatcher[];
  onPath: GlobMatcher[];
  /** Path patterns that name a `#` route; the others never see a fragment. */
  onRoute: GlobMatcher[];
}

const FULL_URL = /^https?:\/\//i;
const LITERAL_ORIGIN = /^https?:\/\/[^/?#*{}]+(?=\/)/i;
const AT_END: MatchEnding = "$";
const AT_SEGMENT_END: MatchEnding = "(?:$|(?=[/?#])|(?<=/))";
const MAX_FULL_URLS = 512;
/** Alternatives are tried one after another, so their number is limited. */
const MAX_ALTERNATIVES = 64;

/**
 * Returns a test for whether any pattern matches a URL, in time linear in the URL's length. If `mayEscapeAscii` is
 * false the test is faster, but valid only for URLs with no escaped ASCII character and no Punycode host.
 */
export function compilePatterns(patterns: readonly string[], mayEscapeAscii = true): UrlMatcher {
  const compiled: Compiled = { fullUrls: new Set(), onUrl: [], onPath: [], onRoute: [] };
  for (const pattern of patterns) addPattern(compiled, pattern.trim());
  const { fullUrls, onUrl, onPath, onRoute } = compiled;
  const needsDecoding = decodingTest(patterns, mayEscapeAscii);
  const matchesPath = (matchers: GlobMatcher[], url: string, isDecoded: boolean): boolean =>
    isDecoded
      ? anyMatches(matchers, decodeAndFold(url.slice(pathStartOf(url))), 0)
      : anyMatches(matchers, url, pathStartOf(url));
  const matchesAs = (url: string, isDecoded: boolean): boolean =>
    (fullUrls.size > 0 && fullUrls.has(isDecoded ? decodeAndFold(url) : comparisonKey(url))) ||
    (onUrl.length > 0 && anyMatches(onUrl, isDecoded ? decodeAndFold(url) : url, 0)) ||
    (onPath.length > 0 && matchesPath(onPath, withoutFragment(url), isDecoded)) ||
    (onRoute.length > 0 && matchesPath(onRoute, url, isDecoded));
  return (url) => matchesAs(url, false) || (needsDecoding(url) && matchesAs(url, true));
}

function addPattern(compiled: Compiled, pattern: string): void {
  if (pattern === "") {
    throw new ScoutError("INVALID_INPUT", 'A pattern is empty. Remove it, or write one such as "/docs" or "*.pdf".');
  }
  const isStarless = !pattern.includes("*");
  if (isStarless && /^[h{]/i.test(pattern)) {
    const texts = expandGroups(parseGlob(pattern), MAX_FULL_URLS, () => true)?.map((parts) => parts.join(""));
    for (const url of [pattern, ...(texts ?? [])].filter(isFullUrl)) {
      compiled.fullUrls.add(comparisonKey(withoutCredentials(normalForm(url))));
    }
    if (isFullUrl(pattern) && !pattern.includes("{")) return;
  }
  const tidy = pattern.replace(LITERAL_ORIGIN, (origin) => URL.parse(origin)?.origin ?? origin);
  for (const text of new Set([pattern, tidy, decodeWords(pattern), decodeWords(tidy)].map(foldCase))) {
    for (const glob of alternatives(parseGlob(text))) {
      const start = typeof glob[0] === "string" ? glob[0] : "";
      if (start.startsWith("/")) {
        const matchers = text.includes("#") ? compiled.onRoute : compiled.onPath;
        matchers.push(compileGlob(glob, isStarless ? AT_SEGMENT_END : AT_END));
      } else if (!isStarless || namesFullUrls(glob)) compiled.onUrl.push(compileGlob(glob, AT_END));
      else compiled.onUrl.push(compileGlob([STAR, ...glob, STAR], AT_END));
    }
  }
}

/** A scheme alone, such as `http://`, is no full URL: it is text to look for. */
function isFullUrl(text: string): boolean {
  return FULL_URL.test(text) && URL.canParse(text);
}

function namesFullUrls(glob: Glob): boolean {
  const starts = expandGroups(glob.slice(0, 3), MAX_FULL_URLS, () => true) ?? [glob.slice(0, 1)];
  return starts.every(
    ([text]) => typeof text === "string" && (glob.length > 1 ? FULL_URL.test(text) : isFullUrl(text)),
  );
}

/**
 * Expands a leading group, since only some of its choices may be paths. Also expands groups with a star, if they are
 * few.
 */
function alternatives(glob: Glob): Glob[] {
  return (
    expandGroups(glob, MAX_ALTERNATIVES, (group, index) => index === 0 || hasStar(group)) ??
    expandGroups(glob, MAX_PATTERN_LENGTH, (_, index) => index === 0) ?? [glob]
  );
}

function compileGlob(glob: Glob, ending: MatchEnding): GlobMatcher {
  return matchByPieces(glob, ending) ?? matchByPositions(glob, ending);
}

function anyMatches(matchers: GlobMatcher[], text: string, start: number): boolean {
  for (const matcher of matchers) if (matcher(text, start)) return true;
  return false;
}
