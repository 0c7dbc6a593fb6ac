const BLOCK_BITS = 12;
const BLOCK_LENGTH = 1 << BLOCK_BITS;

interface Block {
  joined: string | Uint8Array;
  starts: Uint32Array;
}

/** A list of texts that only grows, joined into long strings: a million short ones would take twice the memory. */
export class PackedStrings {
  /** Rough memory held. */
  bytes = 0;
  readonly #isCompressed: boolean;
  readonly #blocks: Block[] = [];
  #loose: string[] = [];
  #open: { block: Block; joined: string } | undefined;

  /** A compressed list is far smaller, but quick only when it is read in order. */
  constructor({ isCompressed }: { isCompressed: boolean }) {
    this.#isCompressed = isCompressed;
  }

  /** Gives the text's number. */
  add(text: string): number {
    const number = this.#blocks.length * BLOCK_LENGTH + this.#loose.length;
    if (this.#loose.push(text) === BLOCK_LENGTH) this.#pack();
    return number;
  }

  at(number: number): string {
    const block = this.#blocks[number >>> BLOCK_BITS];
    const row = number % BLOCK_LENGTH;
    return block ? this.#joinedOf(block).slice(block.starts[row], block.starts[row + 1]) : this.#loose[row];
  }

  #joinedOf(block: Block): string {
    if (typeof block.joined === "string") return block.joined;
    if (this.#open?.block !== block) this.#open = { block, joined: Bun.zstdDecompressSync(block.joined).toString() };
    return this.#open.joined;
  }

  #pack(): void {
    const starts = new Uint32Array(BLOCK_LENGTH + 1);
    for (let row = 0; row < BLOCK_LENGTH; row++) starts[row + 1] = starts[row] + this.#loose[row].length;
    const text = this.#loose.join("");
    const joined = this.#isCompressed ? new Uint8Array(Bun.zstdCompressSync(text, { level: 1 })) : text;
    this.#blocks.push({ joined, starts });
    this.bytes += joined.length + starts.byteLength;
    this.#loose = [];
  }
}
