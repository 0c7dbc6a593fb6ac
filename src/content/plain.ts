import type { ContentLink, Structured } from "./types.ts";

/** What stands before the text of a line: the signs of quotations, lists and headings. */
const ONLY_MARGIN = /^(?:[ >]|[-*+] |\d+\. |#+ )*$/;
const MAX_MARGIN = 60;

type Cut = [start: number, end: number];

/** A picture that is all of its cell often says yes or no. */
function fillsCell(content: string, { from, to }: ContentLink): boolean {
  return content.startsWith("| ", from - 2) && content.startsWith(" |", to);
}

function cutsFor(content: string, link: ContentLink): Cut[] {
  const { from, to, start, isImage } = link;
  // It has lost its address already, and what is left is its label.
  if (start === to) return [];
  if (/^<a\s/i.test(content.slice(from, from + 3))) {
    return [
      [from, content.indexOf(">", link.end) + 1],
      [to - "</a>".length, to],
    ];
  }
  const labelEnd = from + content.slice(from, start).lastIndexOf("](");
  if (labelEnd < from || (isImage && !fillsCell(content, link))) return [[from, to]];
  return [
    [from, from + (isImage ? 2 : 1)],
    [labelEnd, to],
  ];
}

/** Joins cuts that touch, or that only a space parts, as in a row of pictures. */
function merged(content: string, cuts: Cut[]): Cut[] {
  const joined: Cut[] = [];
  for (const cut of cuts.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    const isBlank = (at: number): boolean => /^\s?$/.test(content.charAt(at));
    if (last && (cut[0] <= last[1] || (cut[0] === last[1] + 1 && content[last[1]] === " " && isBlank(last[0] - 1)))) {
      last[1] = Math.max(last[1], cut[1]);
    } else joined.push(cut);
  }
  return joined;
}

/** Takes with a cut the line that it empties, or the space that it doubles. */
function widened(content: string, [start, end]: Cut): Cut {
  if (end < content.length && content[end] !== "\n" && content[end] !== " ") return [start, end];
  const before = content.slice(Math.max(start - MAX_MARGIN, 0), start);
  const margin = before.slice(before.lastIndexOf("\n") + 1);
  if (content[end] === " ") return [start, !margin || margin.endsWith(" ") ? end + 1 : end];
  if (!ONLY_MARGIN.test(margin)) return [margin.endsWith(" ") ? start - 1 : start, end];
  // A bullet stays for the rest of its item.
  const indent = /[-*+.] $/.test(margin)
    ? /^\n\n?[ >]* (?=[^\s>])/.exec(content.slice(end, end + MAX_MARGIN))?.[0]
    : undefined;
  if (indent?.replaceAll("\n", "").length === margin.length) return [start, end + indent.length];
  const lineStart = start - margin.length;
  const isParagraph = lineStart === 0 || content[lineStart - 2] === "\n";
  return [lineStart, Math.min(end + (isParagraph && content[end + 1] === "\n" ? 2 : 1), content.length)];
}

/** The same Markdown without link addresses and images, and with its places moved to fit. It needs the `links`. */
export function withoutAddresses({ content, headings, sections, links }: Structured): Structured {
  const narrow = merged(
    content,
    links.flatMap((link) => cutsFor(content, link)),
  );
  const cuts = narrow.map((cut) => widened(content, cut));
  const pieces: string[] = [];
  /** For each cut, where it falls in the new text. */
  const places: number[] = [];
  let [done, length] = [0, 0];
  for (const cut of cuts) {
    cut[0] = Math.max(cut[0], done);
    pieces.push(content.slice(done, cut[0]));
    length += cut[0] - done;
    places.push(length);
    done = Math.max(done, cut[1]);
  }
  const plain = cuts.length ? (pieces.join("") + content.slice(done)).trimEnd() : content;
  const moved = (offset: number): number => {
    let [low, high] = [0, cuts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cuts[middle][0] <= offset) low = middle + 1;
      else high = middle;
    }
    return Math.min(low ? places[low - 1] + Math.max(offset - cuts[low - 1][1], 0) : offset, plain.length);
  };
  return {
    content: plain,
    headings: headings.map((heading) => ({ ...heading, start: moved(heading.start) })),
    sections: new Map(
      Array.from(sections, ([name, { title, start, end }]) => [name, { title, start: moved(start), end: moved(end) }]),
    ),
    links: links.map((link) => ({
      ...link,
      from: moved(link.from),
      to: moved(link.to),
      start: moved(link.to),
      end: moved(link.to),
    })),
  };
}
