import { tokenize } from "../markup/tokenizer.ts";

/** The text between a page's tags, one run a line, without scripts and styles. References stay as written. */
export function textLinesOf(html: string): string {
  const lines: string[] = [];
  tokenize(html, {
    open(tag) {
      if (tag.name === "title") lines.push(tag.rawText ?? "");
    },
    text: (start, end) => lines.push(html.slice(start, end)),
    close() {},
  });
  return lines.join("\n");
}
