import { decoderFor } from "../base/bytes/decode.ts";
import { isApiDescription } from "./openapi/detect.ts";
import type { PageSource } from "./types.ts";

/** `data` is text for programs, such as XML or JSON. `office` is a file of a word processor or the like. */
export type DocumentKind = "html" | "markdown" | "text" | "pdf" | "openapi" | "office" | "data" | "binary";

/** A page is what a person reads, as opposed to data, pictures and downloads. */
export const KINDS: Record<DocumentKind, { isPage: boolean; hasText: boolean; hasLinks: boolean }> = {
  html: { isPage: true, hasText: true, hasLinks: true },
  markdown: { isPage: true, hasText: true, hasLinks: true },
  text: { isPage: true, hasText: true, hasLinks: false },
  pdf: { isPage: true, hasText: true, hasLinks: false },
  openapi: { isPage: true, hasText: true, hasLinks: false },
  office: { isPage: true, hasText: false, hasLinks: false },
  data: { isPage: false, hasText: true, hasLinks: false },
  binary: { isPage: false, hasText: false, hasLinks: false },
};

export interface Classification {
  mediaType: string;
  kind: DocumentKind;
}

const SAMPLE_BYTES = 4096;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+/;
/** What servers send when they do not know. */
const GENERIC = /\/(?:octet-stream|unknown|binary|(?:x-|force-)?download)$/;
const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml|javascript)$/;
const MEDIA = /^(?:image|audio|video|font)\//;

const MARKDOWN_PATH = /^[^?#]*(?:\.(?:mdx?|markdown)|\/llms(?:-full)?\.txt)(?:[?#]|$)/i;
const KINDS_BY_TYPE: [RegExp, DocumentKind][] = [
  [HTML_TYPE, "html"],
  [/^application\/(?:x-)?pdf$/, "pdf"],
  [/markdown|mdx/, "markdown"],
  [/^text\/plain$/, "text"],
  [/^application\/(?:msword|rtf|vnd\.(?:ms-|openxml|oasis))/, "office"],
  [MEDIA, "binary"],
  [TEXT_TYPE, "data"],
];
/** For files that a server sends with no type, or with one that nobody knows. */
const KINDS_BY_PATH: [RegExp, DocumentKind][] = [
  [MARKDOWN_PATH, "markdown"],
  [/^[^?#]*\.html?(?:\?|$)/i, "html"],
  [/^[^?#]*\.pdf(?:\?|$)/i, "pdf"],
  [/^[^?#]*\.txt(?:\?|$)/i, "text"],
  [/^[^?#]*\.(?:xml|json|ya?ml|toml|csv|tsv|rss|atom)(?:\?|$)/i, "data"],
];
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

const [LESS_THAN, ...BLANKS] = Buffer.from("< \t\r\n");

function mediaTypeIn(contentType: string | undefined): string | undefined {
  return contentType?.trim().toLowerCase().match(MEDIA_TYPE)?.[0];
}

/** What a body is likely to be, by its type and its address. Undefined where only its bytes can tell. */
export function expectedKind(contentType: string | undefined, url: string): DocumentKind | undefined {
  const mediaType = mediaTypeIn(contentType);
  const byType = KINDS_BY_TYPE.find(([pattern]) => pattern.test(mediaType ?? ""))?.[1];
  if (byType && (byType === "html" || !mediaType?.startsWith("text/") || !MARKDOWN_PATH.test(url))) return byType;
  return KINDS_BY_PATH.find(([pattern]) => pattern.test(url))?.[1] ?? (mediaType ? "binary" : undefined);
}

/** Templates often leave blank lines before the first tag. */
export function beginsWithTag(bytes: Uint8Array): boolean {
  return bytes[0] === LESS_THAN || bytes.find((byte) => !BLANKS.includes(byte)) === LESS_THAN;
}

/** What a body is. The header decides, unless it is missing or generic, or the bytes plainly contradict it. */
export function classify({
  bytes,
  contentType,
  url,
}: Pick<PageSource, "bytes" | "contentType" | "url">): Classification {
  const named = mediaTypeIn(contentType);
  // Nearly every page of a crawl is plainly HTML, and needs no closer look.
  if (named === "text/html" && beginsWithTag(bytes)) return { mediaType: named, kind: "html" };
  const declared = named && !GENERIC.test(named) ? named : undefined;
  const head = bytes.subarray(0, SAMPLE_BYTES);
  const latin1 = Buffer.from(head).toString("latin1");
  const isPdf = declared === "application/pdf" ? latin1.includes("%PDF-") : /^\s*%PDF-\d/.test(latin1);
  if (isPdf) return { mediaType: "application/pdf", kind: "pdf" };

  const signed = SIGNATURES.find(([signature]) => signature.test(latin1))?.[1];
  const binary = expectedKind(declared, url) === "office" ? "office" : "binary";
  if (signed) return { mediaType: declared && !TEXT_TYPE.test(declared) ? declared : signed, kind: binary };

  const text = decoderFor(head, contentType, "xml").decode(head);
  const claimsText = declared !== undefined && TEXT_TYPE.test(declared);
  const toleratedControls = text.length * (claimsText ? 0.05 : 0.002) + (claimsText ? 2 : 0);
  if (
    (text.replaceAll("\u001b", "").match(CONTROL)?.length ?? 0) > toleratedControls ||
    (declared && !claimsText && MEDIA.test(declared))
  ) {
    return { mediaType: declared && !claimsText ? declared : "application/octet-stream", kind: binary };
  }
  // A "PDF" that is text is as a rule a login or error page.
  const mediaType = declared && declared !== "application/pdf" ? declared : sniffText(text, url);
  const kind = expectedKind(mediaType, url) ?? "text";
  // Front matter looks like YAML, and may well have a key named `openapi`.
  if (kind !== "markdown" && isApiDescription(text, () => decoderFor(bytes, contentType, "xml").decode(bytes)))
    return { mediaType, kind: "openapi" };
  return { mediaType, kind: kind === "binary" || kind === "office" || kind === "pdf" ? "data" : kind };
}

function sniffText(text: string, url: string): string {
  const start = text.replace(PROLOGUE, "");
  // Markdown may well begin with a tag.
  if (MARKDOWN_PATH.test(url) && !/^<(?:!doctype|html)/i.test(start)) return "text/plain";
  if (HTML_START.test(start)) return "text/html";
  if (/^\s*<\?xml/.test(text)) return "application/xml";
  return /^(?:\{\s*["}]|\[\s*["{[\]])/.test(start) ? "application/json" : "text/plain";
}
