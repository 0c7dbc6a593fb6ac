// Checks that a file is well-formed XML, for the audit. The strict parser builds a tree and is slow to report an error
// on a long line. So it gets the streaming file in small pieces, without the runs of entries that the scanner has
// cleared.
import { isAscii } from "node:buffer";
import { parseXml, XmlError } from "@rgrove/parse-xml";
import type { Chunks } from "../../base/bytes/chunks.ts";
import { MIB } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { PlainRun } from "../scanner/scanner.ts";
import type { XmlFault } from "./file.ts";
import { MAX_DEPTH, type XmlPiece, XmlPieces } from "./xml-pieces.ts";

/** https://www.sitemaps.org/protocol.html#index */
export const PROTOCOL_MAX_BYTES = 50 * MIB;

const EXCERPT_REACH = 40;
// biome-ignore lint/suspicious/noControlCharactersInRegex: https://www.w3.org/TR/xml/#charsets
const FORBIDDEN_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;
const FORBIDDEN_OR_UNDECODED = new RegExp(`${FORBIDDEN_CHARACTER.source}|\ufffd`);

/** Skipping a run costs one more call of the parser, so shorter runs are not worth it. */
const MIN_PLAIN_RUN = 256;

const LONG_PIECE = MIB;
const LONG_RUN = 4096;

/**
 * Rewrites XML so that it parses faster, with the same length and syntax. Without surrogates, the parser's positions
 * are string indexes. A huge comment or value is broken into lines, because reporting an error costs 35 bytes a column.
 */
function cheaperToParse(xml: string): string {
  const plain = xml.replace(/[\ud800-\udfff]/g, "\ufffd");
  if (plain.length < LONG_PIECE) return plain;
  return plain.replace(new RegExp(`[^<>"'=\\n]{1,${LONG_RUN}}`, "g"), (run) =>
    run.length < LONG_RUN ? run : `${run.slice(0, LONG_RUN / 2)}\n${run.slice(LONG_RUN / 2 + 1)}`,
  );
}

/** Replaces each literal U+FFFD in UTF-8 with U+FFFC, so that a U+FFFD after decoding always marks invalid bytes. */
function withoutWrittenReplacements(bytes: Uint8Array): Uint8Array {
  const units = Buffer.from(bytes).toString("latin1");
  return Buffer.from(units.replace(/(?<=^|^\xbf|\xef\xbf)\xbd/g, "\xbc"), "latin1");
}

type PlainRuns = (chunk: Uint8Array, minLength: number) => Iterable<PlainRun>;

export class StrictXmlCheck {
  /** The first well-formedness error within the protocol's size limit. */
  fault: XmlFault | undefined;
  readonly #decoder: TextDecoder;
  /** This decoder detects invalid bytes, and the lenient one shows where they are. */
  readonly #strictDecoder: TextDecoder;
  readonly #plainRuns: PlainRuns;
  readonly #pieces = new XmlPieces();
  #entities: { isExternal: boolean; declared: Set<string> } | undefined;
  #endsInReturn = false;
  /** Where the next piece begins. */
  #start = { line: 1, column: 1 };

  constructor(encoding: string, plainRuns: PlainRuns) {
    this.#plainRuns = encoding === "utf-8" ? plainRuns : () => [];
    this.#decoder = new TextDecoder(encoding);
    this.#strictDecoder = new TextDecoder(encoding, { fatal: true });
  }

