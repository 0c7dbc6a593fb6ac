import { decodeHTML, decodeHTMLAttribute } from "entities/decode";

/** Whether `html` has the lower-case `word` at `start`, in any case. */
export function hasWordAt(html: string, start: number, word: string): boolean {
  for (let index = 0; index < word.length; index++) {
    if ((html.charCodeAt(start + index) | 0x20) !== word.charCodeAt(index)) return false;
  }
  return true;
}

export function decodeText(source: string): string {
  return source.includes("&") ? decodeHTML(source) : source;
}

export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.split(/\s+/));
}

/** A start tag. Most attributes are never asked for, so they stay in the source until they are. */
export class Tag {
  /** In lower case. */
  readonly name: string;
  /** Where the tag stands in the source. */
  readonly start: number;
  isSelfClosing = false;
  /** The source inside a `script`, `style`, `title`, `textarea` or `iframe`, which is not markup. */
  rawText: string | undefined = undefined;
  readonly #html: string;
  /** For each attribute, where its name starts and ends, and where its value does. */
  readonly #spans: readonly number[];

  constructor(name: string, html: string, start: number, spans: readonly number[]) {
    this.name = name;
    this.start = start;
    this.#html = html;
    this.#spans = spans;
  }

  get hasAttributes(): boolean {
    return this.#spans.length > 0;
  }

  attribute(name: string): string | undefined {
    const spans = this.#spans;
    for (let index = 0; index < spans.length; index += 4) {
      if (spans[index + 1] - spans[index] !== name.length || !hasWordAt(this.#html, spans[index], name)) continue;
      const value = this.#html.slice(spans[index + 2], spans[index + 3]);
      return value.includes("&") ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }
}
