import { countUpTo } from "../../base/sorted.ts";

const FENCE = /^([ >]*)(`{3,}|~{3,})(.*)$/gm;
const LONGEST_FENCE = 80;

interface CodeBlock {
  start: number;
  end: number;
  /** Its first and last lines. */
  opening: string;
  closing: string;
}

/** The fenced code in some Markdown: https://spec.commonmark.org/0.31.2/#fenced-code-blocks */
export class CodeBlocks {
  readonly #blocks: CodeBlock[] = [];
  readonly #ends: number[];

  constructor(text: string) {
    let openMarks: string | undefined;
    for (const { 0: line, 1: margin, 2: marks, 3: rest, index } of text.matchAll(FENCE)) {
      if (openMarks === undefined && !rest.includes("`")) {
        const [opening, closing] = [line, margin + marks].map((fence) => fence.slice(0, LONGEST_FENCE));
        this.#blocks.push({ start: index, end: text.length, opening, closing });
        openMarks = marks;
      } else if (openMarks !== undefined && marks.startsWith(openMarks) && rest.trim() === "") {
        this.#blocks[this.#blocks.length - 1].end = index + line.length;
        openMarks = undefined;
      }
    }
    this.#ends = this.#blocks.map(({ end }) => end);
  }

  /** Of all the blocks together. */
  get length(): number {
    return this.#blocks.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  around(place: number): CodeBlock | undefined {
    const block = this.#blocks.at(countUpTo(this.#ends, place));
    return block && block.start < place ? block : undefined;
  }
}
