import { decodeHTML, decodeHTMLAttribute } from "entities/decode";

/** An element nested deeper is left empty, with its content after it. */
export const MAX_DEPTH = 200;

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

/** One of 32 bits, by the first letter and the length of the name at `start`. */
function bitOfName(source: string, start: number, length: number): number {
  return 1 << ((source.charCodeAt(start) + 5 * length) & 31);
}

/** A start tag. Most attributes are never asked for, so they stay in the source until they are. */
export class Tag {
  /** In lower case. */
  readonly name: string;
  /** Where the tag stands in the source. */
  readonly start: number;
  /** It ends in `/>`, where that means something. */
  isSelfClosing = false;
  /** Set within a drawing or a formula. */
  foreign: "svg" | "math" | undefined = undefined;
  /** The source inside an element such as `script`, `title` or `textarea`, which is not markup. */
  rawText: string | undefined = undefined;
  readonly #html: string;
  /** For each attribute, where its name starts and ends, and where its value does. */
  readonly #spans: readonly number[];
  /** The bits of those names. They settle most questions, since most are about an attribute that is not there. */
  readonly #nameBits: number;

  constructor(name: string, html: string, start: number, spans: readonly number[]) {
    this.name = name;
    this.start = start;
    this.#html = html;
    this.#spans = spans;
    let nameBits = 0;
    for (let index = 0; index < spans.length; index += 4)
      nameBits |= bitOfName(html, spans[index], spans[index + 1] - spans[index]);
    this.#nameBits = nameBits;
  }

  get hasAttributes(): boolean {
    return this.#nameBits !== 0;
  }

  /** The document that a frame carries, and shows in place of what its address names. */
  get frameSource(): string | undefined {
    return (this.name === "iframe" && this.attribute("srcdoc")) || undefined;
  }

  /** Where an `a` or an `area` leads. SVG has an older name for it. */
  get href(): string | undefined {
    return this.attribute("href") ?? this.attribute("xlink:href");
  }

  attribute(name: string): string | undefined {
    return this.#nameBits & bitOfName(name, 0, name.length) ? this.#valueOf(name) : undefined;
  }

  #valueOf(name: string): string | undefined {
    const spans = this.#spans;
    for (let index = 0; index < spans.length; index += 4) {
      if (spans[index + 1] - spans[index] !== name.length || !hasWordAt(this.#html, spans[index], name)) continue;
      const value = this.#html.slice(spans[index + 2], spans[index + 3]);
      return value.includes("&") ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }
}
