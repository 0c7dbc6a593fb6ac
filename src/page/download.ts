// Downloads a page politely: robots.txt at every hop, Crawl-delay, and the size limits.

import { ScoutError } from "../base/errors.ts";
import { MAX_PAGE_BYTES, MAX_PDF_BYTES, PATIENCE_MS, tooLarge } from "../base/limits.ts";
import { originOf, shortened } from "../base/urls.ts";
import { ChunkReader, capped } from "../bytes/chunks.ts";
import { Unpacked } from "../bytes/unpack.ts";
import type { Reading } from "../http/cache.ts";
import { type RobotsTxt, robotsTxtOf, robotsUnavailable } from "../http/robots-txt.ts";
import type { Visit } from "../http/visit.ts";
import type { SiteResponse } from "../net/client.ts";
import { followRedirects, type Hop } from "../net/redirects.ts";

const SNIFF_PATIENCE_MS = 100;

const ACCEPT = {
  markdown: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.7",
  html: "text/html, application/xhtml+xml, */*;q=0.8",
};

export interface PageBody {
  bytes: Uint8Array;
  contentType?: string;
  /** The `X-Robots-Tag` and `Link` headers. */
  robotsTag?: string;
  link?: string;
  isCut: boolean;
}

export interface PageOptions {
  prefers: keyof typeof ACCEPT;
  /** A person's own request, or an operator's choice, skips robots.txt. */
  obeysRobots: boolean;
  /** A later piece of a page comes from the copy that the first came from, whatever its age. */
  isLaterPiece?: boolean;
}

function refusal(what: string, limit: number): () => ScoutError {
  return () => tooLarge(what, limit, "Download it with another program.");
}

function checkDeclaredSize(headers: Headers, what: string, limit: number): void {
  if (Number(headers.get("content-length")) > limit) throw refusal(what, limit)();
}

async function read({ headers, body, redirect }: SiteResponse): Promise<Reading<Hop<PageBody>>> {
  if (redirect) return { value: { redirect }, bytes: 0 };
  const header = (name: string): string | undefined => headers.get(name) ?? undefined;
  const type = header("content-type") ?? "";
  const claimsPdf = /^\s*application\/(?:x-)?pdf/i.test(type);
  // Where the headers settle it, the refusal does not wait for the body.
  if (/html/i.test(type)) checkDeclaredSize(headers, "page", MAX_PAGE_BYTES);
  const unpacked = new Unpacked(body, header("content-encoding"), MAX_PDF_BYTES, refusal("PDF", MAX_PDF_BYTES));
  const content = new ChunkReader(unpacked);
  const isPdf = claimsPdf || /^\s*%PDF-\d/.test((await content.peek(64, SNIFF_PATIENCE_MS)).toString("latin1"));
  const [what, limit] = isPdf ? (["PDF", MAX_PDF_BYTES] as const) : (["page", MAX_PAGE_BYTES] as const);
  checkDeclaredSize(headers, what, limit);
  const bytes = Buffer.concat(await Array.fromAsync(capped(content, limit, refusal(what, limit))));
  const page = { bytes, contentType: header("content-type"), robotsTag: header("x-robots-tag"), link: header("link") };
  return { value: { arrived: { ...page, isCut: unpacked.isCut } }, bytes: bytes.length, isFlawed: unpacked.isCut };
}

/** Downloads pages for one call, asking for each origin's robots.txt once. */
export class PageDownloader {
  readonly #visit: Visit;
  readonly #options: PageOptions;
  readonly #robots = new Map<string, Promise<RobotsTxt>>();

  constructor(visit: Visit, options: PageOptions) {
    this.#visit = visit;
    this.#options = options;
  }

  /** Throws if robots.txt forbids the URL, and otherwise gives the seconds to keep between requests. */
  async #permit(url: string): Promise<number> {
    if (!this.#options.obeysRobots) return 0;
    const origin = originOf(url);
    if (!this.#robots.has(origin)) this.#robots.set(origin, robotsTxtOf(origin, this.#visit));
    const robots = await (this.#robots.get(origin) as Promise<RobotsTxt>);
    if (robots.isUnavailable) throw robotsUnavailable(robots, "The page was not requested.");
    const rules = robots.file.forAgent(this.#visit.services.userAgent);
    const refused = rules.refusal(url);
    if (!refused) return rules.crawlDelay ?? 0;
    const rule = shortened(refused.rule);
    const message = `${robots.url} forbids ${shortened(url)} by "${rule}" on line ${refused.line}. Choose another page; a person can still ask for this one with the fetch prompt.`;
    throw new ScoutError("UPSTREAM_ERROR", message, {
      reason: "robots_disallowed",
      rule,
      line: refused.line,
      robots_url: robots.url,
    });
  }

  /** One hop: the page, or where it redirects. */
  async hop(address: string): Promise<Hop<PageBody>> {
    const { call, services, reroute } = this.#visit;
    const { prefers, isLaterPiece } = this.#options;
    const url = reroute(address);
    const delaySeconds = await this.#permit(url);
    const copy = await this.#visit.download<Hop<PageBody>>({
      kind: `page as ${prefers}`,
      url,
      accept: ACCEPT[prefers],
      isPinned: isLaterPiece ? () => true : undefined,
      read,
      prepare: (signal) =>
        services.client.keepDelay(url, delaySeconds * 1000, Math.min(call.remainingMs, PATIENCE_MS), signal),
    });
    this.#visit.use(copy);
    return copy.value;
  }

  download(start: string): Promise<PageBody & { url: string }> {
    return followRedirects(start, async (url) => {
      const hop = await this.hop(url);
      return "redirect" in hop ? hop : { arrived: { ...hop.arrived, url } };
    });
  }
}
