// A live site's addresses, and how its pages are asked for.

import type { Call } from "../../base/call.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import type { PageLink, Wants } from "../../content/facts/types.ts";
import type { BrowserServices } from "../../crawl/page/browser-fetcher.ts";
import { BrowserFetcher } from "../../crawl/page/browser-fetcher.ts";
import { CatchAll } from "../../crawl/page/catch-all.ts";
import type { FetcherOptions } from "../../crawl/page/http-fetcher.ts";
import type { PageRecord, Redirection } from "../../crawl/page/record.ts";
import { ListRun } from "../../crawl/run/list-run.ts";
import { tidied } from "../../urls/names.ts";
import { comparable } from "../values.ts";
import { answerOf } from "./answers.ts";
import type { LinkTarget, Naming, SiteGraph } from "./graph.ts";

export interface Asking {
  graph: SiteGraph;
  /** Whether a redirect to this address of the site may be followed. By default all are. */
  mayFollow?(address: string): boolean;
  /** Whether the links of the page that answers are wanted. */
  wantsLinksOf?(page: LinkTarget): boolean;
}

export class LiveSite implements Naming {
  readonly catchAll: CatchAll;
  readonly #atOnce: number;
  readonly #reroute: (url: string) => string;
  readonly #sites = new Set<string>();

  constructor(
    services: BrowserServices,
    http: FetcherOptions & Required<Pick<FetcherOptions, "reroute">>,
    wants: Wants,
  ) {
    this.catchAll = new CatchAll(new BrowserFetcher(services, http), wants);
    this.#atOnce = services.concurrency;
    this.#reroute = http.reroute;
  }

  /** Makes an origin and its twins the site's own, so that they may be contacted. */
  addOrigin(origin: string): void {
    this.#sites.add(siteOf(originOf(this.#reroute(`${origin}/`))));
  }

  addressOf(url: string): string {
    return comparable(this.#reroute(url));
  }

  isOwn(address: string): boolean {
    return this.#sites.has(siteOf(originOf(address)));
  }

  sourceOf(address: string): string {
    return address;
  }

  shown(url: string): string {
    return url;
  }

  /** Enters a page's answer in the graph, and perhaps its links. */
  record(graph: SiteGraph, target: LinkTarget, page: PageRecord, withLinks: boolean): void {
    graph.record(target, answerOf(page));
    if (!withLinks || !target.traits?.isHtml) return;
    // Or each page would be requested again under every session id.
    const withoutTracking = (link: PageLink): PageLink =>
      /[?;(]/.test(link.url) && this.isOwn(this.addressOf(link.url))
        ? { ...link, url: tidied(link.url) + new URL(link.url).hash }
        : link;
    graph.addLinks(target, { ...page.facts, links: page.facts.links.map(withoutTracking) });
  }

  /** Asks for some of the site's own addresses, and follows their redirects on the site. Later calls carry it on. */
  asking(targets: Iterable<LinkTarget>, { graph, mayFollow, wantsLinksOf }: Asking): (call: Call) => Promise<void> {
    const follows = ({ to }: Redirection): boolean => {
      const address = this.addressOf(to);
      return this.isOwn(address) && mayFollow?.(address) !== false && !graph.isExcluded(to) && !graph.find(to)?.answer;
    };
    const urls = Iterator.from(targets).map(({ address }) => address);
    const run = new ListRun({ reader: this.catchAll.reader, urls, atOnce: this.#atOnce, follows });
    return async (call) => {
      for await (const { asked, step } of run.steps(call)) {
        let target = graph.at(asked);
        for (const { url } of step.redirects) {
          graph.record(target, { kind: "redirect", to: url });
          target = graph.at(url);
        }
        if ("outcome" in step) this.record(graph, target, step, wantsLinksOf?.(target) ?? false);
      }
    };
  }
}
