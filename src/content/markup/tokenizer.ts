// Splits HTML into tags and text, in linear time. It leaps over text, values and scripts, which are most of a page.
// https://html.spec.whatwg.org/multipage/parsing.html#tokenization

import { hasWordAt, Tag } from "./tag.ts";

export interface TokenReader {
  /** A tag with `rawText` has no `close`. */
  open(tag: Tag): void;
  /** Text as it stands in the source, with its character references. */
  text(start: number, end: number): void;
  close(name: string): void;
  comment?(start: number, end: number): void;
}

const [SPACE, BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER, QUESTION] = Buffer.from(" !\"'/=>?");
const NO_SPANS: readonly number[] = [];
const COMMENT_END = /--!?>/g;

/** Property keys are interned, so that these names compare and hash at no cost. */
const COMMON_NAMES = Object.keys(
  Object.groupBy(
    `a article aside b blockquote body br button circle code dd details div dl dt em figcaption figure footer form g h1 h2
    h3 h4 h5 h6 head header hr html i iframe img input label li link main meta nav noscript ol option p path picture pre
    rect script section select small source span strong style summary sup svg table tbody td template th thead time title
    tr ul use`.split(/\s+/),
    (name) => name,
  ),
);
const NAMES_BY_SHAPE: string[][] = Array.from({ length: 512 }, () => []);
for (const name of COMMON_NAMES) NAMES_BY_SHAPE[shapeOf(name.charCodeAt(0), name.length)].push(name);

function shapeOf(first: number, length: number): number {
  return ((first & 31) << 4) | (length & 15);
}

function nameAt(html: string, start: number, end: number): string {
  const names = NAMES_BY_SHAPE[shapeOf(html.charCodeAt(start), end - start)];
  for (let index = 0; index < names.length; index++) {
    if (names[index].length === end - start && hasWordAt(html, start, names[index])) return names[index];
  }
  return html.slice(start, end).toLowerCase();
}

function isLetterAt(html: string, at: number): boolean {
  const code = at < html.length ? html.charCodeAt(at) | 0x20 : 0;
  return code >= 97 && code <= 122;
}

/** Where the name that starts at `from` ends. `stop` ends it too. */
function nameEnd(html: string, from: number, stop: number): number {
  let at = from + 1;
  for (; at < html.length; at++) {
    const code = html.charCodeAt(at);
    if (code <= SPACE || code === GREATER || code === SLASH || code === stop) break;
  }
  return at;
}

export function afterSpace(html: string, from: number): number {
  let at = from;
  while (at < html.length && html.charCodeAt(at) <= SPACE) at++;
  return at;
}

function indexOrEnd(html: string, wanted: string, from: number): number {
  const at = html.indexOf(wanted, from);
  return at < 0 ? html.length : at;
}

/** Adds the attributes that follow `from` to `spans`. Gives the place of the tag's `>`, or the end of the page. */
function readAttributes(html: string, from: number, spans: number[]): number {
  let at = from;
  while (at < html.length) {
    const code = html.charCodeAt(at);
    if (code === GREATER) return at;
    if (code <= SPACE || code === SLASH) {
      at++;
      continue;
    }
    const start = at;
    const end = nameEnd(html, at, EQUALS);
    at = afterSpace(html, end);
    if (at === html.length || html.charCodeAt(at) !== EQUALS) {
      spans.push(start, end, end, end);
      continue;
    }
    const valueStart = afterSpace(html, at + 1);
    const quote = valueStart < html.length ? html.charCodeAt(valueStart) : 0;
    if (quote === QUOTE || quote === APOSTROPHE) {
      at = indexOrEnd(html, quote === QUOTE ? '"' : "'", valueStart + 1);
      spans.push(start, end, valueStart + 1, at++);
    } else {
      for (at = valueStart; at < html.length && html.charCodeAt(at) > SPACE && html.charCodeAt(at) !== GREATER; ) at++;
      spans.push(start, end, valueStart, at);
    }
  }
  return html.length;
}

function holdsRawText(name: string): boolean {
  return name === "script" || name === "style" || name === "title" || name === "textarea" || name === "iframe";
}

class Tokenizer {
  readonly #html: string;
  readonly #reader: TokenReader;
  /** Names with no end tag in the rest of the page, kept so that each of their start tags need not search again. */
  readonly #neverClosed: string[] = [];

  constructor(html: string, reader: TokenReader) {
    this.#html = html;
    this.#reader = reader;
  }

  run(): void {
    const html = this.#html;
    let textStart = 0;
    for (let at = html.indexOf("<"); at >= 0 && at + 1 < html.length; ) {
      const next = html.charCodeAt(at + 1);
      const isStartTag = isLetterAt(html, at + 1);
      if (!isStartTag && next !== SLASH && next !== BANG && next !== QUESTION) {
        at = html.indexOf("<", at + 1);
        continue;
      }
      if (at > textStart) this.#reader.text(textStart, at);
      if (isStartTag) textStart = this.#startTag(at);
      else textStart = next === SLASH ? this.#endTag(at) : this.#comment(at);
      at = html.indexOf("<", textStart);
    }
    if (textStart < html.length) this.#reader.text(textStart, html.length);
  }

  #startTag(start: number): number {
    const html = this.#html;
    const afterName = nameEnd(html, start + 1, GREATER);
    if (afterName === html.length) return afterName;
    const isBare = html.charCodeAt(afterName) === GREATER;
    const spans = isBare ? NO_SPANS : [];
    const end = isBare ? afterName : readAttributes(html, afterName, spans as number[]);
    if (end === html.length) return end;
    const tag = new Tag(nameAt(html, start + 1, afterName), html, start, spans);
    // The slash may be the end of an unquoted value.
    tag.isSelfClosing = html.charCodeAt(end - 1) === SLASH && (spans.length === 0 || spans[spans.length - 1] !== end);
    const after = holdsRawText(tag.name) ? this.#rawText(tag, end + 1) : end + 1;
    this.#reader.open(tag);
    return after;
  }

  /** XHTML closes these in the start tag, and authors forget to. A browser would lose the rest of the page. */
  #rawText(tag: Tag, start: number): number {
    const html = this.#html;
    const { name } = tag;
    tag.rawText = "";
    if (tag.isSelfClosing || this.#neverClosed.includes(name)) return start;
    for (let at = html.indexOf("</", start); at >= 0; at = html.indexOf("</", at + 2)) {
      if (!hasWordAt(html, at + 2, name) || isLetterAt(html, at + 2 + name.length)) continue;
      tag.rawText = html.slice(start, at);
      return indexOrEnd(html, ">", at) + 1;
    }
    if (name === "script" || name === "style") return html.length;
    this.#neverClosed.push(name);
    return start;
  }

  #endTag(start: number): number {
    const html = this.#html;
    if (!isLetterAt(html, start + 2)) return indexOrEnd(html, ">", start) + 1;
    const end = nameEnd(html, start + 2, GREATER);
    this.#reader.close(nameAt(html, start + 2, end));
    return (end < html.length && html.charCodeAt(end) === GREATER ? end : indexOrEnd(html, ">", end)) + 1;
  }

  /** Also a doctype or a processing instruction. */
  #comment(start: number): number {
    const html = this.#html;
    if (!html.startsWith("<!--", start)) return indexOrEnd(html, ">", start) + 1;
    COMMENT_END.lastIndex = start + 2;
    const end = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
    this.#reader.comment?.(start, end);
    return end;
  }
}

export function tokenize(html: string, reader: TokenReader): void {
  new Tokenizer(html, reader).run();
}
