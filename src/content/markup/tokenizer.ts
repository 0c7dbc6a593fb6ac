// Splits HTML into tags and text, in linear time. It leaps over text, values and scripts, which are most of a page.
// https://html.spec.whatwg.org/multipage/parsing.html#tokenization

import { collectNowAndThen } from "../../base/memory.ts";
import { ForeignElements } from "./foreign.ts";
import { hasWordAt, Tag } from "./tag.ts";

/** XHTML is `xml`. */
export type Syntax = "html" | "xml";

export interface TokenReader {
  /** A tag with `rawText` has no `close`. */
  open(tag: Tag): void;
  /** Text as it stands in the source, with its character references. */
  text(start: number, end: number): void;
  /** An element of a drawing or a formula is always closed, even if the page leaves it open. */
  close(name: string, isForeign?: boolean): void;
  comment?(start: number, end: number): void;
}

// Written as numbers, so that the compiler knows them in advance.
const SPACE = 0x20;
const BANG = 0x21;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;
const NO_SPANS: readonly number[] = [];
const COMMENT_END = /(?<=<!--)-?>|--!?>/g;
const [CDATA_START, CDATA_END] = ["<![CDATA[", "]]>"];
const SCRIPT_MARKUP = /<!(?=--)|-->|<\/?script[\s/>]/gi;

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
  switch (name) {
    case "script":
    case "style":
    case "title":
    case "textarea":
    case "iframe":
    case "noembed":
    case "noframes":
      return true;
    default:
      return false;
  }
}

/** Where the next end tag of that name starts, or -1. */
function endTagOf(html: string, name: string, from: number): number {
  for (let at = html.indexOf("</", from); at >= 0; at = html.indexOf("</", at + 2)) {
    if (hasWordAt(html, at + 2, name) && nameEnd(html, at + 1 + name.length, GREATER) === at + 2 + name.length)
      return at;
  }
  return -1;
}

/** After `<!--`, a script may write another, whose end tag is not its own. */
function endOfScript(html: string, from: number): number {
  const first = endTagOf(html, "script", from);
  if (first < 0 || !html.slice(from, first).includes("<!--")) return first;
  let state: "plain" | "comment" | "inner" = "plain";
  SCRIPT_MARKUP.lastIndex = from;
  for (let match = SCRIPT_MARKUP.exec(html); match; match = SCRIPT_MARKUP.exec(html)) {
    const [markup] = match;
    if (markup === "-->") state = "plain";
    else if (markup === "<!") state = state === "plain" ? "comment" : state;
    else if (markup[1] !== "/") state = state === "plain" ? state : "inner";
    else if (state === "inner") state = "comment";
    else return match.index;
  }
  return -1;
}

/** HTML ignores the slash of `<a/>`. On an icon or an anchor we heed it, since the text after it is no part of either. */
function isEmptyByIntent(tag: Tag): boolean {
  return tag.name === "i" || tag.name === "span" || (tag.name === "a" && tag.href === undefined);
}

class Tokenizer {
  readonly #html: string;
  readonly #reader: TokenReader;
  readonly #isXml: boolean;
  readonly #foreign = new ForeignElements((name) => this.#reader.close(name, true));
  /** Names with no end tag in the rest of the page, kept so that each of their start tags need not search again. */
  readonly #neverClosed: string[] = [];

  constructor(html: string, reader: TokenReader, syntax: Syntax) {
    this.#html = html;
    this.#reader = reader;
    this.#isXml = syntax === "xml";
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
      collectNowAndThen();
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
    const { name } = tag;
    if (this.#foreign.isOpen || name === "svg" || name === "math") this.#foreign.classify(tag);
    // The slash may be the end of an unquoted value.
    const hasSlash = html.charCodeAt(end - 1) === SLASH && (spans.length === 0 || spans[spans.length - 1] !== end);
    tag.isSelfClosing = hasSlash && (this.#isXml || tag.foreign !== undefined || isEmptyByIntent(tag));
    let after = end + 1;
    if (holdsRawText(name)) after = this.#rawText(tag, after, hasSlash);
    else if (tag.foreign && !tag.isSelfClosing) this.#foreign.open(tag);
    this.#reader.open(tag);
    if ((name !== "xmp" && name !== "plaintext") || tag.foreign || this.#isXml) return after;
    const sampleEnd = name === "xmp" ? endTagOf(html, name, after) : -1;
    return this.#literalText(after, sampleEnd < 0 ? html.length : sampleEnd);
  }

  /** Where the end tag is missing a browser loses the rest of the page. We keep it, unless it is code. */
  #rawText(tag: Tag, start: number, hasSlash: boolean): number {
    const html = this.#html;
    const { name } = tag;
    tag.rawText = "";
    if (tag.isSelfClosing) return start;
    if (!this.#neverClosed.includes(name)) {
      const end = name === "script" ? endOfScript(html, start) : endTagOf(html, name, start);
      if (end >= 0) {
        tag.rawText = html.slice(start, end);
        return this.#afterEndTag(end + 2 + name.length);
      }
      this.#neverClosed.push(name);
    }
    return (name === "script" || name === "style") && !hasSlash ? html.length : start;
  }

  /** Text in which `&` is only itself. It is cut after each, so that no reader takes one for a reference. */
  #literalText(start: number, end: number): number {
    const text = this.#html.slice(start, end);
    for (let from = 0; from < text.length; ) {
      const to = Math.min(indexOrEnd(text, "&", from) + 1, text.length);
      this.#reader.text(start + from, start + to);
      from = to;
    }
    return end;
  }

  #afterEndTag(afterName: number): number {
    const isBare = afterName < this.#html.length && this.#html.charCodeAt(afterName) === GREATER;
    return (isBare ? afterName : readAttributes(this.#html, afterName, [])) + 1;
  }

  #endTag(start: number): number {
    const html = this.#html;
    if (!isLetterAt(html, start + 2)) return indexOrEnd(html, ">", start) + 1;
    const end = nameEnd(html, start + 2, GREATER);
    const name = nameAt(html, start + 2, end);
    if (!this.#foreign.isOpen || !this.#foreign.close(name)) this.#reader.close(name);
    return this.#afterEndTag(end);
  }

  /** Also a doctype, a processing instruction or a CDATA section. */
  #comment(start: number): number {
    const html = this.#html;
    if ((this.#isXml || this.#foreign.isOpen) && html.startsWith(CDATA_START, start))
      return this.#literalText(start + CDATA_START.length, indexOrEnd(html, CDATA_END, start)) + CDATA_END.length;
    if (!html.startsWith("<!--", start)) return indexOrEnd(html, ">", start) + 1;
    COMMENT_END.lastIndex = start + "<!--".length;
    const end = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
    this.#reader.comment?.(start, end);
    return end;
  }
}

export function tokenize(html: string, reader: TokenReader, syntax: Syntax = "html"): void {
  new Tokenizer(html, reader, syntax).run();
}

export function syntaxOf(contentType: string | undefined): Syntax {
  return /^[^;]*xml/i.test(contentType ?? "") ? "xml" : "html";
}
