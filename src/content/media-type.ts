import { decoderFor } from "../base/bytes/decode.ts";
import type { PageSource } from "./types.ts";

export interface Classification {
  mediaType: string;
  kind: "html" | "pdf" | "text" | "binary";
}

const SAMPLE_BYTES = 4096;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+/;
/** What servers send when they do not know. */
const GENERIC = /\/(?:octet-stream|unknown|binary|(?:x-|force-)?download)$/;
const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml|javascript)$/;
const MEDIA = /^(?:image|audio|video|font)\//;

/** An XML declaration and comments may come before the first tag. */
const PROLOGUE = /^(?:\s|<\?[^>]*>|<!--.*?-->)*/s;
const HTML_START =
  /^<(?:!doctype\s+html|html|head|body|meta|title|link|script|style|iframe|h[1-6]|div|p|a|b|br|font|table|ul|ol|pre|main|article|section|header|nav|span|center)[\s/>]/i;
/** Control characters that text does not hold; white space is fine, and so is the escape of coloured logs. */
const CONTROL = /[^\P{Cc}\t\n\v\f\r\u007f-\u009f]/gu;

const SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^PK\p{Cc}{2}/u, "application/zip"],
];

/** What a body is. The header decides, unless it is missing or generic, or the bytes plainly contradict it. */
export function classify({ bytes, contentType }: PageSource): Classification {
  const named = contentType?.trim().toLowerCase().match(MEDIA_TYPE)?.[0];
  const declared = named && !GENERIC.test(named) ? named : undefined;
  const head = bytes.subarray(0, SAMPLE_BYTES);
  const latin1 = Buffer.from(head).toString("latin1");
  const isPdf = declared === "application/pdf" ? latin1.includes("%PDF-") : /^\s*%PDF-\d/.test(latin1);
  if (isPdf) return { mediaType: "application/pdf", kind: "pdf" };

  const signed = SIGNATURES.find(([signature]) => signature.test(latin1))?.[1];
  if (signed) return { mediaType: declared && !TEXT_TYPE.test(declared) ? declared : signed, kind: "binary" };

  const text = decoderFor(head, contentType, "xml").decode(head);
  const claimsText = declared !== undefined && TEXT_TYPE.test(declared);
  const toleratedControls = text.length * (claimsText ? 0.05 : 0.002) + (claimsText ? 2 : 0);
  if (
    (text.replaceAll("\u001b", "").match(CONTROL)?.length ?? 0) > toleratedControls ||
    (declared && !claimsText && MEDIA.test(declared))
  ) {
    return { mediaType: declared && !claimsText ? declared : "application/octet-stream", kind: "binary" };
  }
  // A "PDF" that is text is as a rule a login or error page.
  const mediaType = declared && declared !== "application/pdf" ? declared : sniffText(text);
  return { mediaType, kind: HTML_TYPE.test(mediaType) ? "html" : "text" };
}

function sniffText(text: string): string {
  const start = text.replace(PROLOGUE, "");
  if (HTML_START.test(start)) return "text/html";
  if (/^\s*<\?xml/.test(text)) return "application/xml";
  return /^(?:\{\s*["}]|\[\s*["{[\]])/.test(start) ? "application/json" : "text/plain";
}
