// A unified diff that is short enough to come with every change.

import { type StructuredPatchHunk as Hunk, structuredPatch } from "diff";
import { counted } from "../base/counted.ts";

const MAX_LENGTH = 1500;
/** A paragraph is one line, so a long one is cut down to where it differs. */
const MAX_LINE_LENGTH = 300;
const MAX_CONTEXT_LENGTH = 80;
const LEAD_IN = 80;

/** The search for the shortest diff takes time by the square of the lines changed, so it stops at this many. */
const MAX_EDITS = 600;

/** For a page that was largely rewritten: one hunk, of the lines that are in only one of the texts. */
function roughHunk(before: string, after: string): Hunk {
  const [oldLines, newLines] = [before, after].map((text) => text.trimEnd().split("\n"));
  const onlyIn = (lines: string[], others: Set<string>): string[] => lines.filter((line) => !others.has(line));
  let removed = onlyIn(oldLines, new Set(newLines));
  let added = onlyIn(newLines, new Set(oldLines));
  // The same lines in another order.
  if (removed.length + added.length === 0) [removed, added] = [oldLines, newLines];
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: oldLines.length, newStart: 1, newLines: newLines.length, lines };
}

function hunksOf(before: string, after: string): Hunk[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 1, maxEditLength: MAX_EDITS });
  return patch?.hunks ?? [roughHunk(before, after)];
}

function excerpt(line: string, from: number, length: number): string {
  const text = line.slice(1);
  if (text.length <= length) return line;
  const start = Math.max(0, Math.min(from - LEAD_IN, text.length - length));
  const before = start > 0 ? "…" : "";
  const after = start + length < text.length ? "…" : "";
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
    const side = used[line[0]];
    const isContext = line[0] === " ";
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
  const hunks = hunksOf(withoutBlankLines(before), withoutBlankLines(after));
  const shown: string[] = [];
  for (const hunk of hunks) {
    const lines = drawn(hunk);
    if (shown.length > 0 && [...shown, ...lines].join("\n").length > MAX_LENGTH) break;
    shown.push(...lines);
  }
  const left = countChanged(hunks.flatMap((hunk) => hunk.lines)) - countChanged(shown);
  return [...shown, ...(left > 0 ? [`… and ${counted(left, "more changed line")}`] : [])].join("\n");
}
