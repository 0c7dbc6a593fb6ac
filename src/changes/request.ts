import type { Call } from "../base/call.ts";
import type { ChangesAnswer } from "../schemas/changes.ts";
import type { Coverage } from "../schemas/meta.ts";
import { PatternRule } from "../urls/pattern-rule.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import type { Site } from "../urls/source.ts";
import type { Comparison } from "./compare.ts";
import type { ScanPlan } from "./site-scan.ts";

export interface ChangesRequest extends Omit<ScanPlan, "memory" | "blocked" | "ignoresHosts" | "mustBeOneFile"> {
  /** Names the question. A call with the same key carries on a scan that met the deadline. */
  key: string;
  content: boolean;
  name: string;
  allowsShrink?: boolean;
  since?: string;
}

export interface FoundChanges extends Pick<ChangesAnswer, "snapshot" | "baseline"> {
  /** Absent where there is nothing to compare with. */
  comparison?: Comparison;
  coverage: Coverage;
  /** Makes the snapshot the baseline of the next call. */
  deliver?(call: Call): Promise<void>;
  site?(call: Call): Promise<Site>;
}

export interface RuleFilter {
  /** Absent if every URL passes. */
  passes: UrlMatcher | undefined;
  /** A mistaken pattern would hide every change, day after day. */
  hints(): string[];
}

export function filterBy(rules: { include?: string[]; exclude?: string[] }): RuleFilter {
  const include = rules.include?.length ? new PatternRule("include", rules.include) : undefined;
  const exclude = rules.exclude?.length ? new PatternRule("exclude", rules.exclude) : undefined;
  return {
    passes: (include ?? exclude) && ((url) => (include?.matches(url) ?? true) && !exclude?.matches(url)),
    // A crawl never meets what is excluded, so there a pattern that matches nothing is no mistake.
    hints: () => [...(include?.hints(true) ?? []), ...(exclude?.hints(false) ?? [])],
  };
}
