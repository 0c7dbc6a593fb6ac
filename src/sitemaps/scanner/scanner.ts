// The thin wrapper around the WebAssembly scanner in `assembly/`.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { countUpTo } from "../../base/sorted.ts";
import { type Column, ColumnBuilder, linesOf, startOfRow } from "../parse/column.ts";
import { type Columns, type Level, type RawFile, reaches, SCANNED_FIELDS } from "../parse/file.ts";
import wasmPath from "./scanner.wasm" with { type: "file" };

/** In the order of `RootFormat` in the scanner's source. */
const FORMATS = [undefined, "urlset", "sitemapindex", "rss", "atom"] as const;

/** As `UrlFlag` in the scanner's source. */
export const UrlFlag = { newOrigin: 1, abnormal: 2, doubtful: 4, fileName: 8, asciiEscape: 16 } as const;

type Variable = "runStart" | "runEnd";
type Constant = "WINDOW" | "WINDOW_SIZE" | "MAX_URLS" | "URL_ENDS" | "URL_FLAGS" | "URL_HASHES" | "ENCODED";

interface Exports extends Record<Constant | Variable, WebAssembly.Global<"i32">> {
  memory: WebAssembly.Memory;
  begin(withDetails: boolean, onlyLocations: boolean): void;
  scan(length: number, isLast: boolean): number;
  rowCount(): number;
  finishColumn(field: number): number;
  columnBytes(field: number): number;
  columnEnds(field: number): number;
  dropFinishedRows(): void;
  format(): number;
  isRootClosed(): number;
  rootLine(): number;
  rootTag(): number;
  rootTagLength(): number;
  inspectUrls(count: number, base: number, withHashes: boolean): void;
  percentEncodeUrls(count: number, base: number, encodedBase: number): number;
  beginPlainRuns(length: number): void;
  findPlainRun(minLength: number): number;
  lineBreaksInRun(): number;
}

/** A run of whole elements, each with its trailing text, that is certainly well-formed. A `<` follows it. */
export interface PlainRun {
  start: number;
  end: number;
  lineBreaks: number;
}

export interface UrlInspection {
  flags: Uint8Array;
  hashes?: Int32Array;
}

/** Reads one XML file at a time, in chunks of any size. Its WebAssembly memory never grows. */
export class Scanner {
  readonly #wasm: Exports;
  readonly #memory: ArrayBuffer;
  readonly #window: Uint8Array;
  readonly #builders = SCANNED_FIELDS.map(() => new ColumnBuilder());
  readonly #encoded = new ColumnBuilder();
  #filled = 0;
  #rows = 0;

  constructor(module: WebAssembly.Module) {
    this.#wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
    this.#memory = this.#wasm.memory.buffer;
    this.#window = new Uint8Array(this.#memory, this.#wasm.WINDOW.value, this.#wasm.WINDOW_SIZE.value);
  }

  get hasRoot(): boolean {
    return this.#wasm.format() !== 0;
  }

  get rows(): number {
    return this.#rows;
  }

  begin(level: Level): void {
    this.#wasm.begin(reaches(level, "details"), level === "locations");
    this.#filled = this.#rows = 0;
  }

