import { PatternRule } from "../urls/pattern-rule.ts";
import type { UrlMatcher } from "../urls/patterns.ts";

export interface Choice {
  /** Absent if every URL passes. */
  passes: UrlMatcher | undefined;
  /** A mistaken pattern would hide every change, day after day. */
  hints(): string[];
}

export function choiceBy(rules: { include?: string[]; exclude?: string[] }): Choice {
  const include = rules.include?.length ? new PatternRule("include", rules.include) : undefined;
  const exclude = rules.exclude?.length ? new PatternRule("exclude", rules.exclude) : undefined;
  return {
    passes: (include ?? exclude) && ((url) => (include?.matches(url) ?? true) && !exclude?.matches(url)),
    // A crawl never meets what is excluded, so there a pattern that matches nothing is no mistake.
    hints: () => [...(include?.hints(true) ?? []), ...(exclude?.hints(false) ?? [])],
  };
}
