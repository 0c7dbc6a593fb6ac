// PDF.js has no limit on what a stream inflates to, and reports damage only on the console. We watch both by
// replacing a few globals while it works. That is safe because a worker converts one page at a time.
import { MIB, tooLarge } from "../../base/limits.ts";

const MAX_STREAM_BYTES = 64 * MIB;
/** A buffer grows by doubling, so this is about 256 MiB of streams. */
const MAX_ALLOCATED_BYTES = 512 * MIB;
/** Smaller buffers are its scratch space. */
const LEAST_COUNTED_BYTES = 16 * 1024;

const LOSES_TEXT =
  /flate stream|Invalid stream|Unterminated|Unknown command|Filter .* not supported|get(?:TextContent|ContentStream) - ignoring|translateFont failed|preEvaluateFont failed/;

/** Sets properties of an object until it is disposed of. */
function override<Target extends object>(
  target: Target,
  properties: Partial<Record<keyof Target, unknown>>,
): Disposable {
  const originals = Object.keys(properties).map((name) => [name, target[name as keyof Target]]);
  Object.assign(target, properties);
  return { [Symbol.dispose]: () => void Object.assign(target, Object.fromEntries(originals)) };
}

export class PdfMonitor implements Disposable {
  /** How often PDF.js has said that it passed over something that may hold text. */
  damages = 0;
  #allocated = 0;
  #refusal: Error | undefined;
  readonly #overrides = new DisposableStack();

  constructor() {
    const listen = (message: unknown): void => {
      if (LOSES_TEXT.test(String(message))) this.damages++;
    };
    this.#overrides.use(override(console, { info: listen, warn: listen }));
    // Without the native decompressor it uses its own, whose every buffer is one of these.
    const buffers = { Uint8Array: this.#metered(Uint8Array), Int8Array: this.#metered(Int8Array) };
    this.#overrides.use(override(globalThis, { ...buffers, DecompressionStream: undefined }));
  }

  /** PDF.js takes a refused buffer for damage and goes on, so the refusal is thrown again from here. */
  throwIfTooLarge(): void {
    if (this.#refusal) throw this.#refusal;
  }

  [Symbol.dispose](): void {
    this.#overrides.dispose();
  }

  #metered(Kind: Uint8ArrayConstructor | Int8ArrayConstructor): unknown {
    return new Proxy(Kind, {
      construct: (target, args): object => {
        if (typeof args[0] === "number" && args[0] >= LEAST_COUNTED_BYTES) this.#allocate(args[0]);
        return Reflect.construct(target, args);
      },
    });
  }

  #allocate(bytes: number): void {
    const remedy = "Open it in a PDF reader, if you trust it.";
    this.#allocated += bytes;
    if (bytes > MAX_STREAM_BYTES)
      this.#refusal ??= tooLarge("unpacked content of a PDF's page", MAX_STREAM_BYTES, remedy);
    if (this.#allocated > MAX_ALLOCATED_BYTES) this.#refusal ??= tooLarge("unpacked PDF", MAX_ALLOCATED_BYTES, remedy);
    this.throwIfTooLarge();
  }
}
