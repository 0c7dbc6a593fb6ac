import type { Call } from "../base/call.ts";
import type { SnapshotTable } from "../store/snapshots/table.ts";

const ROWS_AT_A_TIME = 8192;

/** Visits the URLs that a table has, and gives way to other calls in between. */
export async function eachId(table: SnapshotTable, call: Call, visit: (id: number) => void): Promise<void> {
  const { size } = table.fit().numbers;
  for (let from = 0; from < size; from += ROWS_AT_A_TIME) {
    await call.giveWay();
    const { found } = table;
    const to = Math.min(from + ROWS_AT_A_TIME, size);
    for (let id = from; id < to; id++) if (found[id]) visit(id);
  }
}
