// Turns the response to a sitemap request into a file, a redirect or a miss.

import { ChunkReader, type Chunks } from "../../base/bytes/chunks.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_SITEMAP_BYTES, MIB, sizeAsJson } from "../../base/limits.ts";
import type { Blocker } from "../../content/facts/types.ts";
import type { SiteResponse } from "../../net/client.ts";
import { isCutOff } from "../../net/failures.ts";
import { botCheckIn } from "../../net/http/bot-check.ts";
import type { Cacheable } from "../../net/http/cache.ts";
import type { Hop } from "../../net/redirects.ts";
import { buffersOf, type Level, type SitemapFile } from "../parse/file.ts";
import { CUT_OFF, type ReadRequest, sitemapTooLarge } from "../parse/read.ts";
import type { SitemapReader } from "../parse/reader.ts";
import { notASitemap, type OtherContent } from "../parse/sniff.ts";
import type { NamedFiles, OpenedFile, SentBody } from "./files.ts";

/** Any further feeds are those of tags or comments. Sitemaps are not limited. */
const MAX_NAMED_FEEDS = 10;
const MAX_KEPT_BYTES = 2 * MIB;
const EXAMPLE_BYTES = 200;

interface Miss {
  miss: ScoutError;
  status?: number;
  named?: NamedFiles;
  blocker?: Blocker;
  sent?: SentBody;
}

export type Arrival = OpenedFile | Miss;

interface FileRequest {
  url: string;
  level: Level;
  typeOnly: boolean;
  /** Keep a small body that is not an XML sitemap, since it may be a crawl's start page. */
  keepsPage: boolean;
  signal: AbortSignal;
}

export function memoryOf(file: SitemapFile): number {
  const faults = [...Object.values(file.locFaults), file.strayLines];
  const examples = faults.reduce((sum, fault) => sum + (fault?.examples.length ?? 0), 0);
  return buffersOf(file).reduce((sum, { byteLength }) => sum + byteLength, examples * EXAMPLE_BYTES);
}

async function missOf(content: OtherContent, url: string, status: number): Promise<Miss> {
  const miss = notASitemap(content);
  if (content.html === undefined) return { miss };
  const { scanFacts } = await import("../../content/facts/index.ts");
  const { sitemaps, feeds, blocker } = scanFacts(content.html, url).signals;
  // A copy, since slices would keep the page's text alive.
  const named = structuredClone({
    sitemaps: [...new Set(sitemaps)],
    feeds: [...new Set(feeds)].slice(0, MAX_NAMED_FEEDS),
  });
  return { miss, status, blocker, named };
}

async function readBody(response: SiteResponse, reader: SitemapReader, asked: FileRequest): Promise<Arrival> {
  const { headers, status } = response;
  if (Number(headers.get("content-length")) > MAX_SITEMAP_BYTES) throw sitemapTooLarge();
  const request: ReadRequest = {
    level: asked.level,
    address: asked.url,
    contentType: headers.get("content-type") ?? undefined,
    contentEncoding: headers.get("content-encoding") ?? undefined,
    isUnframed: response.isUnframed,
  };
  let breakage: unknown;
  let sent: SentBody | undefined;
  /** On the last attempt, a body that is cut off yields what did arrive. */
  async function* whatArrives(): Chunks {
    try {
      const chunks: Uint8Array[] = [];
      let room = asked.keepsPage ? MAX_KEPT_BYTES : -1;
      for await (const chunk of response.body) {
        room -= chunk.length;
        if (room >= 0) chunks.push(chunk);
        yield chunk;
      }
      if (room >= 0) sent = { bytes: Buffer.concat(chunks), isUnframed: response.isUnframed };
    } catch (error) {
      if (!response.isLastTry || !isCutOff(error)) throw error;
      breakage = error;
      yield CUT_OFF;
    }
  }
  const body = new ChunkReader(whatArrives());
  try {
    const start = asked.typeOnly ? await reader.readStart(body, request) : undefined;
    const content = start ?? (await reader.read(body, request, asked.signal));
    if (breakage && !("format" in content && content.rows > 0)) throw breakage;
    if (!("format" in content)) return { ...(await missOf(content, asked.url, status)), sent };
    const isText = content.format === "llms" || content.format === "text";
    return { file: content, isStartOnly: start !== undefined, sent: isText ? sent : undefined };
  } catch (error) {
    throw breakage ?? error;
  } finally {
    body.close();
  }
}

/** Some sites, such as WordPress without posts, send a valid sitemap with status 404. Any other failure is thrown. */
async function readFailure(response: SiteResponse, reader: SitemapReader, asked: FileRequest): Promise<Arrival> {
  if (response.status !== 404) throw (await botCheckIn(response, asked.url)) ?? response.failure;
  const arrival = await readBody(response, reader, asked).catch(() => undefined);
  const file = arrival && "file" in arrival ? arrival.file : undefined;
  if (!file?.rows || (file.format !== "urlset" && file.format !== "sitemapindex")) throw response.failure;
  if (asked.level !== "strict") return { ...arrival, file, hasStatus404: true };
  // A search engine ignores a file that comes with a 404, so the audit's strict level does too.
  const { code, marked, details } = response.failure as ScoutError;
  throw new ScoutError(code, marked, { ...details, is_sitemap: true });
}

export async function readResponse(
  response: SiteResponse,
  reader: SitemapReader,
  asked: FileRequest,
): Promise<Cacheable<Hop<Arrival>>> {
  const { redirect, failure } = response;
  if (redirect) return { value: { redirect, status: response.status }, bytes: 0 };
  const arrived = await (failure ? readFailure : readBody)(response, reader, asked);
  const sentBytes = arrived.sent?.bytes.length ?? 0;
  if ("miss" in arrived) {
    const bytes = sentBytes + sizeAsJson(arrived.named ?? []);
    return { value: { arrived }, bytes, isFlawed: arrived.blocker === "bot_check" };
  }
  return {
    value: { arrived },
    bytes: sentBytes + memoryOf(arrived.file),
    buffers: buffersOf(arrived.file),
    isFlawed: arrived.file.isCut,
  };
}
