// The `_redirects` file of Netlify, Cloudflare Pages and GitLab Pages.
// https://docs.netlify.com/manage/routing/redirects/redirect-options/
import { decoded } from "../../base/url-text.ts";

interface RedirectRule {
  /** The path's segments: text, a `:name` for any one, or a last one that ends in `*` for all the rest. */
  from: string[];
  to: string;
  status: number;
}

const RULE = /^\s*(\/\S*)\s+((?:\/|https?:\/\/)\S*)(?:\s+(\d{3})!?)?\s*(?:#.*)?$/;

function segmentsOf(path: string): string[] {
  return path.split("/").filter(Boolean).map(decoded);
}

/** What each placeholder stands for, if the path fits. */
function match(from: string[], segments: string[]): Map<string, string> | undefined {
  const values = new Map<string, string>();
  for (const [i, wanted] of from.entries()) {
    if (wanted.endsWith("*")) {
      const rest = segments.slice(i).join("/");
      return rest.startsWith(wanted.slice(0, -1)) ? values.set(":splat", rest.slice(wanted.length - 1)) : undefined;
    }
    if (wanted.startsWith(":") && i < segments.length) values.set(wanted, segments[i]);
    else if (wanted !== segments[i]) return undefined;
  }
  return from.length === segments.length ? values : undefined;
}

export class RedirectRules {
  readonly #rules: RedirectRule[];

  /** Rules that depend on a query, a country or a cookie are left out. */
  constructor(text: string) {
    this.#rules = text.split(/[\r\n]+/).flatMap((line) => {
      const [, from, to, status = "301"] = RULE.exec(line) ?? [];
      return from ? { from: segmentsOf(from), to, status: Number(status) } : [];
    });
  }

  /** What the first rule that fits makes of a path. */
  apply(path: string): { to: string; status: number } | undefined {
    const segments = segmentsOf(path);
    for (const { from, to, status } of this.#rules) {
      const values = match(from, segments);
      if (values) return { to: to.replace(/:[a-z]\w*/gi, (name) => values.get(name) ?? name), status };
    }
    return undefined;
  }
}
