import { ScoutError } from "../base/errors.ts";
import { decodeBody } from "./decoding.ts";
import { type Classification, classify } from "./media-type.ts";
import { withoutAddresses } from "./plain.ts";
import { readText } from "./text.ts";
import type { ConvertedPage, FormatResult, PageSource } from "./types.ts";

export type { ContentLink, ConvertedPage, Heading, PageSection, PageSource } from "./types.ts";

/** A downloaded body in the form asked for. Makes no request, and loads only the libraries that the body needs. */
export async function convertPage(source: PageSource): Promise<ConvertedPage> {
  const { mediaType, kind } = classify(source);
  if (kind === "binary" || kind === "office") {
    throw new ScoutError(
      "PARSE_ERROR",
      `The body is binary (${mediaType}, ${source.bytes.length} bytes) and has no readable form. ` +
        "Only HTML, PDF and text can be read: download it with another tool.",
      { content_type: mediaType },
    );
  }
  const isPlain = source.form === "plain";
  const wants = isPlain ? { ...source.wants, linkPlaces: true } : source.wants;
  const reading = await READERS[kind]({ ...source, wants }, { mediaType, kind });
  const page = { headings: [], sections: new Map(), links: [], ...reading, contentType: mediaType };
  return isPlain ? { ...page, ...withoutAddresses(page) } : page;
}

/** Importing takes a while even when the module is loaded, and a crawl would do it for every page. */
let htmlReader: typeof import("./html/index.ts") | undefined;

const READERS = {
  markdown: readText,
  text: readText,
  data: readText,

  async openapi(source: PageSource): Promise<FormatResult> {
    const { readApiDescription } = await import("./openapi/index.ts");
    return readApiDescription(source);
  },

  async pdf(source: PageSource): Promise<FormatResult> {
    const { readPdf } = await import("./pdf/index.ts");
    return readPdf(source);
  },

  async html(source: PageSource, { mediaType }: Classification): Promise<FormatResult> {
    const { text, encoding, warnings } = decodeBody(source, mediaType === "text/html" ? "html" : "xml");
    if (source.form === "raw") return { content: text, warnings };
    htmlReader ??= await import("./html/index.ts");
    const reading = htmlReader.readHtml(text, source, encoding);
    return { ...reading, warnings: [...warnings, ...reading.warnings] };
  },
};
