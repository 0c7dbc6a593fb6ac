// A snapshot on disk: the entries that differ from its parent's, as blocks of compressed JSON.

import { startOf } from "../../base/dates/dates.ts";
import { packed, unpacked } from "../compression.ts";
import { FOUND, type Roster, STAMPED } from "./roster.ts";

const BLOCK_ROWS = 4096;
const STAMP_SIGN = "*";

/** Columns. An entry that is found nowhere has been removed. */
interface BlockColumns {
  urls: string[];
  found: number[];
  dates: string[];
  texts: number[];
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

export function applyBlock(roster: Roster, bytes: Uint8Array): void {
  const { urls, found, dates, texts } = columnsOf(bytes);
  roster.fit(urls.length);
  for (let row = 0; row < urls.length; row++) {
    const id = roster.numbers.idOf(urls[row]);
    roster.found[id] = found[row];
    roster.texts[id] = texts[row];
    roster.setDate(id, dates[row] === STAMP_SIGN ? STAMPED : startOf(dates[row]), dates[row]);
  }
}

function pack(roster: Roster, ids: number[]): SnapshotBlock {
  const entries: BlockColumns = {
    urls: ids.map((id) => roster.numbers.urlOf(id)),
    found: ids.map((id) => roster.found[id]),
    dates: ids.map((id) =>
      roster.found[id] ? (roster.moments[id] === STAMPED ? STAMP_SIGN : (roster.dateOf(id) ?? "")) : "",
    ),
    texts: ids.map((id) => (roster.found[id] ? roster.texts[id] : 0)),
  };
  return { bytes: packed(entries), rows: ids.length, texts: entries.texts.filter(Boolean) };
}

function differs(roster: Roster, parent: Roster | undefined, id: number): boolean {
  if (roster.found[id] !== (parent?.found[id] ?? FOUND.nowhere)) return true;
  if (!parent || !roster.found[id]) return false;
  return roster.texts[id] !== parent.texts[id] || !Object.is(roster.moments[id], parent.moments[id]);
}

/** Without a parent, all the entries. */
export function* blocksOf(roster: Roster, parent: Roster | undefined): Generator<SnapshotBlock> {
  roster.fit();
  parent?.fit();
  let ids: number[] = [];
  for (let id = 0, { size } = roster.numbers; id < size; id++) {
    if (!differs(roster, parent, id) || ids.push(id) < BLOCK_ROWS) continue;
    yield pack(roster, ids);
    ids = [];
  }
  if (ids.length > 0) yield pack(roster, ids);
}
