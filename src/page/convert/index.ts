import { ScoutError } from "../../base/errors.ts";
import { decoderFor } from "../../bytes/decode.ts";
import { classify } from "./media-type.ts";
import { readText } from "./text.ts";
import type { ConvertedPage, PageSource, Reading } from "./types.ts";

export type { ConvertedPage, PageSource } from "./types.ts";

/** A downloaded body in the form asked for. Makes no request, and loads only the libraries that the body needs. */
export async function convertPage(source: PageSource): Promise<ConvertedPage> {
  const { mediaType, kind } = classify(source);
  if (kind === "binary") {
    throw new ScoutError(
      "PARSE_ERROR",
      `The body is binary (${mediaType}, ${source.bytes.length} bytes) and has no readable form. ` +
        "Only HTML, PDF and text can be read: download it with another tool.",
      { content_type: mediaType },
    );
  }
  const reading = await READERS[kind](source, mediaType);
  return { ...reading, contentType: mediaType };
}

const READERS = {
  text: readText,

  async pdf(source: PageSource): Promise<Reading> {
    const { readPdf } = await import("./pdf/index.ts");
    return readPdf(source);
  },

  async html({ bytes, contentType, url, form }: PageSource, mediaType: string): Promise<Reading> {
    const html = decoderFor(bytes, contentType, mediaType === "text/html" ? "html" : "xml").decode(bytes);
    if (form === "raw") return { content: html, warnings: [] };
    const { readHtml } = await import("./html/index.ts");
    return readHtml(html, url, form);
  },
};
