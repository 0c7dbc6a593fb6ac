import { isAscii } from "node:buffer";
import sniffEncoding from "html-encoding-sniffer";
import { ScoutError } from "../errors.ts";

/** Scripts and styles can push a page's charset declaration far down. An ASCII page is not searched this far. */
const MAX_PRESCAN_BYTES = 1024 * 1024;

/** The decoder for a body, from its byte order mark, its Content-Type or its own declaration; else UTF-8. */
export function decoderFor(head: Uint8Array, contentType: string | undefined, syntax: "xml" | "html"): TextDecoder {
  const transportLayerEncodingLabel = contentType?.match(/charset\s*=\s*["']?([^"';\s]+)/i)?.[1];
  const maxPrescanBytes = syntax === "html" && !isAscii(head) ? MAX_PRESCAN_BYTES : undefined;
  const options = { xml: syntax === "xml", maxPrescanBytes, transportLayerEncodingLabel, defaultEncoding: "UTF-8" };
  const encoding = sniffEncoding(head, options);
  if (encoding !== "replacement") return new TextDecoder(encoding);
  throw new ScoutError(
    "PARSE_ERROR",
    "The text names a retired encoding, such as ISO-2022-KR. The site must serve UTF-8.",
  );
}
