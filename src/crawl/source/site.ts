// The one source of a site's URLs: its sitemaps, and then its links where they are needed or asked for.

import type { Call } from "../../base/call.ts";
import { shortened } from "../../base/urls.ts";
import { robotsTxtOf } from "../../net/robots/robots-txt.ts";
import type { CrawlMode } from "../../schemas/crawl.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { FilterRules } from "../../schemas/rules.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import { type SitemapUrlOptions, SitemapUrls } from "../../sitemaps/walk/urls.ts";
import { tidied } from "../../urls/names.ts";
import { Scope } from "../../urls/scope.ts";
import type { Position, Site, UrlBatch, UrlSource } from "../../urls/source.ts";
import type { StoreServices } from "../page/stored-pages.ts";
import type { LinkUrls } from "./link-urls.ts";
import { Listed, ListingWalk } from "./listed.ts";
import type { LinksOptions } from "./open-links.ts";
import { linksPosition, placeOf, type SitePlace, sitemapsPosition } from "./position.ts";

export type SiteServices = SitemapServices & StoreServices;

export interface SiteOptions extends Omit<SitemapUrlOptions, "allowsAbsence">, Omit<LinksOptions, "rules"> {
  rules?: Partial<FilterRules>;
  crawl?: CrawlMode;
}

const NOTHING = { length: 0, urls: [], hashes: new Int32Array(), foundBy: "link", column: (): string[] => [] } as const;

export class SiteSource implements UrlSource {
  readonly sitemaps: SitemapUrls;
  readonly #services: SiteServices;
  readonly #options: SiteOptions;
  readonly #listed: Listed;
  /** `#listed` has seen every row of the sitemaps. */
  #hasListedAll = false;
  #secondWalk: ListingWalk | undefined;
  /** The listed pages in the crawl's scope, as it spells them. */
  #listedPages: Set<string> | undefined;
  #links: LinkUrls | undefined;
  /** Where the links began, once the last call has got that far. */
  #handover: Required<SitePlace> | undefined;
  #scope: Scope | undefined;

  constructor(services: SiteServices, options: SiteOptions) {
    this.#services = services;
    this.#options = options;
    this.#listed = this.#newListed(options.directory ?? options.target.url);
    this.#scope = options.directory ? this.#listed.own : undefined;
    this.sitemaps = new SitemapUrls(services, { ...options, allowsAbsence: true });
  }

  #newListed(url: string): Listed {
    return new Listed(url, this.#options.crawl === "always");
  }

  get bytes(): number {
    return this.sitemaps.bytes + this.#listed.bytes + (this.#secondWalk?.listed.bytes ?? 0) + (this.#links?.bytes ?? 0);
  }

