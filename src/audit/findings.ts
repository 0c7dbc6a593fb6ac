import { shortened } from "../base/urls.ts";
import type { Example, Finding, Place } from "../schemas/audit.ts";
import type { Fault } from "./checks/faults.ts";
import { RULES, type Rule } from "./rules.ts";
import type { CheckResult, Subjects } from "./subjects.ts";

const PER_BLOCK = 1024;

/** Every occurrence of one code. They are much alike, so they are kept as compressed blocks of JSON. */
export class Occurrences {
  length = 0;
  /** A checksum of the occurrences, which shows whether two audits found the same. */
  digest = 0;
  #blocks: Uint8Array[] = [];
  #open: string[] = [];

  get bytes(): number {
    const open = this.#open.reduce((sum, json) => sum + json.length, 0);
    return this.#blocks.reduce((sum, block) => sum + block.length, open);
  }

  copy(): Occurrences {
    const copy = Object.assign(new Occurrences(), this);
    copy.#blocks = [...this.#blocks];
    copy.#open = [...this.#open];
    return copy;
  }

  add(example: Example): void {
    const json = JSON.stringify(example);
    this.length++;
    this.digest = Bun.hash.crc32(json, this.digest);
    if (this.#open.push(json) < PER_BLOCK) return;
    // The copy is of the right size, where the compressor's own buffer is not.
    this.#blocks.push(Uint8Array.from(Bun.zstdCompressSync(this.#open.join(), { level: 1 })));
    this.#open = [];
  }

  /** In the order in which they were found. */
  *from(start: number): Generator<Example> {
    for (let number = Math.floor(start / PER_BLOCK); number <= this.#blocks.length; number++) {
      const block = this.#blocks[number];
      const examples: Example[] = JSON.parse(`[${block ? Bun.zstdDecompressSync(block) : this.#open}]`);
      yield* examples.slice(Math.max(start - number * PER_BLOCK, 0));
    }
  }
}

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

interface RuleCheck {
  check: (subject: never) => CheckResult;
  tally: RuleTally;
}

/** Runs the rules' checks, and keeps what each finds. */
export class Findings {
  readonly #tallies: RuleTally[];
  readonly #checksByKind = new Map<string, RuleCheck[]>();

  static without(ignored: readonly string[]): Findings {
    const rules = RULES.filter(({ code }) => !ignored.includes(code));
    return new Findings(rules.map((rule) => ({ rule, count: 0, examples: [], occurrences: new Occurrences() })));
  }

  private constructor(tallies: RuleTally[]) {
    this.#tallies = tallies;
    for (const tally of this.#tallies) {
      for (const [kind, check] of Object.entries(tally.rule.checks)) {
        this.#checksByKind.getOrInsert(kind, []).push({ check, tally });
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
    for (const { check, tally } of this.#checksByKind.get(kind) ?? []) {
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
