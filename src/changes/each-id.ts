import type { Call } from "../base/call.ts";
import type { Roster } from "../store/snapshots/roster.ts";

const ROWS_AT_A_TIME = 8192;

/** Visits the URLs that a roster has, and gives way to other calls in between. */
export async function eachId(roster: Roster, call: Call, visit: (id: number) => void): Promise<void> {
  const { size } = roster.fit().numbers;
  for (let from = 0; from < size; from += ROWS_AT_A_TIME) {
    await call.giveWay();
    const [{ found }, to] = [roster, Math.min(from + ROWS_AT_A_TIME, size)];
    for (let id = from; id < to; id++) if (found[id]) visit(id);
  }
}
