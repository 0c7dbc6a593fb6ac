// Reads a page's bytes within the size limits.

import { ChunkReader, type Chunks, chunksOf } from "../../base/bytes/chunks.ts";
import { decoderFor } from "../../base/bytes/decode.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import type { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, MAX_PDF_BYTES, tooLarge } from "../../base/limits.ts";
import { beginsWithTag } from "../../content/media-type.ts";
import type { SiteResponse } from "../../net/client.ts";
import type { PageBody, StartTest } from "./fetcher.ts";
import type { PageRoom } from "./room.ts";

const SNIFF_BYTES = 64;
const SNIFF_PATIENCE_MS = 100;
const START_BYTES = 512;
const LIMITS = { page: MAX_PAGE_BYTES, PDF: MAX_PDF_BYTES };
const END_OF_HTML = /<\/(?:html|body)\s*>/i;
const TAIL_BYTES = 16 * 1024;

type Kind = keyof typeof LIMITS;

function refusal(kind: Kind): ScoutError {
  return tooLarge(kind, LIMITS[kind], "Download it with another program.");
}

async function kindOf(contentType: string, content: ChunkReader): Promise<Kind> {
  if (/^\s*application\/(?:x-)?pdf/i.test(contentType)) return "PDF";
  return /^\s*%PDF-\d/.test((await content.peek(SNIFF_BYTES, SNIFF_PATIENCE_MS)).toString("latin1")) ? "PDF" : "page";
}

/** While it waits for room, the site's bytes stay in the connection's buffers. */
async function joined(content: Chunks, kind: Kind, declaredBytes: number, room?: PageRoom): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of content) {
    length += chunk.length;
    if (length > LIMITS[kind]) throw refusal(kind);
    chunks.push(chunk);
    await room?.admit(length, declaredBytes);
  }
  room?.settle(length);
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, length);
}

/** End tags are optional, but a page that opened `html` and stops in the middle of its text was cut. */
function stopsMidway(bytes: Uint8Array): boolean {
  const tail = Buffer.from(bytes.subarray(-TAIL_BYTES)).toString("latin1");
  return (
    /<html/i.test(Buffer.from(bytes.subarray(0, 1024)).toString("latin1")) &&
    !END_OF_HTML.test(tail) &&
    !/>\s*$/.test(tail)
  );
}

export async function readPageBody(
  { headers, body, arrivedBody, isUnframed }: Pick<SiteResponse, "headers" | "body" | "arrivedBody" | "isUnframed">,
  room?: PageRoom,
  wantsRest?: StartTest,
): Promise<PageBody | undefined> {
  const contentType = headers.get("content-type") ?? "";
  const encoding = headers.get("content-encoding") ?? undefined;
  const declaredBytes = Number(headers.get("content-length"));
  const isHtml = /html/i.test(contentType);
  // Where the headers settle it, the refusal does not wait for the body.
  if (isHtml && declaredBytes > LIMITS.page) throw refusal("page");
  // Most pages of a crawl are plainly HTML, and need no unpacking, sniffing or copy.
  const isPlain = (start: Uint8Array): boolean => isHtml && !encoding && beginsWithTag(start);
  const arrived = arrivedBody?.();
  if (arrived && isPlain(arrived)) return { bytes: arrived, isCut: false };
  const sent = new ChunkReader(arrived ? chunksOf(arrived) : body);
  if (isPlain(await sent.peek(1))) {
    const bytes = await joined(sent, "page", declaredBytes, room);
    return { bytes, isCut: isUnframed && stopsMidway(bytes) };
  }
  const unpacked = new Unpacked(sent, encoding, LIMITS.PDF, () => refusal("PDF"));
  const content = new ChunkReader(unpacked);
  if (wantsRest) {
    const start = await content.peek(START_BYTES);
    if (!wantsRest(decoderFor(start, contentType, "xml").decode(start))) return undefined;
  }
  const kind = await kindOf(contentType, content);
  if (declaredBytes > LIMITS[kind]) throw refusal(kind);
  const bytes = await joined(content, kind, 0, room);
  return { bytes, isCut: unpacked.isCut || (isUnframed && !encoding && stopsMidway(bytes)) };
}
