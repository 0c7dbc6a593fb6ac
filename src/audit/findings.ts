import { shortened } from "../base/urls.ts";
import type { Example, Finding, Place } from "../schemas/audit.ts";
import { Occurrences } from "./occurrences.ts";
import { RULES, type Rule } from "./rules.ts";
import type { CheckResult, Fault, Subjects } from "./subjects.ts";

const MAX_EXAMPLES = 5;
/** Twice what the protocol allows a URL. */
const LONGEST_TEXT = 4096;

/** All that one rule has found. */
export interface RuleTally {
  rule: Rule;
  count: number;
  examples: Example[];
  occurrences: Occurrences;
}

interface Examiner {
  check: (subject: never) => CheckResult;
  tally: RuleTally;
}

/** Shows subjects to the rules, and keeps what each finds. */
export class Findings {
  readonly #tallies: RuleTally[];
  readonly #examiners = new Map<string, Examiner[]>();

  static without(ignored: readonly string[]): Findings {
    const rules = RULES.filter(({ code }) => !ignored.includes(code));
    return new Findings(rules.map((rule) => ({ rule, count: 0, examples: [], occurrences: new Occurrences() })));
  }

  private constructor(tallies: RuleTally[]) {
    this.#tallies = tallies;
    for (const tally of this.#tallies) {
      for (const [kind, check] of Object.entries(tally.rule.checks)) {
        this.#examiners.getOrInsert(kind, []).push({ check, tally });
      }
    }
  }

  get bytes(): number {
    return this.#tallies.reduce((sum, { occurrences }) => sum + occurrences.bytes, 0);
  }

  copy(): Findings {
    return new Findings(
      this.#tallies.map((tally) => ({
        ...tally,
        examples: [...tally.examples],
        occurrences: tally.occurrences.copy(),
      })),
    );
  }

  /** Tells whether the subject is free of faults. */
  examine<Kind extends keyof Subjects>(kind: Kind, subject: Subjects[Kind]): boolean {
    let isSound = true;
    for (const { check, tally } of this.#examiners.get(kind) ?? []) {
      const verdict = check(subject as never);
      if (!verdict) continue;
      for (const fault of "detail" in verdict ? [verdict] : verdict) {
        note(tally, fault, subject.place);
        isSound = false;
      }
    }
    return isSound;
  }

  /** Of the rules that found something, in their order, which puts errors first. */
  tallies(): RuleTally[] {
    return this.#tallies.filter(({ count }) => count > 0);
  }

  list(): Finding[] {
    return this.tallies().map(({ rule: { code, severity, message, fix }, count, examples }) => {
      return { code, severity, count, message, fix, examples };
    });
  }
}

function note(tally: RuleTally, fault: Fault, place: Place): void {
  const { sitemap, line, column, url, detail, count = 1 } = { ...place, ...fault };
  const example: Example = {
    sitemap,
    line,
    column,
    url: url && shortened(url, LONGEST_TEXT),
    detail: shortened(detail, LONGEST_TEXT),
  };
  tally.count += count;
  // The copy does not keep a whole file's text alive, as a slice of it would.
  if (tally.examples.length < MAX_EXAMPLES) tally.examples.push(structuredClone(example));
  tally.occurrences.add(fault.fullDetail ? { ...example, detail: fault.fullDetail } : example);
}
