import { isUtf8 } from "node:buffer";
import { decoderFor } from "../base/bytes/decode.ts";
import type { PageSource } from "./types.ts";

const REPLACEMENT = "\ufffd";

/** A body's text, and a warning if some of its bytes are not in its encoding. */
export function decodeBody(
  { bytes, contentType }: PageSource,
  syntax: "html" | "xml",
): { text: string; encoding: string; warnings: string[] } {
  const decoder = decoderFor(bytes, contentType, syntax);
  const [text, { encoding }] = [decoder.decode(bytes), decoder];
  // A page may well have the replacement character itself.
  if (!text.includes(REPLACEMENT) || (encoding === "utf-8" && isUtf8(bytes))) {
    return { text, encoding, warnings: [] };
  }
  const warning = `Some bytes are not valid ${encoding.toUpperCase()} and show as ${REPLACEMENT}: the site names no encoding, or the wrong one.`;
  return { text, encoding, warnings: [warning] };
}
