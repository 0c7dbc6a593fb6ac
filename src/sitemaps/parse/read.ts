// Turns bytes into a parsed sitemap: unpack, decode, scan, then check the locations. It runs inline or in a worker.
import { ChunkReader, type Chunks } from "../../base/bytes/chunks.ts";
import { decoderFor } from "../../base/bytes/decode.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import { MAX_SITEMAP_BYTES, MIB, tooLarge } from "../../base/limits.ts";
import { normalForm } from "../../urls/normal-form.ts";
import { type Scanner, UrlFlag, type UrlInspection, withScanner } from "../scanner/scanner.ts";
import { type Column, ColumnBuilder, valuesOf } from "./column.ts";
import { checkEntryCount, type Level, type RawFile, reaches, type SitemapFile } from "./file.ts";
import { inspect, mendLocations, nestedRowsOf, oversizedIn } from "./location-checks.ts";
import { isWebPage, type OtherContent, otherContent, syntaxOf } from "./sniff.ts";
import { readLlms, readTextList } from "./text-list.ts";
import { StrictXmlCheck } from "./well-formed.ts";

const DECODE_BATCH = 4096;

/** Normalises the flagged rows. Returns `undefined` if no row changes. */
function normalizedWhereFlagged(loc: Column, flags: Uint8Array): Column | undefined {
  const unusual = UrlFlag.abnormal | UrlFlag.doubtful;
  const builder = new ColumnBuilder();
  let copied = 0;
  for (let from = 0; from < flags.length; from += DECODE_BATCH) {
    const to = Math.min(from + DECODE_BATCH, flags.length);
    let texts: string[] | undefined;
    for (let row = from; row < to; row++) {
      if (!(flags[row] & unusual)) continue;
      texts ??= valuesOf(loc, from, to);
      const url = normalForm(texts[row - from]);
      if (url === texts[row - from]) continue;
      if (copied < row) builder.addFrom(loc, copied, row);
      builder.add(url);
      copied = row + 1;
    }
  }
  if (copied === 0) return undefined;
  builder.addFrom(loc, copied, flags.length);
  return builder.finish();
}

/** `urls` is absent if it would equal `loc`. `inspected` has hashes only if the column is all ASCII. */
function normalize(
  loc: Column,
  inspected: UrlInspection,
  scanner: Scanner,
): Pick<SitemapFile, "urls" | "hashes" | "asciiEscapes"> {
  const encoded = inspected.hashes ? undefined : scanner.percentEncoded(loc);
  const inspection = encoded ? inspect(encoded, scanner, true) : inspected;
  const parsed = normalizedWhereFlagged(encoded ?? loc, inspection.flags);
  const { flags, hashes } = parsed ? scanner.inspectUrls(parsed, true) : inspection;
  return { urls: parsed ?? encoded, hashes, asciiEscapes: flags.map((flag) => flag & UrlFlag.asciiEscape) };
}

const SPACE = 0x20;
const HEAD_BYTES = 128 * 1024;
/** A page's links to its sitemaps may come after long inline styles and scripts. */
const PAGE_HEAD_BYTES = 2 * MIB;
/** How far to look for the root: past a server's error messages, but not through a video that was given by mistake. */
const MAX_PREAMBLE = 16 * MIB;

export interface ReadRequest {
  level: Level;
  /** Where the file came from, to resolve relative locations. A local file has none. */
  address?: string;
  contentType?: string;
  contentEncoding?: string;
  /** The body has neither a length nor chunks, so a connection that breaks looks like its end. */
  isUnframed?: boolean;
}

export type Content = SitemapFile | OtherContent;

/** An empty chunk tells the reader that the download was cut off here. */
export const CUT_OFF = new Uint8Array(0);

export function sitemapTooLarge(): Error {
  return tooLarge("sitemap", MAX_SITEMAP_BYTES, "The site must split it into several files under an index.");
}

async function* asUtf8(chunks: Chunks, decoder: TextDecoder): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Skips any stray server output before the XML declaration. */
function fromDeclaration(head: Buffer): Buffer {
  const start = head.indexOf("<?xml");
  return start > 0 && head[0] < 0x80 ? head.subarray(start) : head;
}

async function scan(chunks: Chunks, scanner: Scanner, level: Level, isBlank: boolean): Promise<RawFile | undefined> {
  scanner.begin(level);
  let scanned = 0;
  for await (const chunk of chunks) {
    scanner.write(chunk);
    checkEntryCount(scanner.rows);
    scanned += chunk.length;
    if (scanned > MAX_PREAMBLE && !scanner.hasRoot && !isBlank) break;
  }
  return scanner.end();
}

