// The value being read. It is written after the row's current value, and replaces that only if it turns out valid.
import { byteAt, isSpace, matchesAt, skipSpace } from "./bytes";
import { cellOf, columnOf, finishRow, markAsOversized, row, ScannedField } from "./column";
import { isRecordOpen, recordCharacter, recordText } from "./details";
import { appendDecoded, appendUtf8 } from "./references";
import { attribute } from "./tag";

/** How reliable a value's source is. A higher rank replaces a lower one, and among equals the first stays. */
export enum Rank {
  None,
  /** Text that may be a URL, such as a `guid`. It counts only if it is an absolute one. */
  Guess,
  Fallback,
  Primary,
}

export let isReading: bool = false;
export let field: ScannedField = ScannedField.Loc;
/** The depth of the element whose text this is. */
export let valueDepth: i32 = 0;
let rank: Rank = Rank.None;
/** Where the new value starts. It counts from the row's current value, which moves between windows. */
let offset: usize = 0;
let isInvalid: bool = false;

export function beginValue(target: ScannedField, source: Rank, depth: i32): void {
  const column = cellOf(target);
  // A second `loc` is read too, since it may belong to the next entry.
  if (source <= column.rank && !(target === ScannedField.Loc && source === Rank.Primary)) return;
  isReading = true;
  isInvalid = false;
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

/** Marks the value as possibly incomplete, so that it is discarded. */
export function invalidateValue(): void {
  isInvalid = true;
}

export function abandonValue(): void {
  invalidateValue();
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
  column.rank = Rank.Primary;
  if (isChild) markAsChild();
}

/** If `maySplit`, a second location begins a new row. Otherwise it is dropped. */
export function endValue(maySplit: bool): void {
  isReading = false;
  const column = columnOf(field);
  const start = column.valueStart + offset;
  column.trimEnd(start);
  const length = column.end - start;
  if (column.isFull && rank !== Rank.Guess) markAsOversized();
  const isSound = length > 0 && !isInvalid && !column.isFull;
  if (!isSound || (rank === Rank.Guess && !(length > 4 && matchesAt(start, "http")))) {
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
  column.rank = Rank.Primary;
}
