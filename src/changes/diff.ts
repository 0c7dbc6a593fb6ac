// A unified diff that is short enough to come with every change.

import { counted } from "../base/counted.ts";

const MAX_LENGTH = 1500;
/** A paragraph is one line, so a long one is cut down to where it differs. */
const MAX_LINE_LENGTH = 300;
const MAX_CONTEXT_LENGTH = 80;
const LEAD_IN = 80;

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

/** Bun has it, but its published types do not yet. */
const { diff } = Bun as unknown as {
  diff: { hunks(before: string, after: string, options: { context: number }): Hunk[] };
};

function excerpt(line: string, from: number, length: number): string {
  const text = line.slice(1);
  if (text.length <= length) return line;
  const start = Math.max(0, Math.min(from - LEAD_IN, text.length - length));
  const [before, after] = [start > 0 ? "…" : "", start + length < text.length ? "…" : ""];
  return `${line[0]}${before}${text.slice(start, start + length).toWellFormed()}${after}`;
}

function firstDifference(line: string, other = ""): number {
  let at = 1;
  while (at < line.length && line[at] === other[at]) at++;
  return at;
}

/** Removed and added lines get half of the room each, so that a long hunk still shows both. */
function drawn({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string[] {
  const [removed, added] = ["-", "+"].map((sign) => lines.filter((line) => line[0] === sign));
  const used: Record<string, { lines: number; length: number }> = {};
  const shown = lines.flatMap((line) => {
    used[line[0]] ??= { lines: 0, length: 0 };
    const [side, isContext] = [used[line[0]], line[0] === " "];
    const counterpart = (line[0] === "-" ? added : removed)[side.lines++];
    const text = isContext
      ? excerpt(line, 0, MAX_CONTEXT_LENGTH)
      : excerpt(line, firstDifference(line, counterpart), MAX_LINE_LENGTH);
    side.length += text.length + 1;
    return side.length > (isContext ? MAX_LINE_LENGTH : (MAX_LENGTH - MAX_LINE_LENGTH) / 2) ? [] : text;
  });
  return [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...shown];
}

function withoutBlankLines(text: string): string {
  return `${text.replace(/\n{2,}/g, "\n").trimEnd()}\n`;
}

const countChanged = (lines: string[]): number => lines.filter((line) => /^[-+]/.test(line)).length;

/** Lines are counted without the blank ones, so that the line of context is one that says something. */
export function shortDiff(before: string, after: string): string {
  const hunks = diff.hunks(withoutBlankLines(before), withoutBlankLines(after), { context: 1 });
  const shown: string[] = [];
  for (const hunk of hunks) {
    const lines = drawn(hunk);
    if (shown.length > 0 && [...shown, ...lines].join("\n").length > MAX_LENGTH) break;
    shown.push(...lines);
  }
  const left = countChanged(hunks.flatMap((hunk) => hunk.lines)) - countChanged(shown);
  return [...shown, ...(left > 0 ? [`… and ${counted(left, "more changed line")}`] : [])].join("\n");
}
