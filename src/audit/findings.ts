import type { Finding, Place } from "../answers/audit.ts";
import { MAX_EXAMPLES } from "./report.ts";
import { RULES } from "./rules.ts";
import type { Checks, Fault, Subjects } from "./subjects.ts";

/** Shows subjects to the rules, and keeps the count and the first examples of what each finds. */
export class Findings {
  readonly #tallies = RULES.map(({ code, severity, message, fix, checks }): { checks: Checks; finding: Finding } => ({
    checks,
    finding: { code, severity, count: 0, message, fix, examples: [] },
  }));
  readonly #byKind = new Map<keyof Subjects, { check: unknown; finding: Finding }[]>();

  constructor() {
    for (const { checks, finding } of this.#tallies) {
      for (const [kind, check] of Object.entries(checks) as [keyof Subjects, unknown][]) {
        this.#byKind.set(kind, [...(this.#byKind.get(kind) ?? []), { check, finding }]);
      }
    }
  }

  examine<Kind extends keyof Subjects>(kind: Kind, subject: Subjects[Kind]): void {
    for (const { check, finding } of this.#byKind.get(kind) ?? []) {
      const verdict = (check as Checks[Kind])?.(subject);
      if (Array.isArray(verdict)) for (const fault of verdict) note(finding, fault, subject.place);
      else if (verdict) note(finding, verdict, subject.place);
    }
  }

  /** In the order of the rules, which puts errors first. */
  list(): Finding[] {
    return this.#tallies.map(({ finding }) => finding).filter(({ count }) => count > 0);
  }
}

function note(finding: Finding, fault: Fault, place: Place): void {
  finding.count += fault.count ?? 1;
  if (finding.examples.length < MAX_EXAMPLES) finding.examples.push({ ...place, ...fault });
}
