// A finished ranking as a source, so that it is paged like any other.

import { Sweeper } from "../../base/sweeper.ts";
import type { FrontierEntry } from "../../schemas/frontier.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { SeenUrls } from "../../urls/catch-up.ts";
import type { Selection } from "../../urls/paging.ts";
import type { Batch, Source } from "../../urls/source.ts";
import type { Best } from "./ranking.ts";

const BATCH_ROWS = 2048;
const ROWS_PER_SWEEP = 60_000;

export type RankedBatch = Batch & Best;

export function rankedSource({ candidates, ids }: Best, coverage: Coverage): Source<RankedBatch> {
  return {
    bytes: candidates.bytes,
    coverage: () => coverage,
    async *batches(_call, [start] = [0]): AsyncGenerator<RankedBatch> {
      const sweeper = new Sweeper(ROWS_PER_SWEEP);
      for (let from = start; from < ids.length; from += BATCH_ROWS) {
        const part = ids.subarray(from, from + BATCH_ROWS);
        sweeper.did(part.length);
        yield { candidates, ids: part, length: part.length, positionAt: (row) => [from + row] };
      }
    },
  };
}

export function selectRanked(
  { candidates, ids }: RankedBatch,
  seen: SeenUrls,
): Selection<FrontierEntry> & { rows: number[] } {
  const rows = [...ids.keys()].filter((row) =>
    seen.add(candidates.hashAt(ids[row], 0), candidates.hashAt(ids[row], 1)),
  );
  return {
    length: rows.length,
    rows,
    entries: (from, to) => rows.slice(from, to).map((row) => candidates.entryAt(ids[row])),
    lines: (count) =>
      `${rows
        .slice(0, count)
        .map((row) => candidates.urlAt(ids[row]))
        .join("\n")}\n`,
  };
}