  /** Passes the chunks through. `fault` is final once they have all been consumed. */
  async *watch(chunks: Chunks): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size <= PROTOCOL_MAX_BYTES) this.fault ??= this.#takeChunk(chunk);
      yield chunk;
    }
    if (size <= PROTOCOL_MAX_BYTES)
      this.fault ??= this.#take(new Uint8Array(), true) ?? this.#parse(this.#pieces.last());
  }

  #takeChunk(chunk: Uint8Array): XmlFault | undefined {
    let taken = 0;
    const runs = this.#pieces.isInLongToken ? [] : this.#plainRuns(chunk, MIN_PLAIN_RUN);
    for (const { start, end, lineBreaks } of runs) {
      const faultBefore = this.#take(chunk.subarray(taken, start), true);
      taken = start;
      if (faultBefore) return faultBefore;
      if (!this.#pieces.isInContent) break;
      const fault = this.#parse(this.#pieces.interrupted());
      if (fault) return fault;
      this.#skip(chunk.subarray(start, end), lineBreaks);
      taken = end;
    }
    return this.#take(chunk.subarray(taken), false);
  }

  #skip(run: Uint8Array, lineBreaks: number): void {
    const lastLine = run.subarray(lineBreaks && run.findLastIndex((byte) => byte === 0x0a || byte === 0x0d) + 1);
    const width = isAscii(lastLine) ? lastLine.length : Buffer.from(lastLine).toString().length;
    this.#start = { line: this.#start.line + lineBreaks, column: (lineBreaks > 0 ? 1 : this.#start.column) + width };
  }

  /** `isFlushed` means that the bytes must end on a character boundary. */
  #take(bytes: Uint8Array, isFlushed: boolean): XmlFault | undefined {
    const isDecodable = this.#decodes(bytes, isFlushed);
    const shown = isDecodable || this.#decoder.encoding !== "utf-8" ? bytes : withoutWrittenReplacements(bytes);
    const text = this.#withLineFeeds(this.#decoder.decode(shown, { stream: !isFlushed }));
    const stop = text.search(isDecodable ? FORBIDDEN_CHARACTER : FORBIDDEN_OR_UNDECODED);
    if (stop < 0) return this.#checkText(text, isFlushed);
    const message =
      text[stop] !== "\ufffd"
        ? `The character U+${text.charCodeAt(stop).toString(16).toUpperCase().padStart(4, "0")} is not allowed in XML`
        : `These bytes are not valid ${this.#decoder.encoding.toUpperCase()}`;
    const earlier = this.#checkText(text.slice(0, stop), true) ?? this.#parse(this.#pieces.interrupted());
    const { rest } = this.#pieces;
    return earlier ?? this.#faultAt(rest + text.slice(stop), rest.length, message);
  }

  #decodes(bytes: Uint8Array, isFlushed: boolean): boolean {
    try {
      this.#strictDecoder.decode(bytes, { stream: !isFlushed });
      return true;
    } catch {
      return false;
    }
  }

  /** https://www.w3.org/TR/xml/#sec-line-ends */
  #withLineFeeds(text: string): string {
    const own = this.#endsInReturn && text.startsWith("\n") ? text.slice(1) : text;
    if (text) this.#endsInReturn = text.endsWith("\r");
    return own.replace(/\r\n?/g, "\n");
  }

  #checkText(text: string, isFlushed: boolean): XmlFault | undefined {
    for (const piece of this.#pieces.add(text, isFlushed)) {
      const fault = this.#parse(piece);
      if (fault) return fault;
    }
    const { tooDeepIn, rest } = this.#pieces;
    if (!tooDeepIn) return undefined;
    return this.#faultAt(rest, 0, `Elements nest over ${MAX_DEPTH} deep: is the end tag of <${tooDeepIn}> missing?`);
  }

  #parse(piece: XmlPiece | undefined): XmlFault | undefined {
    if (!piece) return undefined;
    const { opening, text, closing } = piece;
    try {
      const xml = cheaperToParse(opening + text + closing);
      parseXml(xml, { resolveUndefinedEntity: (entity) => (this.#isDeclared(entity) ? entity : undefined) });
      this.#start = this.#positionAfter(text);
      return undefined;
    } catch (error) {
      if (!(error instanceof XmlError)) throw error;
      const at = Math.min(Math.max(error.pos - opening.length, 0), text.length);
      const message = error.message.split(" (line ")[0];
      if (!message.startsWith("Unterminated reference")) return this.#faultAt(text, at, message);
      return this.#faultAt(text, text.lastIndexOf("&", at - 2), "A bare & must be written &amp;");
    }
  }

  /** An entity that a DTD declares, or may declare elsewhere, is no fault. It is never expanded. */
  #isDeclared(entity: string): boolean {
    const { doctype } = this.#pieces;
    this.#entities ??= {
      isExternal: /^<!DOCTYPE\s+[^\s[]+\s+(?:SYSTEM|PUBLIC)/.test(doctype),
      declared: new Set(doctype.matchAll(/<!ENTITY\s+([^\s%]+)/g).map(([, name]) => `&${name};`)),
    };
    return this.#entities.isExternal || this.#entities.declared.has(entity);
  }

  #positionAfter(text: string): { line: number; column: number } {
    let { line, column } = this.#start;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      line++;
      column = -at;
    }
    return { line, column: column + text.length };
  }

  #faultAt(text: string, at: number, message: string): XmlFault {
    const before = text.slice(Math.max(at - EXCERPT_REACH, 0), at).replace(/^.*\n/s, "");
    const after = text.slice(at, at + EXCERPT_REACH).split("\n")[0];
    const excerpt = (before + after).trim().toWellFormed();
    return { message: shortened(message), ...this.#positionAfter(text.slice(0, at)), excerpt };
  }
}
