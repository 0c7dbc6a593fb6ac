// The scanner's interface. The wrapper fills the window, calls `scan`, takes the finished rows, and repeats.
import { columnOf, resetColumns, row, ScannedField } from "./column";
import { leaveWindow, resetDetails } from "./details";
import { endOfFile, resetElements } from "./elements";
import { resetRoot, root } from "./root";
import { resetTokenizer, tokenize } from "./tokenizer";
import { resetFastPath } from "./usual";
import { LOOKAHEAD, markWindow, WINDOW } from "./window";

export { ENCODED, percentEncodeUrls } from "./percent";
export { beginPlainRuns, findPlainRun, lineBreaksInRun, runEnd, runStart } from "./plain";
export { inspectUrls, MAX_URLS, URL_ENDS, URL_FLAGS, URL_HASHES } from "./urls";
export { WINDOW, WINDOW_SIZE } from "./window";

export function begin(withDetails: bool, onlyLocations: bool): void {
  resetFastPath(onlyLocations);
  resetElements();
  resetColumns();
  resetDetails(withDetails);
  resetRoot();
  resetTokenizer();
}

/** Scans the window's first `length` bytes. Returns how many are left unread, which are moved to its front. */
export function scan(length: usize, isLast: bool): usize {
  const end = WINDOW + length;
  markWindow(length);
  const consumed = min(tokenize(WINDOW, isLast ? end : end - LOOKAHEAD, end), end);
  if (isLast) endOfFile();
  leaveWindow(consumed);
  memory.copy(WINDOW, consumed, end - consumed);
  return end - consumed;
}

export function rowCount(): i32 {
  return row;
}

/** Finishes a column's rows and returns their length in bytes. That is 0 until the field has occurred. */
export function finishColumn(field: ScannedField): usize {
  const column = columnOf(field);
  if (!column.isUsed) return 0;
  column.advanceTo(row);
  return column.valueStart - column.start;
}

export function columnBytes(field: ScannedField): usize {
  return columnOf(field).start;
}

export function columnEnds(field: ScannedField): usize {
  return columnOf(field).ends;
}

export function dropFinishedRows(): void {
  for (let field = 0; field < ScannedField.Count; field++) columnOf(field).dropFinished(row);
}

export function format(): i32 {
  return root.format;
}

export function isRootClosed(): bool {
  return root.isClosed;
}

export function rootLine(): u32 {
  return root.line;
}

export function rootTag(): usize {
  return root.tag;
}

export function rootTagLength(): usize {
  return root.tagLength;
}
