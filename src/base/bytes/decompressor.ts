// Calls Bun's native zlib handle directly. zlib's streams allocate each chunk, switch threads for each, and lose their
// last output on an error. The handle beneath them, which Node has too, does none of this.

import { ScoutError } from "../errors.ts";

interface Engine {
  errored: Error | null;
  _handle: {
    writeSync(
      flush: number,
      input: Uint8Array,
      inputAt: number,
      inputSize: number,
      output: Uint8Array,
      outputAt: number,
      outputSize: number,
    ): void;
  };
  /** The room left in the output, and the input left unread. */
  _writeState: Uint32Array;
  _defaultFlushFlag: number;
  _finishFlushFlag: number;
  on(event: "error", listener: () => void): void;
  destroy(): void;
}

const ENGINES = {
  raw: "createInflateRaw",
  deflate: "createInflate",
  br: "createBrotliDecompress",
  zstd: "createZstdDecompress",
} as const;

export type Compression = keyof typeof ENGINES;

/** "a" as raw deflate, and one byte more. */
const PROBE = Uint8Array.of(0x4b, 0x04, 0x00, 0xff);
let isChecked = false;

/** The handle is a private API, so it is tested on known data before it is given a site's data. */
export function checkHandle(probe: Pick<Decompressor, "step">): void {
  const output = new Uint8Array(2);
  let works = false;
  try {
    const { written, rest } = probe.step(PROBE, output);
    works = written === 1 && output[0] === 0x61 && rest.length === 1;
  } catch {}
  if (works) return;
  const message = `Compressed files cannot be read on Bun ${Bun.version}, whose zlib differs from that of Bun 1.5.0. Use that version, or the executable.`;
  throw new ScoutError("INTERNAL_ERROR", message);
}

export class Decompressor {
  readonly #engine: Engine;

  static open(compression: Compression): Decompressor {
    if (!isChecked) {
      const probe = new Decompressor("raw");
      checkHandle(probe);
      probe.close();
      isChecked = true;
    }
    return new Decompressor(compression);
  }

  private constructor(compression: Compression) {
    // Loaded on first use, since it brings all of Node's streams with it.
    const zlib: typeof import("node:zlib") = require("node:zlib");
    this.#engine = zlib[ENGINES[compression]]() as unknown as Engine;
    this.#engine.on("error", () => {});
  }

  /** What is wrong with the data, if anything. */
  get fault(): string | undefined {
    return this.#engine.errored?.message;
  }

  /** Decompresses until the output is full, the input is used up or the compressed stream ends. */
  step(
    input: Uint8Array,
    output: Uint8Array,
    flush = this.#engine._defaultFlushFlag,
  ): { written: number; rest: Uint8Array } {
    const { _handle, _writeState } = this.#engine;
    _handle.writeSync(flush, input, 0, input.length, output, 0, output.length);
    return { written: output.length - _writeState[0], rest: input.subarray(input.length - _writeState[1]) };
  }

  /** Whether the compressed stream was complete. Call this after the last input. */
  hasEnded(): boolean {
    this.step(new Uint8Array(0), new Uint8Array(1), this.#engine._finishFlushFlag);
    return this.fault === undefined;
  }

  close(): void {
    this.#engine.destroy();
  }
}
