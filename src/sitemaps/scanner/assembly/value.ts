// The value being read. It is written behind the row's present value, which it replaces only if it proves sound.
import { byteAt, isSpace, skipSpace, spells } from "./bytes";
import { cellOf, columnOf, finishRow, markAsOversized, row, ScannedField } from "./column";
import { isRecordOpen, recordCharacter, recordText } from "./details";
import { appendDecoded, appendUtf8 } from "./references";
import { attribute } from "./tag";

/** Where a value comes from. A better source replaces a worse one; among equals the first stays. */
export enum Rank {
  None,
  /** Something that stands in for a URL, and counts only if it is an absolute one. */
  StandIn,
  Fallback,
  Proper,
}

export let isReading: bool = false;
export let field: ScannedField = ScannedField.Loc;
/** The depth of the element whose text this is. */
export let valueDepth: i32 = 0;
let rank: Rank = Rank.None;
/** Counted from the row's present value, since that moves between windows. */
let offset: usize = 0;
let isSpoiled: bool = false;

export function beginValue(target: ScannedField, source: Rank, depth: i32): void {
  const column = cellOf(target);
  // A second proper location is read too: it may be the next entry's.
  if (source <= column.rank && !(target === ScannedField.Loc && source === Rank.Proper)) return;
  isReading = true;
  isSpoiled = false;
  column.isFull = false;
  field = target;
  rank = source;
  valueDepth = depth;
  offset = column.end - column.valueStart;
}

export function wantsText(): bool {
  return isReading || isRecordOpen;
}

export function addText(from: usize, to: usize): void {
  if (isRecordOpen) recordText(from, to);
  if (!isReading) return;
  const column = columnOf(field);
  column.append(column.end === column.valueStart + offset ? skipSpace(from, to) : from, to);
}

export function addCharacter(codePoint: u32): void {
  if (isRecordOpen) recordCharacter(codePoint);
  if (isReading && !(isValueEmpty() && codePoint < 0x80 && isSpace(u8(codePoint)))) {
    appendUtf8(columnOf(field), codePoint);
  }
}

function isValueEmpty(): bool {
  const column = columnOf(field);
  return column.end === column.valueStart + offset;
}

export function lastByteOfValue(): u8 {
  return isValueEmpty() ? 0 : byteAt(columnOf(field).end - 1);
}

/** The value may be half of what was meant, so it will not be kept. */
export function spoilValue(): void {
  isSpoiled = true;
}

export function abandonValue(): void {
  spoilValue();
  if (isReading) endValue(false);
}

/** Two different locations in one element are two entries. The new one is moved into the next row. */
function splitRow(start: usize): void {
  const column = columnOf(ScannedField.Loc);
  const length = column.end - start;
  if (length === offset && memory.compare(column.valueStart, start, length) === 0) {
    column.end = start;
    return;
  }
  const isChild = columnOf(ScannedField.Child).rows === row && columnOf(ScannedField.Child).rank !== Rank.None;
  memory.copy(start + 1, start, length);
  column.end = start;
  finishRow();
  column.advanceTo(row);
  column.end += length;
  column.rank = Rank.Proper;
  if (isChild) markAsChild();
}

/** With `maySplit`, a second location begins a new row; without, it is dropped. */
export function endValue(maySplit: bool): void {
  isReading = false;
  const column = columnOf(field);
  const start = column.valueStart + offset;
  column.trimEnd(start);
  const length = column.end - start;
  if (column.isFull && rank !== Rank.StandIn) markAsOversized();
  const isSound = length > 0 && !isSpoiled && !column.isFull;
  if (!isSound || (rank === Rank.StandIn && !(length > 4 && spells(start, "http")))) {
    column.end = start;
  } else if (rank > column.rank) {
    if (offset > 0) memory.copy(column.valueStart, start, length);
    column.end = column.valueStart + length;
    column.rank = rank;
  } else if (maySplit) {
    splitRow(start);
  } else {
    column.end = start;
  }
}

/** Takes the attribute read last as a field's value. */
export function takeAttribute(target: ScannedField, source: Rank): void {
  beginValue(target, source, 0);
  if (!isReading) return;
  appendDecoded(columnOf(target), attribute.valueStart, attribute.valueEnd);
  endValue(false);
}

export function rankOfLoc(): Rank {
  return cellOf(ScannedField.Loc).rank;
}

export function forgetLoc(): void {
  const column = cellOf(ScannedField.Loc);
  column.end = column.valueStart;
  column.rank = Rank.None;
}

/** Notes that the row names another sitemap, not a page. */
export function markAsChild(): void {
  const column = cellOf(ScannedField.Child);
  column.appendByte(0x31);
  column.rank = Rank.Proper;
}
