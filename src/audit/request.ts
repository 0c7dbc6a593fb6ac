// What an audit is asked to do, from its arguments.
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import { shortened } from "../base/urls.ts";
import { parseTarget, type Target } from "../net/target.ts";
import { compileRules, type PageRules } from "../urls/scope.ts";
import { Baseline } from "./baseline.ts";
import type { LinkOptions } from "./pages/page-audit.ts";
import { RULES } from "./rules.ts";

interface AuditArguments {
  url: string;
  check_pages?: number;
  check_links?: boolean;
  check_external?: boolean;
  max_pages?: number;
  rules?: PageRules;
  stands_for?: string;
  ignore?: string[];
  code?: string;
  fail_on?: string[];
  baseline?: string;
  update_baseline?: boolean;
}

export interface AuditRequest extends LinkOptions {
  target: Target;
  isLocal: boolean;
  /** The production address. Only a folder has use for its path. */
  standsFor: string | undefined;
  /** How many listed pages to request. */
  sampled: number;
  checksLinks: boolean;
  ignored: string[];
  /** The one code whose occurrences are wanted. */
  code: string | undefined;
  /** The codes that the caller names, to list them or to fail for them. */
  named: string[];
  baseline: Baseline | undefined;
}

function checkCodes(argument: string, given: string[] = [], others: string[] = []): void {
  const known = [...others, ...RULES.map(({ code }) => code)];
  const unknown = given.find((code) => !known.includes(code));
  if (unknown === undefined) return;
  const message = `${argument}: "${shortened(unknown, 60)}" is not a code. Give one of ${known.join(", ")}.`;
  throw new ScoutError("INVALID_INPUT", message, { reason: "bad_argument" });
}

function baselineOf({ baseline, update_baseline = false }: AuditArguments): Baseline | undefined {
  if (baseline) return new Baseline(baseline, update_baseline);
  if (baseline === undefined && !update_baseline) return undefined;
  const message = `Name the baseline's file, like ${option("baseline")} audit-baseline.json.`;
  throw new ScoutError("INVALID_INPUT", message, { reason: "usage" });
}

export function requestOf(args: AuditArguments, localFile: string | undefined): AuditRequest {
  checkCodes("ignore", args.ignore);
  checkCodes("code", args.code ? [args.code] : []);
  checkCodes("fail_on", args.fail_on, ["warning", "error"]);
  return {
    target: localFile === undefined ? parseTarget(args.url) : { url: localFile },
    isLocal: localFile !== undefined,
    standsFor: args.stands_for && parseTarget(args.stands_for).url,
    sampled: args.check_pages ?? 0,
    checksLinks: Boolean(args.check_links || args.check_external),
    checksExternal: args.check_external ?? false,
    maxPages: args.max_pages,
    ...compileRules(args.rules),
    ignored: args.ignore ?? [],
    code: args.code,
    named: [args.code ?? [], args.fail_on ?? []].flat(),
    baseline: baselineOf(args),
  };
}
