// Decompresses a response body, whatever its headers claim.

import { ScoutError } from "../errors.ts";
import { collectIfGrown } from "../memory.ts";
import { ChunkReader, type Chunks, capped } from "./chunks.ts";
import { type Compression, Decompressor } from "./decompressor.ts";

const CHUNK_SIZE = 256 * 1024;
/**
 * Unpacking yields to other work after this many chunks. A worker yields less often, so that it holds few half-read
 * files.
 */
const CHUNKS_PER_TURN = Bun.isMainThread ? 8 : 64;
const MAX_GZIP_LAYERS = 4;
const MAX_ENCODINGS = 4;
const MAX_GZIP_HEADER = 4096;
const GZIP_START = Buffer.from([0x1f, 0x8b]);
const GZIP_TRAILER = 8;
const GZIP_FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 } as const;

/** We ask for gzip alone, but some servers send these whatever is asked. */
const OTHER_ENCODINGS: Compression[] = ["br", "deflate", "zstd"];

const PLAIN_START = /^\s*(?:<\?xml|<urlset|<sitemapindex|<!doctype|<html|https?:|user-agent)/i;
const PLAIN_START_BYTES = 32;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are gzip's first bytes
const BEFORE_GZIP = /^(?:\xef\xbb\xbf|[\0\s])+(?=\x1f\x8b\x08)/;
const MAX_PADDING = 1024;

function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Whether gzip comes next. Skips any padding, blank line or byte order mark that a server script put before it. */
async function reachesGzip(source: ChunkReader): Promise<boolean> {
  const head = await source.peek(2);
  if (isGzip(head) || !(head[0] <= 0x20 || head[0] === 0xef)) return isGzip(head);
  const padding = BEFORE_GZIP.exec((await source.peek(MAX_PADDING)).toString("latin1"));
  await source.skip(padding?.[0].length ?? 0);
  return padding !== null;
}

/** Skips to the next gzip member, and returns whether there is one. */
async function skipToGzip(source: ChunkReader): Promise<boolean> {
  while (true) {
    const ahead = await source.peek(MAX_GZIP_HEADER);
    const start = ahead.indexOf(GZIP_START);
    if (start < 0 && ahead.length < MAX_GZIP_HEADER) return false;
    await source.skip(start < 0 ? ahead.length - GZIP_START.length : start);
    if (start >= 0) return true;
  }
}

/** The compression that the header names, unless the first bytes show otherwise. */
function compressionOf(named: Compression, head: Buffer): Compression | undefined {
  if (isGzip(head) || PLAIN_START.test(head.toString())) return undefined;
  // Some servers send deflate without its zlib wrapper. https://www.rfc-editor.org/rfc/rfc1950#section-2.2
  const isWrapped = (head[0] & 15) === 8 && (head[0] * 256 + head[1]) % 31 === 0;
  return named === "deflate" && !isWrapped ? "raw" : named;
}

function damaged(cause: string): ScoutError {
  const message = `The compressed data is damaged (${cause}), so none of it can be trusted. Try again; if it recurs, the site must rebuild the file.`;
  return new ScoutError("PARSE_ERROR", message, { reason: "damaged_compression" });
}

/** https://www.rfc-editor.org/rfc/rfc1952#section-2.3 */
function gzipHeaderLength(head: Buffer): number {
  const flags = head[3] ?? 0;
  let length = 10;
  if (flags & GZIP_FLAGS.extra && head.length >= 12) length += 2 + head.readUInt16LE(10);
  for (const text of [GZIP_FLAGS.name, GZIP_FLAGS.comment]) {
    if (flags & text) length = head.indexOf(0, length) + 1 || head.length;
  }
  return flags & GZIP_FLAGS.headerCrc ? length + 2 : length;
}

/** A decompressed body. Gzip is detected from the content, and may have many members and several layers. */
export class Unpacked implements Chunks {
  /** Whether the compressed data ended too early. Known once the body has been read. */
  isCut = false;
  readonly #body: Chunks;
  /** The encodings other than gzip, outermost first. */
  readonly #encodings: Compression[];
  readonly #cap: (layer: Chunks) => Chunks;
  #steps = 0;

  constructor(body: Chunks, contentEncoding: string | undefined, limit: number, limitError: () => Error) {
    this.#body = body;
    const named = contentEncoding?.toLowerCase().split(",").slice(-MAX_ENCODINGS).reverse() ?? [];
    this.#encodings = named.flatMap((name) => OTHER_ENCODINGS.filter((known) => known === name.trim()));
    this.#cap = (layer) => capped(layer, limit, limitError);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    for await (const chunk of this.borrowed()) yield new Uint8Array(chunk);
  }

  /** Iterates without copying: each chunk is overwritten when the next one is requested. */
  async *borrowed(): AsyncGenerator<Uint8Array> {
    const body = new ChunkReader(this.#cap(this.#body));
    try {
      let layer = await this.#withoutGzip(body);
      for (const named of this.#encodings) {
        const compression = compressionOf(named, await layer.peek(PLAIN_START_BYTES));
        const inner = compression && this.#decompress(layer, compression, new Uint8Array(CHUNK_SIZE));
        layer = await this.#withoutGzip(inner ? new ChunkReader(this.#cap(inner)) : layer);
      }
      for await (const chunk of layer) {
        collectIfGrown();
        yield chunk;
      }
    } finally {
      body.close();
    }
  }

  async #withoutGzip(source: ChunkReader): Promise<ChunkReader> {
    let layer = source;
    for (let depth = 0; depth < MAX_GZIP_LAYERS && (await reachesGzip(layer)); depth++) {
      layer = new ChunkReader(this.#cap(this.#gunzip(layer)));
    }
    return layer;
  }

  /** Uses raw inflate, because zlib's own gzip reader fails on text after the trailer. */
  async *#gunzip(source: ChunkReader): AsyncGenerator<Uint8Array> {
    const output = new Uint8Array(CHUNK_SIZE);
    while (await skipToGzip(source)) {
      await source.skip(gzipHeaderLength(await source.peek(MAX_GZIP_HEADER)));
      let checksum = 0;
      for await (const chunk of this.#decompress(source, "raw", output)) {
        checksum = Bun.hash.crc32(chunk, checksum);
        yield chunk;
      }
      const trailer = await source.peek(GZIP_TRAILER);
      if (trailer.length < GZIP_TRAILER) this.isCut = true;
      else if (trailer.readUInt32LE(0) !== checksum) throw damaged("its checksum does not match");
      await source.skip(GZIP_TRAILER);
    }
  }

  /** Reads one compressed stream, and leaves in `source` whatever follows it. */
  async *#decompress(source: ChunkReader, compression: Compression, output: Uint8Array): AsyncGenerator<Uint8Array> {
    const decompressor = Decompressor.open(compression);
    try {
      for (let input = await source.read(); input; input = await source.read()) {
        for (let written = output.length; written === output.length; ) {
          if (++this.#steps % CHUNKS_PER_TURN === 0) await new Promise(setImmediate);
          ({ written, rest: input } = decompressor.step(input, output));
          if (decompressor.fault) throw damaged(decompressor.fault);
          if (written > 0) yield output.subarray(0, written);
        }
        if (input.length > 0) return source.putBack(input);
      }
      if (!decompressor.hasEnded()) this.isCut = true;
    } finally {
      decompressor.close();
    }
  }
}
