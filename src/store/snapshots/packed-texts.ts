const BLOCK_BITS = 12;
const BLOCK_LENGTH = 1 << BLOCK_BITS;

/** A list of texts that only grows, joined into long strings: a million short ones would take twice the memory. */
export class PackedTexts {
  /** Rough memory held. */
  bytes = 0;
  readonly #blocks: { joined: string; starts: Uint32Array }[] = [];
  #loose: string[] = [];

  /** Gives the text's number. */
  add(text: string): number {
    const number = this.#blocks.length * BLOCK_LENGTH + this.#loose.length;
    if (this.#loose.push(text) === BLOCK_LENGTH) this.#pack();
    return number;
  }

  at(number: number): string {
    const [block, row] = [this.#blocks[number >>> BLOCK_BITS], number % BLOCK_LENGTH];
    return block ? block.joined.slice(block.starts[row], block.starts[row + 1]) : this.#loose[row];
  }

  #pack(): void {
    const starts = new Uint32Array(BLOCK_LENGTH + 1);
    for (let row = 0; row < BLOCK_LENGTH; row++) starts[row + 1] = starts[row] + this.#loose[row].length;
    this.#blocks.push({ joined: this.#loose.join(""), starts });
    this.bytes += starts[BLOCK_LENGTH] + starts.byteLength;
    this.#loose = [];
  }
}
