import type { Example } from "../schemas/audit.ts";

const PER_BLOCK = 1024;

/** Every occurrence of one code. They are much alike, so they are kept as compressed blocks of JSON. */
export class Occurrences {
  length = 0;
  /** Differs between two audits that found other things. */
  digest = 0;
  #blocks: Uint8Array[] = [];
  #open: string[] = [];

  get bytes(): number {
    const open = this.#open.reduce((sum, json) => sum + json.length, 0);
    return this.#blocks.reduce((sum, block) => sum + block.length, open);
  }

  copy(): Occurrences {
    const copy = Object.assign(new Occurrences(), this);
    copy.#blocks = [...this.#blocks];
    copy.#open = [...this.#open];
    return copy;
  }

  add(example: Example): void {
    const json = JSON.stringify(example);
    this.length++;
    this.digest = Bun.hash.crc32(json, this.digest);
    if (this.#open.push(json) < PER_BLOCK) return;
    // The copy is of the right size, where the compressor's own buffer is not.
    this.#blocks.push(Uint8Array.from(Bun.zstdCompressSync(this.#open.join(), { level: 1 })));
    this.#open = [];
  }

  /** In the order in which they were found. */
  *from(start: number): Generator<Example> {
    for (let number = Math.floor(start / PER_BLOCK); number <= this.#blocks.length; number++) {
      const block = this.#blocks[number];
      const examples: Example[] = JSON.parse(`[${block ? Bun.zstdDecompressSync(block) : this.#open}]`);
      yield* examples.slice(Math.max(start - number * PER_BLOCK, 0));
    }
  }
}