  coverage(): Coverage {
    const sitemaps = this.sitemaps.coverage();
    if (!this.#handover || !this.#links) return sitemaps;
    const { read, failed, isComplete } = this.#handover.account;
    const links = this.#links.coverage();
    const missing = [...(this.#handover.isOfThisCall ? (sitemaps.missing ?? []) : []), ...(links.missing ?? [])];
    const complete = isComplete && links.complete;
    return { ...links, complete, sitemaps_read: read, sitemaps_failed: failed, ...(missing.length > 0 && { missing }) };
  }

  async site(call: Call): Promise<Site> {
    const site = await this.sitemaps.site(call);
    const scope = this.#handover && this.#scope;
    if (!scope) return site;
    // A meta refresh may have led the crawl to an origin that the sitemaps know nothing of.
    if (!site.origins.includes(scope.origin)) {
      const { robotsOf } = site;
      const context = this.sitemaps.walker.context(call);
      site.origins = [...site.origins, scope.origin];
      site.robotsOf = (origin) =>
        origin === scope.origin ? call.wait(robotsTxtOf(origin, context)) : robotsOf(origin);
    }
    return { ...site, path: scope.directory.slice(scope.origin.length) };
  }

  /** The directory of the URL. Ask after the sitemaps' last batch. It may take a request for the URL's own page. */
  async scope(call: Call): Promise<Scope> {
    const { own, isBelowOwn } = this.#listed;
    if (this.#scope) return this.#scope;
    if (isBelowOwn && this.#options.crawl !== "always") return own;
    if (await this.#isOneFile(call)) return new Scope(`${own.origin}/`);
    this.#scope = await (await this.#openLinks(call)).run.scope(call);
    return this.#scope;
  }

  async #isOneFile(call: Call): Promise<boolean> {
    return (await this.sitemaps.walker.roots(call)).list[0]?.from === "input";
  }

  /** The pages that are apart from their canonical ones only for their text. */
  get variants(): string[] {
    return this.#links?.variants ?? [];
  }

  async #openLinks(call: Call): Promise<LinkUrls> {
    if (this.#links) return this.#links;
    const [{ runOverLinks }, { LinkUrls }] = await Promise.all([import("./open-links.ts"), import("./link-urls.ts")]);
    const isListedBelow = (scope: Scope): boolean => this.#listed.isBelowOwn && scope.isSameAs(this.#listed.own);
    const run = await runOverLinks(
      this.#services,
      { ...this.#options, isListedBelow, sitemaps: this.sitemaps.walker },
      call,
    );
    this.#links = new LinkUrls(run, (url) => this.#listedPages?.has(url) ?? false);
    return this.#links;
  }

  async *batches(call: Call, from?: Position, room?: () => number): AsyncGenerator<UrlBatch> {
    const place = this.#resume(from);
    if (!place.account) {
      yield* this.#fromSitemaps(this.sitemaps.batches(call, place.sitemaps, room), place, call);
      if (!(await this.#needsLinks(call))) return await this.sitemaps.walker.explainAbsence(call);
      const { sitemaps_read: read, sitemaps_failed: failed, complete: isComplete } = this.sitemaps.coverage();
      place.account = { read, failed, isComplete };
      place.isOfThisCall = true;
    } else if (!place.account.isComplete) {
      call.warn("Earlier pages named sitemap files that failed or changed; what was missing then still is.");
    }
    try {
      yield* this.#fromLinks(call, place as Required<SitePlace>, room);
    } finally {
      this.#warnOfLinks(place, call);
    }
    if (this.#links?.urls.length === 0) await this.#explainNoLinks(place, call);
  }

  async *replay(call: Call, from: Position | undefined, upTo: Position): AsyncGenerator<UrlBatch> {
    const place = this.#resume(from);
    const goal = placeOf(upTo);
    if (!place.account)
      yield* this.#fromSitemaps(this.sitemaps.replay(call, place.sitemaps, goal.sitemaps ?? []), place, call);
    if (goal.account) yield* this.#fromLinks(call, { ...goal, links: place.links } as Required<SitePlace>, undefined);
  }

  #resume(from: Position | undefined): SitePlace {
    const place = placeOf(from);
    this.#listed.bits |= place.listed;
    this.#handover = undefined;
    return place;
  }

  async *#fromSitemaps(batches: AsyncIterable<UrlBatch>, place: SitePlace, call: Call): AsyncGenerator<UrlBatch> {
    const isFromStart = !place.sitemaps;
    for await (const batch of batches) {
      if (batch.length > 0 && !(await this.#isOneFile(call))) this.#listed.add(batch);
      place.sitemaps = batch.positionAt(batch.length);
      yield { ...batch, positionAt: (row) => sitemapsPosition(this.#listed.bits, batch.positionAt(row)) };
    }
    this.#hasListedAll ||= isFromStart;
  }

  async *#fromLinks(
    call: Call,
    place: Required<SitePlace>,
    room: (() => number) | undefined,
  ): AsyncGenerator<UrlBatch> {
    const positionOf = (links: Position | undefined): Position =>
      linksPosition({ ...place, listed: this.#listed.bits, links });
    const links = await this.#openLinks(call);
    this.#handover = place;
    if (!place.links)
      yield { ...NOTHING, positionAt: () => positionOf(undefined), promisesMore: true, isPreliminary: true };
    const scope = await this.scope(call);
    if (!this.#listedPages) {
      this.#listedPages = await this.#listedPagesIn(scope, call);
      if (this.#options.crawl === "always") links.run.add(this.#listedPages);
    }
    for await (const batch of links.batches(call, place.links, room)) {
      yield { ...batch, positionAt: (row) => positionOf(batch.positionAt(row)) };
    }
  }

  async #needsLinks(call: Call): Promise<boolean> {
    const { crawl = "auto", rules } = this.#options;
    const { walker } = this.sitemaps;
    if (crawl === "never" || (await this.#isOneFile(call)) || walker.refusal(await walker.roots(call))) return false;
    if (crawl === "always") return true;
    // Files that the rules passed over may list anything.
    const skipsFiles = Boolean(rules?.sitemaps?.length || (rules?.trust_index_dates && rules.modified_since));
    const hasRead = this.sitemaps.coverage().sitemaps_read > 0;
    if (this.#listed.isBelowOwn || (skipsFiles && hasRead)) return false;
    const scope = await this.scope(call);
    const { own, parent, isBelowParent, hasRows } = this.#listed;
    if (!hasRows || scope.isSameAs(own)) return true;
    if (scope.isSameAs(parent)) return !isBelowParent;
    return !(await this.#listedUnder(scope, call)).isBelowOwn;
  }

  /** Goes through the sitemaps again: this process may have missed some, or the URL has redirected elsewhere. */
  async #listedUnder(scope: Scope, call: Call): Promise<Listed> {
    const options = { ...this.#options, allowsAbsence: true, isExact: false, refresh: false };
    this.#secondWalk ??= new ListingWalk(new SitemapUrls(this.#services, options), this.#newListed(scope.directory));
    return await call.withoutNotices(() => (this.#secondWalk as ListingWalk).finish(call));
  }

  async #listedPagesIn(scope: Scope, call: Call): Promise<Set<string>> {
    const { own, parent, hasRows, hasKept } = this.#listed;
    const isNear = scope.isSameAs(own) || scope.isSameAs(parent);
    const isKnown = !hasRows || (isNear && (this.#hasListedAll || !hasKept));
    const { urls } = isKnown ? this.#listed : await this.#listedUnder(scope, call);
    const inScope = urls.values().filter((url) => scope.has(url));
    return new Set(inScope.map((url) => scope.respelled(tidied(url))));
  }

  /** Warns only on the page of results that has the first row. */
  #warnOfLinks({ links: [firstRow] = [0] }: SitePlace, call: Call): void {
    if (!this.#scope || !this.#links?.urls.length || firstRow > 0) return;
    const under = shortened(this.#scope.directory);
    call.warnFirst(
      this.#options.crawl === "always" && this.#listed.hasRows
        ? `Links under ${under} led to pages that the sitemaps leave out.`
        : `No sitemap lists the pages under ${under}, so they were found by following links. A page that nothing links to is not among them.`,
    );
  }

  async #explainNoLinks({ isOfThisCall }: SitePlace, call: Call): Promise<void> {
    const failure = this.#links?.run.startPage?.error;
    if (failure?.details.reason === "blocked" && !this.#listed.hasRows) throw failure;
    if (isOfThisCall) await this.sitemaps.walker.explainAbsence(call);
  }
}
