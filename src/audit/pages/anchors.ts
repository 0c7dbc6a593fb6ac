// Where a link's fragment leads. https://html.spec.whatwg.org/#the-indicated-part-of-the-document
import querystring from "node:querystring";
import { countUpTo } from "../../base/sorted.ts";

/** The top of the page, and what only a script understands: routes, and state such as `#page=2`. */
const NAMES_NO_ELEMENT = /^(?:top)?$|^[/!?]|=/i;
/** Source listings have an anchor for each line, and a script that marks a range like `#L10-L20`. */
const LINE_RANGE = /^(L?\d+)-L?\d+$/;

/** The fragment of a link, if an element must have it. A text directive is no part of it. */
export function anchorIn(fragment: string): string | undefined {
  const directive = fragment.indexOf(":~:");
  const name = directive < 0 ? fragment : fragment.slice(0, directive);
  return NAMES_NO_ELEMENT.test(name) ? undefined : name;
}

/** The anchors of one page, in four bytes each. */
export class Anchors {
  readonly #hashes: Uint32Array;

  constructor(names: Set<string>) {
    this.#hashes = Uint32Array.from(names, (name) => Bun.hash.xxHash32(name)).sort();
  }

  get bytes(): number {
    return this.#hashes.byteLength;
  }

  has(fragment: string): boolean {
    if (this.#hasName(fragment) || this.#hasName(querystring.unescape(fragment))) return true;
    const firstLine = LINE_RANGE.exec(fragment)?.[1];
    return firstLine !== undefined && this.#hasName(firstLine);
  }

  #hasName(name: string): boolean {
    const hash = Bun.hash.xxHash32(name);
    return this.#hashes[countUpTo(this.#hashes, hash) - 1] === hash;
  }
}
