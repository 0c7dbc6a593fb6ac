// One hop or one page, with failures thrown.

import { type DownloadedPage, PageDownloader as Downloader, type PageOptions } from "../http/pages.ts";
import type { Visit } from "../http/visit.ts";
import type { Hop } from "../net/redirects.ts";

export type { PageOptions };

export interface PageBody {
  bytes: Uint8Array;
  contentType?: string;
  /** The `X-Robots-Tag` and `Link` headers. */
  robotsTag?: string;
  link?: string;
  isCut: boolean;
}

export class PageDownloader {
  readonly #pages: Downloader;

  constructor(visit: Visit, options: PageOptions) {
    this.#pages = new Downloader(visit, { ...options, usesCache: true });
  }

  async hop(address: string): Promise<Hop<PageBody>> {
    const outcome = await this.#pages.download(address, { follows: () => false });
    if (outcome.kind === "failed") throw outcome.error;
    if (outcome.kind === "vetoed") return { redirect: outcome.next };
    const { headers, ...page } = outcome as DownloadedPage;
    const [robotsTag, link] = ["x-robots-tag", "link"].map((name) => headers.get(name) ?? undefined);
    return { arrived: { ...page, robotsTag, link } };
  }

  async download(start: string): Promise<PageBody & { url: string }> {
    const outcome = await this.#pages.download(start);
    if (outcome.kind === "failed") throw outcome.error;
    return outcome as DownloadedPage;
  }
}
