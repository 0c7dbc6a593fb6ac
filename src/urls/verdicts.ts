import type { UrlBatch } from "./source.ts";

/** What the filter decided about a row. The first two are kept, and the rest are reasons for skipping. */
const VERDICTS = ["allowed", "unchecked", "pattern", "robots", "duplicate", "date", "undated", "off_site"] as const;

export type Verdict = (typeof VERDICTS)[number];

export const [ALLOWED, UNCHECKED, PATTERN, ROBOTS, DUPLICATE, DATE, UNDATED, OFF_SITE] = VERDICTS.keys();

export interface JudgedBatch {
  batch: UrlBatch;
  /** For each row. */
  verdicts: Uint8Array;
  /** The verdicts before duplicates were marked. */
  ruleVerdicts: Uint8Array;
  /** The rows that passed the rules and are new. */
  kept: number[];
}

/** Whether a row passed the rules, even if it is a duplicate. */
export function passesRules({ ruleVerdicts }: JudgedBatch, row: number): boolean {
  return ruleVerdicts[row] <= UNCHECKED;
}

/** The values of the rows that are kept. */
export function keptOf({ kept }: JudgedBatch, values: readonly string[]): readonly string[] {
  return kept.length === values.length ? values : kept.map((row) => values[row]);
}

export class VerdictCounts {
  readonly #counts = new Array<number>(VERDICTS.length).fill(0);

  /** Counts the batch's rows before `end`. A batch that is being rechecked has been counted already. */
  add({ batch, verdicts }: JudgedBatch, end = verdicts.length): void {
    if (batch.isRecheck) return;
    for (let i = 0; i < end; i++) this.#counts[verdicts[i]]++;
  }

  of(verdict: Verdict): number {
    return this.#counts[VERDICTS.indexOf(verdict)];
  }

  /** The number of rows that were not duplicates. */
  get distinct(): number {
    return this.#counts.reduce((sum, count) => sum + count) - this.of("duplicate");
  }

  get skipped(): Record<string, number> {
    return Object.fromEntries(VERDICTS.slice(PATTERN).map((verdict) => [verdict, this.of(verdict)]));
  }
}
