// A page as one record for each passage.

import type { PageDocument } from "../../content/document.ts";
import type { Heading } from "../../content/types.ts";
import { addressOfPassage, Cutter, stretchesOf } from "../../rank/passages/split.ts";
import type { Chunk } from "../../schemas/pages.ts";
import { digestOf, plainOf, withoutEmpty } from "./entry.ts";

/** A cut block of code gets its fences again, and a cut table its head. Those count towards the size too. */
function cutToFit(text: string, size: number): string[] {
  for (let room = size; room >= size / 2; ) {
    const pieces = new Cutter(text, room, ({ length }) => length).cut().map(({ text }) => text);
    const excess = pieces.reduce((most, { length }) => Math.max(most, length - size), 0);
    if (excess === 0) return pieces;
    room -= Math.max(excess, Math.ceil(size / 20));
  }
  return text.match(new RegExp(`.{1,${Math.floor(size / 2)}}`, "gsu")) ?? [];
}

/** Each section with its heading. A heading that only has others under it goes with the first of them. */
function* sectionsOf(document: PageDocument): Generator<{ under: Heading[]; text: string }> {
  let lead = "";
  for (const { under, text, whole = text } of stretchesOf(plainOf(document))) {
    lead += whole;
    if (text.trim() === "") continue;
    yield { under, text: lead.replace(/^\s*\n/, "").trimEnd() };
    lead = "";
  }
}

export function chunksOf(url: string, document: PageDocument, size: number): Chunk[] {
  const [chunks, { title }] = [[] as Chunk[], document];
  /** How often each text has come, since a page may repeat one. */
  const repeats = new Map<string, number>();
  for (const { under, text: section } of sectionsOf(document)) {
    const [headings, anchor] = [under.map((heading) => heading.title), under.findLast(({ anchor }) => anchor)?.anchor];
    for (const text of cutToFit(section, size).filter((piece) => /[^\s>]/.test(piece))) {
      const before = repeats.get(text) ?? 0;
      repeats.set(text, before + 1);
      const id = digestOf(`${url}\n${before}\n${text}`);
      const address = addressOfPassage(url, { headings, anchor, text });
      chunks.push(withoutEmpty({ id, url: address, page_url: url, title, heading: headings.join(" > "), text }));
    }
  }
  return chunks;
}
