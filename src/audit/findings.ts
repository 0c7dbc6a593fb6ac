import { counted } from "../base/counted.ts";
import { shortened } from "../base/urls.ts";
import type { Example, Finding, Place, Source } from "../schemas/audit.ts";
import { type Fault, nameOfPlace } from "./checks/faults.ts";
import { type KeptOccurrence, Occurrences } from "./occurrences.ts";
import { RULES, type Rule } from "./rules.ts";
import type { CheckResult, Subjects } from "./subjects.ts";

const MAX_EXAMPLES = 5;
/** How many other pages that hold a link are named in its detail. */
const PAGES_NAMED = { example: 4, occurrence: 99 };
/** Twice what the protocol allows a URL. */
const LONGEST_TEXT = 4096;

/** All that one rule has found. */
export interface RuleTally {
  rule: Rule;
  count: number;
  examples: Example[];
  occurrences: Occurrences;
}

interface RuleCheck {
  check: (subject: never) => CheckResult;
  tally: RuleTally;
}

/** Gives the part of a fault that is to be reported, if any is. */
type FaultFilter = (code: string, fault: Fault & Place) => (Fault & Place) | undefined;

/** Runs the rules' checks, and keeps what each finds. */
export class Findings {
  readonly #tallies: RuleTally[];
  readonly #filter: FaultFilter;
  readonly #checksByKind = new Map<string, RuleCheck[]>();

  static without(ignored: readonly string[], filter: FaultFilter = (_, fault) => fault): Findings {
    const rules = RULES.filter(({ code }) => !ignored.includes(code));
    return new Findings(
      rules.map((rule) => ({ rule, count: 0, examples: [], occurrences: new Occurrences() })),
      filter,
    );
  }

  private constructor(tallies: RuleTally[], filter: FaultFilter) {
    this.#filter = filter;
    this.#tallies = tallies;
    for (const tally of this.#tallies) {
      for (const [kind, check] of Object.entries(tally.rule.checks)) {
        this.#checksByKind.getOrInsert(kind, []).push({ check, tally });
      }
    }
  }

  looksFor(code: string): boolean {
    return this.#tallies.some(({ rule }) => rule.code === code);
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
      this.#filter,
    );
  }

  /** Tells whether the subject is free of faults. */
  examine<Kind extends keyof Subjects>(kind: Kind, subject: Subjects[Kind]): boolean {
    let isSound = true;
    for (const { check, tally } of this.#checksByKind.get(kind) ?? []) {
      const verdict = check(subject as never);
      if (!verdict) continue;
      for (const fault of "detail" in verdict ? [verdict] : verdict) {
        const reported = this.#filter(tally.rule.code, { ...subject.place, ...fault });
        if (reported) note(tally, reported);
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

/** Names some of the pages that hold a link besides the first, and counts the rest. */
function alsoAt(sources: Source[], most: number): string {
  const named = sources.slice(1, most + 1).map(({ page, line }) => nameOfPlace({ sitemap: shortened(page), line }));
  const unnamed = sources.length - 1 - named.length;
  if (named.length === 0) return "";
  return `. Also at ${named.join(", ")}${unnamed > 0 ? ` and in ${counted(unnamed, "other page")}` : ""}`;
}

function note(tally: RuleTally, fault: Fault & Place): void {
  const { column, sources, count = 1 } = fault;
  const { page: sitemap, line } = sources?.[0] ?? { page: fault.sitemap, line: fault.line };
  const [url, detail] = [fault.url && shortened(fault.url, LONGEST_TEXT), shortened(fault.detail, LONGEST_TEXT)];
  tally.count += count;
  // The copy does not keep a whole file's text alive, as a slice of it would.
  if (tally.examples.length < MAX_EXAMPLES)
    tally.examples.push(
      structuredClone({ sitemap, line, column, url, detail: detail + alsoAt(sources ?? [], PAGES_NAMED.example) }),
    );
  tally.occurrences.add({ sitemap, line, column, url, detail, sources });
}

/** An occurrence whose detail names the other pages that hold it, for formats that have no place for `sources`. */
export function withPagesNamed(occurrence: KeptOccurrence): KeptOccurrence {
  const { detail, sources } = occurrence;
  return sources ? { ...occurrence, detail: detail + alsoAt(sources, PAGES_NAMED.occurrence) } : occurrence;
}
