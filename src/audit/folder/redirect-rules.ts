// The `_redirects` file of Netlify, Cloudflare Pages and GitLab Pages. Where they differ, the reading that serves more wins.
// https://docs.netlify.com/routing/redirects/redirect-options/
// https://developers.cloudflare.com/pages/configuration/redirects/
import { counted } from "../../base/counted.ts";
import { decoded } from "../../base/url-text.ts";
import { pathEndOf, pathStartOf, siteOf } from "../../base/urls.ts";

interface Rule {
  line: number;
  /** Decoded, and without a final slash. */
  path: string;
  /** For a path with wildcards. Its groups are the values of `names`. */
  pattern: RegExp | undefined;
  names: string[];
  /** The parameters that the query must have, each with a value or a placeholder. */
  query: string[][];
  to: string;
  status: number;
  /** It applies even where a file is. */
  isForced: boolean;
}

export interface AppliedRule {
  line: number;
  /** With its placeholders filled. */
  to: string;
  status: number;
  needsQuery: boolean;
  /** It is a rewrite that would give the same file for any other ending of the address. */
  isCatchAll: boolean;
}

const RULE =
  /^(?<origin>https?:\/\/[^/\s]+)?(?<path>\/\S*)?(?<query>(?:\s+[^\s/=]+=\S*)*)(?:\s+(?<to>(?:\/|https?:\/\/)\S*))?(?:\s+(?<status>\d{3})(?<force>!)?)?(?<options>(?:\s+\w+=\S+)*)$/;
const CONDITION = /\s(?:country|language|role|cookie)=/i;
const PLACEHOLDER = /:[a-z]\w*/gi;
const WILDCARD = /(\/\*$|\*|:[a-z]\w*)/i;

function withoutFinalSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

function patternOf(path: string): Pick<Rule, "pattern" | "names"> {
  const parts = path.split(WILDCARD);
  if (parts.length === 1) return { pattern: undefined, names: [] };
  const groupFor = (wildcard: string): string => ({ "/*": "(?:/(.*))?", "*": "(.*)" })[wildcard] ?? "([^/]+)";
  const source = parts.map((part, i) => (i % 2 ? groupFor(part) : RegExp.escape(part))).join("");
  const names = parts.filter((_, i) => i % 2).map((wildcard) => (wildcard.endsWith("*") ? ":splat" : wildcard));
  return { pattern: new RegExp(`^${source}/?$`, "s"), names };
}

/** A rule like `https://example.com/* https://www.example.com/:splat`. A folder answers for all those twins alike. */
function onlyChangesOrigin(origin: string, path: string, to: string): boolean {
  return /^https?:/.test(to) && siteOf(to) === siteOf(origin) + path.replace("*", ":splat");
}

/** What each placeholder stands for, if the rule fits. */
function valuesFor({ pattern, names, query }: Rule, path: string, url: string): Map<string, string> | undefined {
  const groups = pattern ? pattern.exec(path)?.slice(1) : [];
  if (!groups) return undefined;
  const values = new Map(names.map((name, i) => [name, groups[i] ?? ""]));
  for (const [name, wanted] of query) {
    const value = new URL(url).searchParams.get(name);
    if (value === null || (!wanted.startsWith(":") && value !== wanted)) return undefined;
    values.set(wanted, value);
  }
  return values;
}

export class RedirectRules {
  hasForced = false;
  /** Most rules name one path, and a site may have thousands. */
  readonly #byPath = new Map<string, Rule[]>();
  readonly #withWildcards: Rule[] = [];
  readonly #unreadLines: number[] = [];

  /** Rules for another origin than the site's are left out, and so are those for some visitors only. */
  constructor(text: string, siteOrigin: string | undefined) {
    for (const [i, written] of text.split(/\r\n|[\r\n]/).entries()) {
      const line = written.replace(/(?:^|\s)#.*/s, "").trim();
      if (!line) continue;
      const { origin, path = origin && "/", query, to, status = "301", force, options } = RULE.exec(line)?.groups ?? {};
      if (CONDITION.test(options ?? "")) continue;
      if (!path || !to) this.#unreadLines.push(i + 1);
      else if (!origin || (origin.toLowerCase() === siteOrigin && !onlyChangesOrigin(origin, path, to))) {
        const source = withoutFinalSlash(decoded(path.split("#", 1)[0]));
        const parameters = query.match(/\S+/g)?.map((parameter) => parameter.split("=").map(decoded)) ?? [];
        // A login that is forced before some files does not make them missing.
        const isForced = force !== undefined && status !== "401" && status !== "403";
        this.#add({
          line: i + 1,
          path: source,
          ...patternOf(source),
          query: parameters,
          to,
          status: Number(status),
          isForced,
        });
      }
    }
  }

  #add(rule: Rule): void {
    this.hasForced ||= rule.isForced;
    (rule.pattern ? this.#withWildcards : this.#byPath.getOrInsert(rule.path, [])).push(rule);
  }

  /** What the first rule that fits makes of a URL. A file hides all rules but the forced ones. */
  apply(url: string, hasFile: boolean): AppliedRule | undefined {
    if (hasFile && !this.hasForced) return undefined;
    const path = decoded(url.slice(pathStartOf(url), pathEndOf(url))).replace(/\/{2,}/g, "/");
    const fits = (rule: Rule): boolean => (rule.isForced || !hasFile) && valuesFor(rule, path, url) !== undefined;
    const [plain, wild] = [this.#byPath.get(withoutFinalSlash(path))?.find(fits), this.#withWildcards.find(fits)];
    const rule = plain && (!wild || plain.line < wild.line) ? plain : wild;
    const values = rule && valuesFor(rule, path, url);
    if (!rule || !values) return undefined;
    const { line, status } = rule;
    const to = rule.to.replace(PLACEHOLDER, (name) => values.get(name)?.replace(/[%?#]/g, encodeURIComponent) ?? name);
    const isCatchAll = status < 300 && Boolean(values.get(":splat")) && to === rule.to && to.startsWith("/");
    return { line, to, status, needsQuery: rule.query.length > 0, isCatchAll };
  }

  warnings(): string[] {
    const lines = this.#unreadLines;
    if (lines.length === 0) return [];
    return [
      `${counted(lines.length, "line")} of _redirects could not be read, such as line ${lines[0]}. Write each rule like "/old /new 301".`,
    ];
  }
}
