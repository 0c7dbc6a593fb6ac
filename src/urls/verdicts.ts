import type { UrlBatch } from "./source.ts";

/** A row's fate. The first two are kept; the rest are the reasons for skipping. */
const VERDICTS = ["allowed", "unchecked", "pattern", "robots", "duplicate", "date", "undated", "off_site"] as const;

export type Verdict = (typeof VERDICTS)[number];

export const [ALLOWED, UNCHECKED, PATTERN, ROBOTS, DUPLICATE, DATE, UNDATED, OFF_SITE] = VERDICTS.keys();

export interface JudgedBatch {
  batch: UrlBatch;
  /** For each row. */
  verdicts: Uint8Array;
  /** The verdicts before duplicates were looked for. */
  ruled: Uint8Array;
  /** The rows that passed the rules and are new. */
  kept: number[];
}

/** Whether the rules let a row through, be it a duplicate or not. */
export function passesRules({ ruled }: JudgedBatch, row: number): boolean {
  return ruled[row] <= UNCHECKED;
}

/** The values of the rows that are kept. */
export function keptOf({ kept }: JudgedBatch, values: readonly string[]): readonly string[] {
  return kept.length === values.length ? values : kept.map((row) => values[row]);
}

export class VerdictCounts {
  readonly #counts = new Array<number>(VERDICTS.length).fill(0);

  /** Counts the batch's rows before `end`. Rows that are only checked again have been counted. */
  add({ batch, verdicts }: JudgedBatch, end = verdicts.length): void {
    if (batch.isRecheck) return;
    for (let i = 0; i < end; i++) this.#counts[verdicts[i]]++;
  }

  of(verdict: Verdict): number {
    return this.#counts[VERDICTS.indexOf(verdict)];
  }

  /** Rows that were no duplicates. */
  get distinct(): number {
    return this.#counts.reduce((sum, count) => sum + count) - this.of("duplicate");
  }

  get skipped(): Record<string, number> {
    return Object.fromEntries(VERDICTS.slice(PATTERN).map((verdict) => [verdict, this.of(verdict)]));
  }
}
