// A live site's addresses, and how its pages are asked for.

import type { Call } from "../../base/call.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import type { PageLink } from "../../content/facts/types.ts";
import { BrowserFetcher, type BrowserServices } from "../../crawl/page/browser-fetcher.ts";
import { CatchAll } from "../../crawl/page/catch-all.ts";
import { isUndrawn } from "../../crawl/page/drawing.ts";
import type { FetcherOptions } from "../../crawl/page/http-fetcher.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import type { PageRecord, Redirection } from "../../crawl/page/record.ts";
import { ListRun } from "../../crawl/run/list-run.ts";
import { tidied } from "../../urls/names.ts";
import { comparable } from "../values.ts";
import { answerOf } from "./answers.ts";
import type { LinkTarget, Naming, SiteGraph } from "./graph.ts";
import { STYLE_SHEET, WITH_LINKS } from "./traits.ts";

export interface RequestOptions {
  graph: SiteGraph;
  /** Whether a redirect to this address of the site may be followed. By default all are. */
  mayFollow?(address: string): boolean;
  /** Whether the links of the page that answers are wanted. */
  wantsLinksOf?(page: LinkTarget): boolean;
  /** Then their text is read, for the files that it names. */
  areStyleSheets?: boolean;
}

export class LiveSite implements Naming {
  readonly catchAll: CatchAll;
  readonly #styleReader: PageReader<never>;
  readonly #standsFor: string | undefined;
  readonly #atOnce: number;
  readonly #reroute: (url: string) => string;
  readonly #sites = new Set<string>();

  constructor(
    services: BrowserServices,
    http: FetcherOptions & Required<Pick<FetcherOptions, "reroute">>,
    standsFor: string | undefined,
  ) {
    const fetcher = new BrowserFetcher(services, http);
    this.catchAll = new CatchAll(fetcher, WITH_LINKS);
    this.#styleReader = new PageReader(fetcher, STYLE_SHEET);
    this.#standsFor = standsFor;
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

  isSecure(address: string): boolean {
    return (this.#standsFor ?? address).startsWith("https:");
  }

  isMeantFor(origin: string): boolean {
    return this.isOwn(this.#reroute(`${origin}/`));
  }

  recordRedirect(graph: SiteGraph, target: LinkTarget, to: string): void {
    const cause = "It is sent to the home page, as any unknown address is";
    graph.record(
      target,
      this.catchAll.sendsHome(target.address) ? { kind: "broken", cause } : { kind: "redirect", to },
    );
  }

  /** Enters a page's answer in the graph, and perhaps its links. */
  record(graph: SiteGraph, target: LinkTarget, page: PageRecord, withLinks: boolean): void {
    graph.record(target, answerOf(page));
    // An error page stands at any address, so its relative links would lead to ever more of them.
    if (!target.traits || target.traits.notFoundBy) return;
    if (!withLinks) return void (target.listing && graph.faults.add(target, page.facts));
    // Or each page would be requested again under every session id.
    const withoutTracking = (link: PageLink): PageLink =>
      /[?;(]/.test(link.url) && this.isOwn(this.addressOf(link.url))
        ? { ...link, url: tidied(link.url) + new URL(link.url).hash }
        : link;
    graph.addLinks(target, { ...page.facts, links: page.facts.links.map(withoutTracking) });
  }

  /** Asks for some of the site's own addresses, and follows their redirects on the site. Later calls carry it on. */
  requesting(targets: Iterable<LinkTarget>, options: RequestOptions): (call: Call) => Promise<void> {
    const { graph, mayFollow, wantsLinksOf, areStyleSheets } = options;
    const follows = ({ to }: Redirection): boolean => {
      const address = this.addressOf(to);
      return this.isOwn(address) && mayFollow?.(address) !== false && !graph.isExcluded(to) && !graph.find(to)?.answer;
    };
    const urls = Iterator.from(targets).map(({ address }) => address);
    const reader = areStyleSheets ? this.#styleReader : this.catchAll.reader;
    const run = new ListRun({ reader, urls, atOnce: this.#atOnce, follows });
    return async (call) => {
      for await (const { asked, step } of run.steps(call)) {
        let target = graph.at(asked);
        for (const { url } of step.redirects) {
          this.recordRedirect(graph, target, url);
          target = graph.at(url);
        }
        if (!("outcome" in step)) continue;
        const withLinks = areStyleSheets ? !step.isHtml : (wantsLinksOf?.(target) ?? false);
        this.record(graph, target, step, withLinks);
        if (!isUndrawn(step)) continue;
        // It names no page, so that all those with one cause share a warning.
        const warning = `A page that scripts draw was judged by its markup alone. ${step.contentError?.marked}`;
        if (withLinks) call.markIncomplete(warning);
        else call.warn(warning);
      }
    };
  }
}
