import { decoderFor } from "../../base/bytes/decode.ts";

export interface HtmlBody {
  bytes: Uint8Array;
  contentType?: string;
}

export function decodeHtml({ bytes, contentType }: HtmlBody): string {
  return decoderFor(bytes, contentType, /xhtml/i.test(contentType ?? "") ? "xml" : "html").decode(bytes);
}