type Checked = Omit<SitemapFile, "size" | "isCut">;

function checkLocations(raw: RawFile, scanner: Scanner, { level, address }: ReadRequest): Checked {
  const withHashes = reaches(level, "normalized");
  let inspected = raw.columns.loc && inspect(raw.columns.loc, scanner, withHashes);
  const { columns, faults } = mendLocations(raw, inspected?.flags, address);
  const { loc, child } = columns;
  if (columns !== raw.columns) inspected = loc && inspect(loc, scanner, withHashes);
  const rows = loc?.ends.length ?? 0;
  // Sites mix up the root elements, so the entries decide. A `sitemap` entry takes two bytes in the `child` column.
  const isIndex = rows > 0 ? child?.bytes.length === 2 * rows : raw.format === "sitemapindex";
  const listsPages = !isIndex && (raw.format === "urlset" || raw.format === "sitemapindex" || raw.format === "text");
  return {
    format: raw.format,
    root: raw.root,
    strayLines: raw.strayLines,
    level,
    rows,
    columns,
    isIndex,
    nestedRows: listsPages && inspected ? nestedRowsOf(columns, inspected.flags, address) : [],
    ...(withHashes && loc && inspected && normalize(loc, inspected, scanner)),
    version: loc ? Bun.hash.crc32(loc.bytes) : 0,
    locFaults: faults,
    oversized: oversizedIn(raw.columns),
  };
}

export async function readSitemap(input: Chunks, request: ReadRequest): Promise<Content> {
  const { level, contentType, contentEncoding } = request;
  let inputSize = 0;
  let size = 0;
  let isCutOff = false;
  let endsLine = false;

  async function* watchInput(): AsyncGenerator<Uint8Array> {
    for await (const chunk of input) {
      inputSize += chunk.length;
      if (chunk.length > 0) yield chunk;
      else isCutOff = true;
    }
  }
  const unpacked = new Unpacked(watchInput(), contentEncoding, MAX_SITEMAP_BYTES, sitemapTooLarge);
  async function* watchContent(): AsyncGenerator<Uint8Array> {
    for await (const chunk of unpacked.borrowed()) {
      size += chunk.length;
      endsLine = chunk[chunk.length - 1] < SPACE;
      yield chunk;
    }
  }

  const content = new ChunkReader(watchContent());
  const headBytes = await content.peek(HEAD_BYTES);
  const decoder = decoderFor(fromDeclaration(headBytes), contentType, "xml");
  const head = decoder.decode(headBytes);
  const syntax = syntaxOf(head);
  const start = isWebPage(head) ? decoder.decode(await content.peek(PAGE_HEAD_BYTES)) : head;
  // Compressed data has its own end marker, so only an uncompressed body without a length can be cut unnoticed.
  const mayEndMidLine = (): boolean => request.isUnframed === true && size === inputSize && !endsLine;
  const isCut = (): boolean => isCutOff || unpacked.isCut || mayEndMidLine();

  async function parse(scanner: Scanner, check?: StrictXmlCheck): Promise<SitemapFile | undefined> {
    const watched = check?.watch(content) ?? content;
    const utf8 = decoder.encoding === "utf-8" ? watched : asUtf8(watched, decoder);
    const isBlank = headBytes.every((byte) => byte <= SPACE);
    const isCsv = /\bcsv\b/i.test(contentType ?? "") || /\.csv(?:$|\?)/i.test(request.address ?? "");
    const readText = syntax === "llms" ? readLlms : readTextList;
    const raw = await (syntax === "xml"
      ? scan(utf8, scanner, level, isBlank)
      : readText(utf8, { head, isCsv, withDetails: reaches(level, "details"), isCut }));
    if (!raw) return undefined;
    // An XML file that reached its closing tag is complete, even if the download failed after that.
    const isShort = syntax === "xml" ? !raw.isClosed : isCut();
    return { ...checkLocations(raw, scanner, request), size, isCut: isShort, xmlFault: check?.fault };
  }

  const file = await withScanner((scanner) =>
    level === "strict" && syntax === "xml"
      ? withScanner((second) => parse(scanner, new StrictXmlCheck(decoder.encoding, second.plainRuns.bind(second))))
      : parse(scanner),
  );
  return file ?? otherContent(start);
}
