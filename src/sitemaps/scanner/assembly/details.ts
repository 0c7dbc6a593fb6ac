// On request, a record of every element in an entry, for extensions and for the audit's line numbers:
//   RECORD depth UNIT line UNIT name (UNIT attribute UNIT value)* UNIT text
import { countLineBreaks, lanesOf, SPACE, ZERO } from "./bytes";
import { ColumnBuffer, cellOf, columnOf, ScannedField } from "./column";
import { appendDecoded, appendUtf8 } from "./references";
import { attribute, readAttribute, tag } from "./tag";
import { WINDOW } from "./window";

const RECORD: u8 = 0x1e;
const UNIT: u8 = 0x1f;

export let wantsDetails: bool = false;
/** Whether text belongs to the record written last. */
export let isRecordOpen: bool = false;
let line: u32 = 1;
let countedTo: usize = WINDOW;

export function resetDetails(wanted: bool): void {
  wantsDetails = wanted;
  isRecordOpen = false;
  line = 1;
  countedTo = WINDOW;
}

export function lineAt(position: usize): u32 {
  line += countLineBreaks(countedTo, position);
  countedTo = max(countedTo, position);
  return line;
}

/** Counts the lines up to `consumed`, before the window is refilled. */
export function leaveWindow(consumed: usize): void {
  if (wantsDetails) lineAt(consumed);
  countedTo = WINDOW;
}

function appendNumber(column: ColumnBuffer, value: u32): void {
  if (value >= 10) appendNumber(column, value / 10);
  column.appendByte(ZERO + (value % 10));
}

/** Blanks any separators in the site's text, which was appended from `from` on. */
function blankSeparators(column: ColumnBuffer, from: usize): void {
  for (let at = from; at < column.end; at += 16) {
    const block = v128.load(at);
    v128.store(at, v128.bitselect(i8x16.splat(SPACE), block, v128.or(lanesOf(block, RECORD), lanesOf(block, UNIT))));
  }
}

export function recordText(from: usize, to: usize): void {
  const column = columnOf(ScannedField.Details);
  const start = column.end;
  column.append(from, to);
  blankSeparators(column, start);
}

export function recordCharacter(codePoint: u32): void {
  appendUtf8(columnOf(ScannedField.Details), codePoint === RECORD || codePoint === UNIT ? SPACE : codePoint);
}

export function recordTag(depth: i32): void {
  const column = cellOf(ScannedField.Details);
  if (depth <= 1 && !column.isFull) column.wholeLength = column.end - column.valueStart;
  column.appendByte(RECORD);
  appendNumber(column, depth);
  column.appendByte(UNIT);
  appendNumber(column, lineAt(tag.nameStart));
  column.appendByte(UNIT);
  column.append(tag.nameStart, tag.nameEnd);
  for (let at = readAttribute(tag.nameEnd); at !== 0; at = readAttribute(at)) {
    column.appendByte(UNIT);
    column.append(attribute.nameStart, attribute.nameEnd);
    column.appendByte(UNIT);
    const start = column.end;
    appendDecoded(column, attribute.valueStart, attribute.valueEnd);
    blankSeparators(column, start);
  }
  column.appendByte(UNIT);
  isRecordOpen = !tag.isSelfClosing;
}

export function closeRecord(): void {
  isRecordOpen = false;
}
