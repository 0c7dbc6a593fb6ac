// PDF.js has no limit on what a stream inflates to, and reports damage only on the console. monitor-plugin.ts makes it
// tell this module of both. One monitor at a time is enough, because a worker converts one page at a time.
import { MIB, tooLarge } from "../../base/limits.ts";

const MAX_STREAM_BYTES = 64 * MIB;
/** A buffer grows by doubling, so this is about 256 MiB of streams. */
const MAX_ALLOCATED_BYTES = 512 * MIB;
/** Smaller buffers are its scratch space. */
const LEAST_COUNTED_BYTES = 16 * 1024;

const LOSES_TEXT =
  /flate stream|Invalid stream|Unterminated|Unknown command|Filter .* not supported|get(?:TextContent|ContentStream) - ignoring|translateFont failed|preEvaluateFont failed/;

let current: PdfMonitor | undefined;

/** What PDF.js calls in place of `new`, for each of its buffers. */
export function allocate(Kind: new (...args: unknown[]) => object, ...args: unknown[]): object {
  if (typeof args[0] === "number" && args[0] >= LEAST_COUNTED_BYTES) current?.count(args[0]);
  return new Kind(...args);
}

/** What PDF.js calls in place of the console. */
export function report(message: unknown): void {
  if (current && LOSES_TEXT.test(String(message))) current.damages++;
}

/** Watches PDF.js until it is disposed of. */
export class PdfMonitor implements Disposable {
  /** How often PDF.js has said that it passed over something that may hold text. */
  damages = 0;
  #allocated = 0;
  #refusal: Error | undefined;

  constructor() {
    current = this;
  }

  /** Throws if a buffer of this size passes a limit. */
  count(bytes: number): void {
    const remedy = "Open it in a PDF reader, if you trust it.";
    this.#allocated += bytes;
    if (bytes > MAX_STREAM_BYTES)
      this.#refusal ??= tooLarge("unpacked content of a PDF's page", MAX_STREAM_BYTES, remedy);
    if (this.#allocated > MAX_ALLOCATED_BYTES) this.#refusal ??= tooLarge("unpacked PDF", MAX_ALLOCATED_BYTES, remedy);
    this.throwIfTooLarge();
  }

  /** PDF.js takes a refused buffer for damage and goes on, so the refusal is thrown again from here. */
  throwIfTooLarge(): void {
    if (this.#refusal) throw this.#refusal;
  }

  [Symbol.dispose](): void {
    current = undefined;
  }
}
