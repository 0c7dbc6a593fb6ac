// A page's links, anchors and signals. Builds no tree, and is quick enough for the main thread.
import { decoderFor } from "../../base/bytes/decode.ts";
import { type Syntax, syntaxOf, tokenize } from "../markup/tokenizer.ts";
import { LOADING_LINE, type MainPart } from "./main-part.ts";
import { FactsReader } from "./reader.ts";
import type { PageFacts, Wants } from "./types.ts";
import { VisibleText } from "./visible-text.ts";
export interface HtmlBody {
  bytes: Uint8Array;
  contentType?: string;
}

function decoderOf({ bytes, contentType }: HtmlBody): TextDecoder {
  return decoderFor(bytes, contentType, syntaxOf(contentType));
}

/** `url` is the page's address after redirects. */
export function scanFacts(html: string, url: string, wants: Wants = {}, encoding?: string, syntax?: Syntax): PageFacts {
  const reader = new FactsReader(html, url, wants, encoding);
  tokenize(html, reader, syntax);
  return reader.facts();
}

export function readFacts(body: HtmlBody, url: string, wants?: Wants): PageFacts {
  const decoder = decoderOf(body);
  return scanFacts(decoder.decode(body.bytes), url, wants, decoder.encoding, syntaxOf(body.contentType));
}

const SPINNER = /aria-busy="true"| class="[^"]{0,200}?\b(?:spinner|skeleton|shimmer|loader|preparing)\b/i;

/** What a browser shows of a page at one moment. */
export interface ShownText {
  length: number;
  /** Equal for the same text, digits aside. */
  digest: number;
  main: MainPart;
  /** Some part says or shows that it is loading, however long the rest is. */
  hasSpinner: boolean;
}

export function shownTextOf(html: string): ShownText {
  const text = new VisibleText(html, true);
  tokenize(html, {
    open: (tag) => text.open(tag),
    text: (start, end) => text.add(start, end),
    close: (name) => text.close(name),
  });
  const hasSpinner =
    SPINNER.test(html) || html.matchAll(/>([^<>]{4,60})</g).some(([, line]) => LOADING_LINE.test(line.trim()));
  return { length: text.length, digest: text.fingerprint, main: text.main, hasSpinner };
}

/** The text between a page's tags, one run a line, without scripts and styles. References stay as written. */
export function textLinesOf(body: HtmlBody): string {
  const html = decoderOf(body).decode(body.bytes);
  const lines: string[] = [];
  tokenize(
    html,
    {
      open(tag) {
        if (tag.name === "title") lines.push(tag.rawText ?? "");
      },
      text: (start, end) => lines.push(html.slice(start, end)),
      close() {},
    },
    syntaxOf(body.contentType),
  );
  return lines.join("\n");
}
