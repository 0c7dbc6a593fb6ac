import type { Directive } from "./directives.ts";
import { canonical } from "./encoding.ts";

export interface PathRule {
  /** Its place among the agent's rules. */
  id: number;
  directive: Directive;
  /** Canonically spelled, with its stars and final `$`. */
  pattern: string;
  /** The text before its first star. */
  head: string;
  /** The texts after its stars. */
  fragments: string[];
  /** The text before its final `$`, or "". */
  tail: string;
}

/** The rules that Allow and Disallow lines stand for. */
export function rulesOf(directives: readonly Directive[]): PathRule[] {
  const spelled = directives.flatMap((directive) => patternsOf(directive).map((pattern) => ({ directive, pattern })));
  return spelled.map(({ directive, pattern }, id) => {
    const [head, ...fragments] = pattern.replace(/\$$/, "").split("*");
    const tail = pattern.endsWith("$") ? (fragments.at(-1) ?? head) : "";
    return { id, directive, pattern, head, fragments: fragments.filter(Boolean), tail };
  });
}

/** None if the line could match no path. */
function patternsOf({ field, value }: Directive): string[] {
  if (!value.startsWith("/") && !value.startsWith("*")) return [];
  const anchor = value.endsWith("$") ? "$" : "";
  // robots-parser walks the whole URL for each star, so a flood of them is cut short.
  const written = value.slice(0, value.length - anchor.length).replace(/(\*{16})\*+/g, "$1");
  const body = written.split("*").map(canonical).join("*");
  const patterns = querySpellings(body).map((spelling) => spelling + anchor);
  // As for Googlebot, allowing an index page allows the directory's own address, which serves the same page.
  const directory = field === "allow" ? /^(.*\/)index\.html?$/.exec(body)?.[1] : undefined;
  return directory ? [...patterns, `${directory}$`] : patterns;
}

/** In a query, `:` and `/` mean the same escaped or bare (RFC 9309, figure 4). */
function querySpellings(body: string): string[] {
  const at = body.indexOf("?");
  if (at < 0) return [body];
  const [path, query] = [body.slice(0, at), body.slice(at)];
  const bare = query.replace(/%3A|%2F/g, decodeURIComponent);
  return [...new Set([body, path + bare, path + query.replace(/[:/]/g, encodeURIComponent)])];
}
