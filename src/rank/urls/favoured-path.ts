import { decoded } from "../../base/url-text.ts";
import { FIELD_BITS, FIELD_MASK, Field, PathLayout } from "../words/path-layout.ts";
import { type Corpus, segmentEndBit } from "./corpus.ts";

/** The path of the URL that the user gave, as the words that pages under it begin with. */
export class FavouredPath {
  readonly namesEdition: boolean;
  private readonly words: number[];

  constructor(
    private readonly corpus: Corpus,
    path: string,
  ) {
    const text = decoded(path.startsWith("/") ? path : `/${path}`);
    const layout = new PathLayout();
    layout.read(text);
    const words = layout.count === 0 ? [] : corpus.reader.words(text.slice(0, layout.starts[layout.count] - 1));
    this.words = words.map((word) => corpus.vocabulary.idOf(word));
    this.namesEdition = layout.version !== "" || layout.language !== "";
  }

  holds(page: number): boolean {
    if (this.words.length === 0) return false;
    const { tokens, spans, segmentEnds } = this.corpus;
    // /docs-old begins with the same word as /docs, and is not under it.
    const endBit = segmentEndBit(this.words.length);
    if ((segmentEnds[page] & endBit) !== endBit) return false;
    const end = spans[2 * page + 1];
    let at = spans[2 * page];
    while (at < end && (tokens[at] & FIELD_MASK) >= Field.Subdomain) at++;
    for (const word of this.words) if (at >= end || tokens[at++] >>> FIELD_BITS !== word) return false;
    return true;
  }
}
