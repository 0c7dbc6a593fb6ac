// Splits XML into small documents that are all well-formed exactly if the whole is. The split only has to be right for
// valid XML: the first error lies in some piece, and the strict parser finds it there.

const PIECE_LENGTH = 32 * 1024;
/** The strict parser recurses, so depth is limited. No real sitemap comes near this. */
export const MAX_DEPTH = 1000;

const QUOTED = `(?:"[^"<]*"|'[^'<]*')`;
const TOKEN = new RegExp(
  [
    `<(/?)([^\\s<>/!?"']+)(?![^\\s<>/!?"'])[^<>"']*(?:${QUOTED}[^<>"']*)*>`,
    // Text is taken in bounded runs that cannot end inside `]]>`.
    "[^<&]{0,4095}[^<&\\]]|\\]{1,4096}(?=\\]{3}|[<&])|\\]+[^<&\\]]",
    "&[^<&;]*(?:;|(?=[<&]))",
    "<!--[^]*?-->|<!\\[CDATA\\[[^]*?\\]\\]>|<\\?[^]*?\\?>",
    `<!DOCTYPE(?:[^[>"']|"[^"]*"|'[^']*')*(?:\\[[^]*?\\]\\s*)?>`,
    // A broken tag.
    "<(?![!?])[^<]*(?=<)",
  ].join("|"),
  "y",
);

export interface XmlPiece {
  /** Start tags for the elements that are open before the text. */
  opening: string;
  text: string;
  /** End tags for those that are open after it. */
  closing: string;
}

export class XmlPieces {
  /** The document type declaration, once it has been passed. */
  doctype = "";
  /** What no piece has covered yet. */
  rest = "";
  #scanned = 0;
  /** Text that could not be split is scanned again only when it has doubled, which keeps the time linear. */
  #retryAt = 0;
  #opening = "";
  #hasRoot = false;
  readonly #open: string[] = [];

  get tooDeepIn(): string | undefined {
    return this.#open[MAX_DEPTH];
  }

  /** Whether elements may follow what has been added, and a few levels of them would not nest too deep. */
  get isInContent(): boolean {
    return this.#scanned === this.rest.length && this.#open.length > 0 && this.#open.length < MAX_DEPTH / 2;
  }

  /** Whether a long token, such as a comment, is unfinished. Scanning it repeatedly would be slow. */
  get isInLongToken(): boolean {
    return this.rest.length > 2 * PIECE_LENGTH;
  }

  /** The whole pieces that this text completes. With `isFlushed`, none of it is left for later. */
  *add(text: string, isFlushed: boolean): Generator<XmlPiece> {
    this.rest += text;
    if (this.rest.length < this.#retryAt && !isFlushed) return;
    while (!this.tooDeepIn && this.#passToken()) {
      if (this.#open.length > 0 && (this.#scanned >= PIECE_LENGTH || this.tooDeepIn)) yield this.#cut();
    }
    this.#retryAt = Math.max(2 * this.rest.length, PIECE_LENGTH);
  }

  /** What is left at the end of the document, which must close its elements by itself. */
  last(): XmlPiece {
    return { opening: this.#opening, text: this.rest, closing: "" };
  }

  /** The remaining whole tokens, for when reading stops or skips ahead. There is no piece before the root. */
  interrupted(): XmlPiece | undefined {
    return this.#hasRoot ? this.#cut() : undefined;
  }

  #passToken(): boolean {
    TOKEN.lastIndex = this.#scanned;
    const match = TOKEN.exec(this.rest);
    if (!match) return false;
    this.#scanned = TOKEN.lastIndex;
    const [token, slash, name] = match;
    this.#hasRoot ||= name !== undefined;
    if (slash) this.#open.pop();
    else if (name && !token.endsWith("/>")) this.#open.push(name);
    else if (token.startsWith("<!DOCTYPE")) this.doctype = token;
    return true;
  }

  #cut(): XmlPiece {
    const closing = this.#open.reduce((inner, name) => `</${name}>${inner}`, "");
    const piece = { opening: this.#opening, text: this.rest.slice(0, this.#scanned), closing };
    this.#opening = this.#open.map((name) => `<${name}>`).join("");
    this.rest = this.rest.slice(this.#scanned);
    this.#scanned = 0;
    return piece;
  }
}
