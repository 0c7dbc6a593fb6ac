// How much the page reader makes of a body. Each caller pays only for what it asks for.

import { decoderFor } from "../../base/bytes/decode.ts";
import type { Call } from "../../base/call.ts";
import type { PageConverter } from "../../content/converter.ts";
import type { PageText } from "../../content/document.ts";
import { documentOf } from "../../content/document.ts";
import { readFacts, textLinesOf } from "../../content/facts/index.ts";
import type { Wants } from "../../content/facts/types.ts";
import type { DocumentKind } from "../../content/media-type.ts";
import { KINDS } from "../../content/media-type.ts";
import type { Viewed } from "./fetcher.ts";
import type { PageAnswer } from "./record.ts";

export interface Body {
  url: string;
  bytes: Uint8Array;
  contentType: string | undefined;
  kind: DocumentKind;
}

export type Examined<Content> = Partial<Pick<PageAnswer<Content>, "facts" | "content" | "fingerprint" | "text">>;

export interface Detail<Content = unknown> {
  /** The kinds whose bodies are downloaded and examined. Without it, all. */
  kinds?: ReadonlySet<DocumentKind>;
  /** For a page that only loads a viewer: what is wanted of that which it shows, and of its own markup. */
  viewed?: Viewed & { markup?: Wants };
  examine(body: Body, call: Call): Examined<Content> | Promise<Examined<Content>>;
}

function kindsWith(test: (traits: (typeof KINDS)[DocumentKind]) => boolean): Set<DocumentKind> {
  return new Set((Object.keys(KINDS) as DocumentKind[]).filter((kind) => test(KINDS[kind])));
}

/** Only the status and the headers. */
export const STATUS: Detail<never> = { kinds: new Set(), examine: () => ({}) };

/** The signals of HTML, and what else is wanted of its markup. */
export function htmlFacts(wants: Wants): Detail<never> {
  return {
    kinds: new Set(["html"]),
    viewed: { text: "none", links: wants.links === true, markup: wants },
    examine: (body) => ({ facts: readFacts(body, body.url, wants), text: () => textLinesOf(body) }),
  };
}

const HTML_LINKS = htmlFacts({ links: true });

async function markdownLinks({ bytes, contentType, url }: Body): Promise<Examined<never>> {
  const { markdownFacts } = await import("../../content/text.ts");
  const text = decoderFor(bytes, contentType, "xml").decode(bytes);
  return { facts: markdownFacts(text, url, { links: true }), text: () => text };
}

/** What a crawl needs of every kind of page that has links. */
export const LINKS: Detail<never> = {
  // Only its body tells an API's description, which is a page, from other data.
  kinds: kindsWith(({ hasLinks }) => hasLinks).add("openapi"),
  viewed: { text: "none" },
  examine(body, call) {
    if (body.kind === "openapi") return {};
    return body.kind === "html" ? HTML_LINKS.examine(body, call) : markdownLinks(body);
  },
};

/** The main text and the links of each page. `withData` adds the text of files that are no pages, such as XML. */
export function mainText(converter: PageConverter, { withData = false, withMetadata = false } = {}): Detail<PageText> {
  const wants = { metadata: withMetadata };
  return {
    kinds: kindsWith(({ hasText, isPage }) => hasText && (isPage || withData)),
    async examine({ url, bytes, contentType }, call) {
      const { text, fingerprint, facts } = await converter.extract({ url, bytes, contentType, wants }, call.signal);
      return { facts, content: text, fingerprint, text: () => documentOf(text).content };
    },
  };
}
