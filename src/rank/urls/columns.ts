type GrowableArray = Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

/** `array`, or a longer one with its contents if it has no room for `length` items. The old one is then freed. */
export function withRoom<T extends GrowableArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const capacity = Math.ceil(Math.max(length, array.length * 1.5));
  const Kind = array.constructor as new (buffer: ArrayBuffer) => T;
  return new Kind(array.buffer.transfer(capacity * array.BYTES_PER_ELEMENT));
}

function unpack(packed: Uint8Array): string[] {
  return JSON.parse(Bun.zstdDecompressSync(packed).toString());
}

/** Strings by row number, compressed in blocks: a search reads back only the few rows that it returns. */
export class TextColumn {
  bytes = 0;
  private readonly blocks: { firstRow: number; packed: Uint8Array }[] = [];
  private rows = 0;

  append(texts: readonly string[]): void {
    // Copied, since the compressor's buffer may be as large as its input.
    const packed = new Uint8Array(Bun.zstdCompressSync(JSON.stringify(texts), { level: 1 }));
    this.blocks.push({ firstRow: this.rows, packed });
    this.rows += texts.length;
    this.bytes += packed.length + 100;
  }

  *[Symbol.iterator](): Generator<string> {
    for (const { packed } of this.blocks) yield* unpack(packed);
  }

  read(rows: readonly number[]): string[] {
    const texts = new Array<string>(rows.length);
    let block = -1;
    let unpacked: string[] = [];
    for (const place of [...rows.keys()].sort((a, b) => rows[a] - rows[b])) {
      const opened = block;
      while (block + 1 < this.blocks.length && this.blocks[block + 1].firstRow <= rows[place]) block++;
      const { firstRow, packed } = this.blocks[block];
      if (block !== opened) unpacked = unpack(packed);
      texts[place] = unpacked[rows[place] - firstRow];
    }
    return texts;
  }
}
