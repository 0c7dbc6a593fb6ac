// The strict verdict on a file's XML, which only the audit asks for. The parser builds a tree and is slow to describe
// a fault on a long line, so it is shown the file in small pieces while that streams by.
import { parseXml, XmlError } from "@rgrove/parse-xml";
import { MIB } from "../base/limits.ts";
import { Sweeper } from "../base/sweeper.ts";
import { shortened } from "../base/urls.ts";
import type { Chunks } from "../bytes/chunks.ts";
import type { XmlFault } from "./file.ts";
import { MAX_DEPTH, type Piece, XmlPieces } from "./xml-pieces.ts";

/** https://www.sitemaps.org/protocol.html#index */
export const PROTOCOL_MAX_BYTES = 50 * MIB;

const EXCERPT_REACH = 40;
// biome-ignore lint/suspicious/noControlCharactersInRegex: https://www.w3.org/TR/xml/#charsets
const FORBIDDEN_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;

const LONG_PIECE = MIB;
const LONG_RUN = 4096;

/**
 * A text of the same length and syntax that costs the parser less. Without surrogates it needs no table of offsets,
 * and its positions are indexes. A huge comment or value is broken into lines, as an error costs 35 bytes a column.
 */
function lightened(xml: string): string {
  const plain = xml.replace(/[\ud800-\udfff]/g, "\ufffd");
  if (plain.length < LONG_PIECE) return plain;
  return plain.replace(new RegExp(`[^<>"'=\\n]{1,${LONG_RUN}}`, "g"), (run) =>
    run.length < LONG_RUN ? run : `${run.slice(0, LONG_RUN / 2)}\n${run.slice(LONG_RUN / 2 + 1)}`,
  );
}

export class XmlJudge {
  /** The first breach of well-formedness within the protocol's size limit. */
  fault: XmlFault | undefined;
  readonly #decoder: TextDecoder;
  /** Tells that bytes are undecodable, while the other decoder shows where. */
  readonly #strictDecoder: TextDecoder;
  readonly #pieces = new XmlPieces();
  #entities: { isExternal: boolean; declared: Set<string> } | undefined;
  #endsInReturn = false;
  /** Where the next piece begins. */
  #start = { line: 1, column: 1 };

  constructor(encoding: string) {
    this.#decoder = new TextDecoder(encoding);
    this.#strictDecoder = new TextDecoder(encoding, { fatal: true });
  }

  /** Passes the chunks on. The verdict stands when they have all been taken. */
  async *watch(chunks: Chunks): AsyncGenerator<Uint8Array> {
    const sweeper = new Sweeper(2 * MIB);
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size <= PROTOCOL_MAX_BYTES) this.fault ??= this.#take(chunk, false);
      sweeper.did(chunk.length);
      yield chunk;
    }
    if (size <= PROTOCOL_MAX_BYTES)
      this.fault ??= this.#take(new Uint8Array(), true) ?? this.#judge(this.#pieces.last());
  }

  #take(bytes: Uint8Array, isLast: boolean): XmlFault | undefined {
    const text = this.#withLineFeeds(this.#decoder.decode(bytes, { stream: !isLast }));
    const isDecodable = this.#decodes(bytes, isLast);
    const stop = isDecodable ? text.search(FORBIDDEN_CHARACTER) : text.indexOf("\ufffd");
    if (stop < 0) return this.#judgeText(text, isLast);
    const message = isDecodable
      ? `The character U+${text.charCodeAt(stop).toString(16).toUpperCase().padStart(4, "0")} is not allowed in XML`
      : `These bytes are not valid ${this.#decoder.encoding.toUpperCase()}`;
    const earlier = this.#judgeText(text.slice(0, stop), true) ?? this.#judge(this.#pieces.interrupted());
    const { rest } = this.#pieces;
    return earlier ?? this.#faultAt(rest + text.slice(stop), rest.length, message);
  }

  #decodes(bytes: Uint8Array, isLast: boolean): boolean {
    try {
      this.#strictDecoder.decode(bytes, { stream: !isLast });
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

  #judgeText(text: string, isLast: boolean): XmlFault | undefined {
    for (const piece of this.#pieces.add(text, isLast)) {
      const fault = this.#judge(piece);
      if (fault) return fault;
    }
    const { tooDeepIn, rest } = this.#pieces;
    if (!tooDeepIn) return undefined;
    return this.#faultAt(rest, 0, `Elements nest over ${MAX_DEPTH} deep: is the end tag of <${tooDeepIn}> missing?`);
  }

  #judge(piece: Piece | undefined): XmlFault | undefined {
    if (!piece) return undefined;
    const { opening, text, closing } = piece;
    try {
      const xml = lightened(opening + text + closing);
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
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) [line, column] = [line + 1, -at];
    return { line, column: column + text.length };
  }

  #faultAt(text: string, at: number, message: string): XmlFault {
    const before = text.slice(Math.max(at - EXCERPT_REACH, 0), at).replace(/^.*\n/s, "");
    const after = text.slice(at, at + EXCERPT_REACH).split("\n")[0];
    const excerpt = (before + after).trim().toWellFormed();
    return { message: shortened(message), ...this.#positionAfter(text.slice(0, at)), excerpt };
  }
}
