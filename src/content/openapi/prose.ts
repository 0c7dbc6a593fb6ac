// A description's own texts and examples as Markdown that stays within its place.

import { codeBlock, codeSpan, escapeText } from "../markdown/syntax.ts";
import { textOf } from "./description.ts";

const MAX_EXAMPLE_LENGTH = 2000;
const FENCE = /^\s*(`{3,20}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)/;
const UNDERLINE = /^ {0,3}(?:={3,}|-{3,})\s*$/;

export function oneLine(value: unknown): string {
  return textOf(value).replace(/\s+/g, " ");
}

export function plain(value: unknown): string {
  return escapeText(oneLine(value));
}

export function code(value: unknown): string {
  return codeSpan(oneLine(value) || JSON.stringify(value) || '""');
}

/** Its code is closed. Its headings go below the level `under`, or else become bold, so that they end no section. */
export function prose(value: unknown, under?: number): string {
  const text = textOf(value);
  if (!/^\s*[#`~]|\n/.test(text)) return text;
  const lines: string[] = [];
  const heading = (level: number, title: string): string =>
    under ? `${"#".repeat(Math.min(Math.max(level, under + 1), 6))} ${title}` : `**${title.trim()}**`;
  let open: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const [fence, marked] = [FENCE.exec(line)?.[1], HEADING.exec(line)];
    if (!open && marked) lines.push(heading(marked[1].length, marked[2]));
    else if (!open && UNDERLINE.test(line) && /^(?!\*\*|#)./.test(lines.at(-1) ?? ""))
      lines.push(heading(2, lines.pop() as string));
    else lines.push(!open && UNDERLINE.test(line) && lines.at(-1) ? `\n${line}` : line);
    if (!open) open = fence;
    else if (fence?.startsWith(open)) open = undefined;
  }
  return [...lines, ...(open ? [open] : [])].join("\n");
}

/** An item of a list, with the later lines of its text under it. */
export function item(head: string, text: string, depth = 0): string {
  const margin = "  ".repeat(depth);
  return `${margin}- ${[head, text.replace(/\n(?=.)/g, `\n${margin}  `)].filter(Boolean).join(/^[`~]{3}/.test(text) ? `:\n${margin}  ` : ": ")}`;
}

/** A long one loses its indentation, and then its end. */
export function exampleBlock(value: unknown, mediaType = ""): string {
  const isText = typeof value === "string";
  let text = isText ? value.trim() : JSON.stringify(value, null, 2);
  if (!isText && text.length > MAX_EXAMPLE_LENGTH / 2) text = JSON.stringify(value);
  const block = codeBlock(
    text.slice(0, MAX_EXAMPLE_LENGTH).toWellFormed(),
    isText ? (/json|xml|yaml/.exec(mediaType)?.[0] ?? "") : "json",
  );
  return text.length > MAX_EXAMPLE_LENGTH
    ? `${block}\n\nThe example goes on in the file, for ${text.length - MAX_EXAMPLE_LENGTH} characters.`
    : block;
}
