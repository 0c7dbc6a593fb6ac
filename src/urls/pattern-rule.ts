// The patterns of one rule. It notices those that match nothing, and suggests what was meant.
import { shortened, withoutCredentials } from "../base/urls.ts";
import { compilePatterns, type UrlMatcher } from "./patterns.ts";

const MAX_HINTS = 3;
const LIKE_REGEX = /^\^|\$$|\.[*+]|\\[./dw]|\(.*\|.*\)/;
const ONE_URL = /^https?:\/\/[^*{?#]+$/i;

function quoted(pattern: string): string {
  return JSON.stringify(shortened(withoutCredentials(pattern), 100));
}

/** Translates a regular expression, or a URL without its scheme, into our pattern syntax. */
function suggestionFor(pattern: string): string | undefined {
  if (!LIKE_REGEX.test(pattern))
    return /^(?:\.\/|[^/*:]+\/[^*]*\*)/.test(pattern) ? `*${pattern.replace(/^\./, "")}` : undefined;
  const open = `${pattern.startsWith("^") ? "" : "*"}${pattern}${pattern.endsWith("$") ? "" : "*"}`;
  return open
    .replace(/^\^|\$$/g, "")
    .replace(/\((?:\?:)?([^()]*\|[^()]*)\)/g, (_, choices: string) => `{${choices.replaceAll("|", ",")}}`)
    .replace(/(?:\\[dw]|\[[^\]]*\]|(?<!\\)\.)[*+]|\\[dw](?:\{[\d,]+\})?/g, "*")
    .replace(/\\(.)/g, "$1")
    .replace(/\*+/g, "*");
}

export class PatternRule {
  readonly #name: string;
  readonly #matches: UrlMatcher;
  readonly #matchesQuickly: UrlMatcher;
  #unmatched: readonly string[];
  #matchesUnmatched: UrlMatcher;
  /** For each pattern that names one URL, that URL as a directory. URLs below it suggest that a `*` was forgotten. */
  #directories: string[];
  readonly #mistakenDirectories: string[] = [];
  #hasRun = false;

  constructor(name: string, patterns: readonly string[]) {
    this.#name = name;
    this.#matches = this.#matchesUnmatched = compilePatterns(patterns);
    this.#matchesQuickly = compilePatterns(patterns, false);
    this.#unmatched = patterns;
    const single = patterns.filter((pattern) => ONE_URL.test(pattern)).slice(0, MAX_HINTS);
    this.#directories = single.map((url) => withoutCredentials(url).replace(/\/?$/, "/"));
  }

  matches(url: string, mayEscapeAscii = true): boolean {
    const isMatch = mayEscapeAscii ? this.#matches(url) : this.#matchesQuickly(url);
    this.#hasRun = true;
    if (isMatch && this.#unmatched.length > 0 && this.#matchesUnmatched(url)) this.#noteMatch(url);
    if (!isMatch && this.#directories.length > 0) this.#noteMiss(url);
    return isMatch;
  }

  #noteMatch(url: string): void {
    this.#unmatched = this.#unmatched.filter((pattern) => !compilePatterns([pattern])(url));
    this.#matchesUnmatched = compilePatterns(this.#unmatched);
  }

  #noteMiss(url: string): void {
    const directory = this.#directories.find((start) => url.length > start.length && url.startsWith(start));
    if (directory === undefined) return;
    this.#mistakenDirectories.push(directory);
    this.#directories = this.#directories.filter((other) => other !== directory);
  }

  /** Until all URLs have been seen, any pattern may still match, so only those that look mistaken are reported. */
  hints(hasSeenAll: boolean): string[] {
    const narrow = this.#mistakenDirectories.map(
      (url) =>
        `A full URL in ${this.#name} matches only itself. For all that is under ${shortened(url, 100)}, write ${quoted(`${url}*`)}.`,
    );
    const suspects = this.#unmatched.filter((pattern) => this.#hasRun && (hasSeenAll || LIKE_REGEX.test(pattern)));
    const idle = suspects.slice(0, MAX_HINTS).map((pattern) => {
      const meant = suggestionFor(pattern);
      const syntax = LIKE_REGEX.test(pattern) ? " Patterns are not regular expressions." : "";
      return `The ${this.#name} pattern ${quoted(pattern)} matched no URL.${syntax}${meant ? ` Try ${quoted(meant)}.` : ""}`;
    });
    const others = suspects.length - idle.length;
    return [...narrow, ...idle, ...(others > 0 ? [`${others} more ${this.#name} patterns matched no URL.`] : [])];
  }
}