  write(chunk: Uint8Array): void {
    for (let offset = 0; offset < chunk.length; ) {
      const part = chunk.subarray(offset, offset + this.#window.length - this.#filled);
      this.#window.set(part, this.#filled);
      this.#filled += part.length;
      offset += part.length;
      if (this.#filled === this.#window.length) this.#scanWindow(false);
    }
  }

  /** Returns what was read, or `undefined` if no known root element was found. */
  end(): RawFile | undefined {
    this.#scanWindow(true);
    const columns: Columns = {};
    for (const [field, builder] of this.#builders.entries()) columns[SCANNED_FIELDS[field]] = builder.finish();
    const format = FORMATS[this.#wasm.format()];
    const tag = Buffer.from(this.#memory, this.#wasm.rootTag(), this.#wasm.rootTagLength()).toString();
    const root = { tag, line: this.#wasm.rootLine() };
    return format && { format, rows: this.#rows, columns, isClosed: this.#wasm.isRootClosed() !== 0, root };
  }

  #scanWindow(isLast: boolean): void {
    const wasm = this.#wasm;
    this.#filled = wasm.scan(this.#filled, isLast);
    const added = wasm.rowCount() - this.#rows;
    for (const [field, builder] of this.#builders.entries()) {
      const size = wasm.finishColumn(field);
      if (size === 0) continue;
      builder.padTo(this.#rows);
      builder.addScanned(
        new Uint8Array(this.#memory, wasm.columnBytes(field), size),
        new Uint32Array(this.#memory, wasm.columnEnds(field), added),
      );
    }
    this.#rows += added;
    wasm.dropFinishedRows();
  }

  /** The runs of this length or more in a chunk of UTF-8. Not to be called between `begin` and `end`. */
  *plainRuns(chunk: Uint8Array, minLength: number): Generator<PlainRun> {
    const wasm = this.#wasm;
    for (let offset = 0; offset < chunk.length; offset += this.#window.length) {
      const part = chunk.subarray(offset, offset + this.#window.length);
      this.#window.set(part);
      wasm.beginPlainRuns(part.length);
      while (wasm.findPlainRun(minLength)) {
        const start = offset + wasm.runStart.value;
        const end = offset + wasm.runEnd.value;
        if (isUtf8(chunk.subarray(start, end))) yield { start, end, lineBreaks: wasm.lineBreaksInRun() };
      }
    }
  }

  /** Flags, and perhaps hashes, for a column of URLs. Not to be called between `begin` and `end`. */
  inspectUrls(column: Column, withHashes: boolean): UrlInspection {
    const { URL_FLAGS, URL_HASHES } = this.#wasm;
    const flags = new Uint8Array(column.ends.length);
    const hashes = withHashes ? new Int32Array(2 * flags.length) : undefined;
    for (const { from, count, base } of this.#windowsOf(column)) {
      this.#wasm.inspectUrls(count, base, withHashes);
      flags.set(new Uint8Array(this.#memory, URL_FLAGS.value, count), from);
      hashes?.set(new Int32Array(this.#memory, URL_HASHES.value, 2 * count), 2 * from);
    }
    return { flags, hashes };
  }

  /** A column of URLs with its bytes beyond ASCII escaped. Not to be called between `begin` and `end`. */
  percentEncoded(column: Column): Column {
    const { ENCODED, URL_ENDS } = this.#wasm;
    let size = 0;
    for (const { count, base } of this.#windowsOf(column)) {
      const length = this.#wasm.percentEncodeUrls(count, base, size);
      const bytes = new Uint8Array(this.#memory, ENCODED.value, length);
      this.#encoded.addScanned(bytes, new Uint32Array(this.#memory, URL_ENDS.value, count));
      size += length;
    }
    return this.#encoded.finish() ?? column;
  }

  /** Copies the URLs into the window, one batch at a time. `base` is the batch's byte offset in the column. */
  *#windowsOf(column: Column): Generator<{ from: number; count: number; base: number }> {
    const { MAX_URLS, URL_ENDS } = this.#wasm;
    for (let from = 0; from < column.ends.length; ) {
      const base = startOfRow(column, from);
      const to = Math.min(countUpTo(column.ends, base + this.#window.length), from + MAX_URLS.value);
      if (to === from) throw new RangeError("a URL is longer than the scanner's window");
      this.#window.set(linesOf(column, from, to));
      new Uint32Array(this.#memory, URL_ENDS.value, to - from).set(column.ends.subarray(from, to));
      yield { from, count: to - from, base };
      from = to;
    }
  }
}

const MAX_IDLE_SCANNERS = 4;

/** This thread's scanners, kept from one file to the next. Nothing is compiled until first use. */
const idle: Scanner[] = [];
let compiled: WebAssembly.Module | undefined;

/** A scanner whose work failed is discarded, since it may be in the middle of a file. */
export async function withScanner<T>(work: (scanner: Scanner) => T | Promise<T>): Promise<T> {
  compiled ??= new WebAssembly.Module(readFileSync(wasmPath));
  const scanner = idle.pop() ?? new Scanner(compiled);
  const result = await work(scanner);
  if (idle.length < MAX_IDLE_SCANNERS) idle.push(scanner);
  return result;
}
