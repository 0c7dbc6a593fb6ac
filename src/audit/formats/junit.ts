// An audit as a JUnit test report: a suite for each code, and a case for each occurrence.

import { safeLine } from "../../base/safe-text.ts";
import { nameOfPlace } from "../checks/faults.ts";
import type { RuleTally } from "../findings.ts";
import { failsGate } from "../gate.ts";
import type { FullReport } from "../report.ts";
import { summaryOf } from "./text.ts";

interface TestCase {
  name: string;
  file?: string;
  /** Absent if it passed. */
  result?: "failure" | "error" | "skipped";
  message: string;
  lines: string[];
}

/** XML has no way to write the last two characters of the basic plane. */
function escaped(text: string): string {
  return Bun.escapeHTML(safeLine(text.toWellFormed()).replace(/[\ufffe\uffff]/g, "\ufffd"));
}

function countsOf(cases: TestCase[]): string {
  const count = (wanted: TestCase["result"]): number => cases.filter(({ result }) => result === wanted).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function suiteOf(suite: string, cases: TestCase[]): string {
  const written = cases.map(({ name, file, result, message, lines }) => {
    const text = lines.map(escaped).join("\n");
    const body = result
      ? `<${result} message="${escaped(message)}">${text}</${result}>`
      : `<system-out>${text}</system-out>`;
    return `    <testcase classname="${suite}" name="${escaped(name)}"${file ? ` file="${escaped(file)}"` : ""}>${body}</testcase>\n`;
  });
  return `  <testsuite name="${suite}" ${countsOf(cases)}>\n${written.join("")}  </testsuite>\n`;
}

function casesOf({ rule, occurrences }: RuleTally, isLocal: boolean, failOn: string[]): TestCase[] {
  const result = failsGate(rule, failOn) ? "failure" : "skipped";
  const timesNamed = new Map<string, number>();
  return Array.from(occurrences.from(0), ({ url, detail, sources, ...place }) => {
    // CI systems show only one of the cases that share a name.
    const subject = url ?? place.sitemap;
    const times = timesNamed.set(subject, (timesNamed.get(subject) ?? 0) + 1).get(subject);
    const places = sources?.map(
      ({ page, line, text }) => `${nameOfPlace({ sitemap: page, line })}${text && `: ${text}`}`,
    );
    return {
      name: times === 1 ? subject : `${subject} (${times})`,
      file: isLocal ? place.sitemap : undefined,
      result,
      message: detail,
      lines: [
        [url, detail].filter(Boolean).join(": "),
        ...(places ?? [nameOfPlace(place)]),
        `${rule.message} ${rule.fix}`,
      ],
    };
  });
}

export function testReportOf(report: FullReport, failOn: string[] = []): string {
  const { tallies, plan, isComplete, warnings } = report;
  const suites = new Map(tallies.map((tally) => [tally.rule.code, casesOf(tally, plan.scope.isLocal, failOn)]));
  // With this case a report is never empty, which some systems would take for a failure.
  const result = isComplete ? undefined : "error";
  const lines = [...warnings, summaryOf(report)];
  suites.set("audit", [{ name: "The audit is complete", result, message: "The audit is incomplete", lines }]);
  const written = [...suites].map(([name, cases]) => suiteOf(name, cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="Sitemap Scout" ${countsOf([...suites.values()].flat())}>\n${written.join("")}</testsuites>\n`;
}
