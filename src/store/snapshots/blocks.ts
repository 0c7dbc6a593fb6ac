// A snapshot on disk: the entries that differ from its parent's, as blocks of compressed JSON.
import { packed, unpacked } from "../../base/bytes/zstd.ts";
import { startOf } from "../../base/dates/dates.ts";
import { FOUND, type SnapshotTable, STAMPED } from "./table.ts";

const BLOCK_ROWS = 4096;
const STAMP_SIGN = "*";

/** Columns. An entry that is found nowhere has been removed. */
interface BlockColumns {
  urls: string[];
  found: number[];
  dates: string[];
  texts: number[];
  traits?: (string | null)[];
}

export interface SnapshotBlock {
  bytes: Uint8Array;
  rows: number;
  /** The digests of the texts that its entries name. */
  texts: number[];
}

export function columnsOf(bytes: Uint8Array): BlockColumns {
  return unpacked(bytes);
}

export function applyBlock(table: SnapshotTable, bytes: Uint8Array): void {
  const { urls, found, dates, texts, traits } = columnsOf(bytes);
  table.fit(urls.length);
  const ids = table.numbers.idsOf(urls);
  for (let row = 0; row < urls.length; row++) {
    const id = ids[row];
    table.found[id] = found[row];
    table.texts[id] = texts[row];
    table.setTraits(id, traits?.[row]);
    table.setDate(id, dates[row] === STAMP_SIGN ? STAMPED : startOf(dates[row]), dates[row]);
  }
}

function pack(table: SnapshotTable, ids: number[]): SnapshotBlock {
  const entries: BlockColumns = {
    urls: ids.map((id) => table.numbers.urlOf(id)),
    found: ids.map((id) => table.found[id]),
    dates: ids.map((id) =>
      table.found[id] ? (table.moments[id] === STAMPED ? STAMP_SIGN : (table.dateOf(id) ?? "")) : "",
    ),
    texts: ids.map((id) => (table.found[id] ? table.texts[id] : 0)),
    ...(table.traits.size > 0 && { traits: ids.map((id) => (table.found[id] && table.traits.get(id)) || null) }),
  };
  return { bytes: packed(entries), rows: ids.length, texts: entries.texts.filter(Boolean) };
}

function differs(table: SnapshotTable, parent: SnapshotTable | undefined, id: number): boolean {
  if (table.found[id] !== (parent?.found[id] ?? FOUND.nowhere)) return true;
  if (!parent || !table.found[id]) return false;
  if (table.traits.size > 0 && table.traits.get(id) !== parent.traits.get(id)) return true;
  return table.texts[id] !== parent.texts[id] || !Object.is(table.moments[id], parent.moments[id]);
}

/** Without a parent, all the entries. */
export function* blocksOf(table: SnapshotTable, parent: SnapshotTable | undefined): Generator<SnapshotBlock> {
  table.fit();
  parent?.fit();
  let ids: number[] = [];
  for (let id = 0, { size } = table.numbers; id < size; id++) {
    if (!differs(table, parent, id) || ids.push(id) < BLOCK_ROWS) continue;
    yield pack(table, ids);
    ids = [];
  }
  if (ids.length > 0) yield pack(table, ids);
}
