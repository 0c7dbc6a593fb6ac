import { countUpTo } from "../base/sorted.ts";
import type { Example, Source } from "../schemas/audit.ts";

/** Characters of JSON. One link may have many thousands of sources. */
const BLOCK_LENGTH = 256 * 1024;

export type KeptOccurrence = Example & { sources?: Source[] };

/** Every occurrence of one code. They are much alike, so they are kept as compressed blocks of JSON. */
export class Occurrences {
  length = 0;
  /** A checksum of the occurrences, which shows whether two audits found the same. */
  digest = 0;
  #blocks: Uint8Array[] = [];
  /** The number of the first occurrence in each block, and in the one that is still open. */
  #firsts = [0];
  #open = "";

  get bytes(): number {
    return this.#blocks.reduce((sum, block) => sum + block.length, this.#open.length);
  }

  copy(): Occurrences {
    const copy = Object.assign(new Occurrences(), this);
    copy.#blocks = [...this.#blocks];
    copy.#firsts = [...this.#firsts];
    copy.#open = this.#open;
    return copy;
  }

  add(occurrence: KeptOccurrence): void {
    const json = JSON.stringify(occurrence);
    this.length++;
    this.digest = Bun.hash.crc32(json, this.digest);
    this.#open += this.#open ? `,${json}` : json;
    if (this.#open.length < BLOCK_LENGTH) return;
    // The copy is of the right size, where the compressor's own buffer is not.
    this.#blocks.push(Uint8Array.from(Bun.zstdCompressSync(this.#open, { level: 1 })));
    this.#firsts.push(this.length);
    this.#open = "";
  }

  /** In the order in which they were found. */
  *from(start: number): Generator<KeptOccurrence> {
    for (let number = countUpTo(this.#firsts, start) - 1; number <= this.#blocks.length; number++) {
      const block = this.#blocks[number];
      const occurrences: KeptOccurrence[] = JSON.parse(`[${block ? Bun.zstdDecompressSync(block) : this.#open}]`);
      yield* occurrences.slice(Math.max(start - this.#firsts[number], 0));
    }
  }
}
