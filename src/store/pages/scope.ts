import { compilePatterns, type UrlMatcher } from "../../urls/patterns.ts";
import { Scope } from "../../urls/scope.ts";
import type { PageRules, PageScope } from "./types.ts";

export function compileRules({ include, exclude }: PageRules): { include?: UrlMatcher; exclude?: UrlMatcher } {
  return {
    include: include?.length ? compilePatterns(include) : undefined,
    exclude: exclude?.length ? compilePatterns(exclude) : undefined,
  };
}

export function matcherOf({ directory, rules }: Omit<PageScope, "site">): UrlMatcher {
  const scope = new Scope(directory);
  const { include, exclude } = compileRules(rules);
  return (url) => scope.has(url) && (!include || include(url)) && !exclude?.(url);
}
