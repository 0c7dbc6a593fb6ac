// An audit as the workflow commands from which GitHub Actions makes annotations.
// https://docs.github.com/en/actions/reference/workflows-and-actions/workflow-commands

import { isAbsolute, relative, sep } from "node:path";
import { safeLine } from "../../base/safe-text.ts";
import type { Place } from "../../schemas/audit.ts";
import { MOST_PAGES_OF_A_LINK, nameOfPlace } from "../checks/faults.ts";
import { type RuleTally, withPagesNamed } from "../findings.ts";
import type { FullReport } from "../report.ts";
import { summaryOf } from "./text.ts";

function command(name: string, properties: Record<string, string | number | undefined>, lines: string[]): string {
  const escaped = (text: string, special: RegExp): string => safeLine(text).replace(special, encodeURIComponent);
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value ? `${key}=${escaped(String(value), /[%:,]/g)}` : [],
  );
  return `::${name} ${given.join()}::${lines.map((line) => escaped(line, /%/g)).join("%0A")}\n`;
}

/** GitHub finds a file by its path from the top of the checkout. */
function fileOf(path: string): string {
  return (isAbsolute(path) ? relative(process.cwd(), path) : path).replaceAll(sep, "/");
}

function* commandsFor({ rule, occurrences }: RuleTally, isLocal: boolean): Generator<string> {
  for (const occurrence of occurrences.from(0)) {
    const { url, sources, ...first } = occurrence;
    // A link in a menu is mended in one place, and would crowd out all other annotations.
    const isApart = sources && sources.length <= MOST_PAGES_OF_A_LINK;
    const { detail } = isApart ? occurrence : withPagesNamed(occurrence);
    const places: Place[] = isApart ? sources.map(({ page, line }) => ({ sitemap: page, line })) : [first];
    for (const place of places) {
      const where = isLocal && { file: fileOf(place.sitemap), line: place.line, col: place.column };
      // The log shows only the message, so that names the place too.
      const message = [nameOfPlace(place), url, detail].filter(Boolean).join(": ");
      yield command(rule.severity, { ...where, title: rule.code }, [message, rule.fix]);
    }
  }
}

export function workflowCommandsOf(report: FullReport): string {
  const { tallies, plan, isComplete, warnings } = report;
  const commands = tallies.flatMap((tally) => [...commandsFor(tally, plan.scope.isLocal)]);
  if (!isComplete) commands.push(command("error", { title: "The audit is incomplete" }, warnings));
  return `${commands.join("")}${summaryOf(report)}\n`;
}
