// The addresses that sitemaps list and pages link to: who names each, and what it answered.

import type { Reason } from "../../base/errors.ts";
import { MAX_REDIRECTS, roomForManyLinks, USUAL_NEW_LINKS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import type { PageFacts, PageLink, Resource } from "../../content/facts/types.ts";
import type { Place } from "../../schemas/audit.ts";
import { withoutAnchor } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { anchorIn } from "./anchors.ts";
import { MarkupFaults, type Publication } from "./markup-faults.ts";
import { type LinkPlace, Mentions } from "./mentions.ts";
import type { Traits } from "./traits.ts";

/** A link that so many pages hold comes from a template. */
const MUCH_USED = 100;
const LINKERS_KEPT = 5;
const BYTES_PER_PLACE = 40;
const BYTES_PER_TARGET = 900;
/** Hosting platforms keep these paths for themselves. No build has them, and some answer 404 to all but a browser. */
export const PLATFORM_PATH = /^[^/]*\/\/[^/]*\/(?:cdn-cgi|\.netlify|_vercel)\//;

/** What one request, or one look into a folder, gave. */
export type AddressAnswer =
  | { kind: "loaded"; traits: Traits }
  | { kind: "redirect"; to: string }
  | { kind: "broken"; cause: string }
  /** Our own limits, or the site's defences, stood in the way. That says nothing against the page. */
  | { kind: "unjudged"; cause: string; reason?: Reason }
  /** Only the shell that a folder gives for any address answers. Its scripts alone know whether there is a page. */
  | { kind: "shell" }
  | { kind: "excluded" };

/** How a live site or a folder names its pages. */
export interface Naming extends Publication {
  /** One name for all the URLs that are sure to get the same answer. The URL has no fragment. */
  addressOf(url: string): string;
  isOwn(address: string): boolean;
  /** The file or URL in which a person finds the page's source. */
  sourceOf(address: string): string;
  /** A URL as the site's visitors know it. */
  shown(url: string): string;
}

/** A page, or a sitemap's name. */
export type LinkingPage = LinkTarget | string;

export class LinkTarget {
  readonly address: string;
  /** As it was first named. */
  readonly url: string;
  answer: AddressAnswer | undefined;
  /** Its first entry in a sitemap. `url` is in normal form, and `family` is equal for entries with the same alternates. */
  listing: { place: Place; url: string; family?: number } | undefined;
  /** All that need it to load: links, images, scripts, alternates. Kept only while it may be dead. */
  users: Mentions<LinkingPage> | undefined;
  /** Those of them that need a file, and no web page. Kept only while it may be one. */
  loaders: Mentions<LinkingPage> | undefined;
  /** Those of them that call it their canonical address. */
  copies: Mentions<LinkingPage> | undefined;
  isStyleSheet = false;
  /** The first few other pages whose visitors can follow a link to it. */
  linkers: Mentions<LinkTarget> | undefined;
  /** The anchors that links ask for and that it is not known to have. */
  fragments: Map<string, Mentions<LinkTarget>> | undefined;

  constructor(address: string, url: string) {
    this.address = address;
    this.url = url;
  }

  get traits(): Traits | undefined {
    return this.answer?.kind === "loaded" ? this.answer.traits : undefined;
  }
}

export class SiteGraph {
  readonly naming: Naming;
  /** In the order in which they were first named. */
  readonly targets = new Map<string, LinkTarget>();
  readonly listed: LinkTarget[] = [];
  /** Links and resources for which there was no room. */
  dropped = 0;
  readonly #roomForMany: number;
  readonly #byUrl = new Map<string, LinkTarget>();
  readonly isExcluded: UrlMatcher;
  readonly faults: MarkupFaults;
  /** Unanswered targets that many pages name. Whoever asks for them soon spares the graph a place for each page. */
  readonly muchUsed: LinkTarget[] = [];
  readonly #checksExternal: boolean;
  #anchorBytes = 0;

  constructor(
    naming: Naming,
    {
      exclude,
      checksExternal,
      maxPages = Infinity,
    }: { exclude?: UrlMatcher; checksExternal?: boolean; maxPages?: number },
  ) {
    this.#roomForMany = roomForManyLinks(maxPages);
    this.naming = naming;
    this.isExcluded = exclude ?? (() => false);
    this.faults = new MarkupFaults(naming, this.isExcluded);
    this.#checksExternal = checksExternal ?? false;
  }

  get bytes(): number {
    const placesOf = ({ users, loaders }: LinkTarget): number => (users?.count ?? 0) + (loaders?.count ?? 0);
    const places = this.targets.values().reduce((sum, target) => sum + placesOf(target), this.faults.places);
    return BYTES_PER_TARGET * this.#byUrl.size + BYTES_PER_PLACE * places + this.#anchorBytes;
  }

  at(link: string): LinkTarget {
    const known = this.#byUrl.get(withoutAnchor(link));
    if (known) return known;
    const url = detached(withoutAnchor(link));
    const address = this.naming.addressOf(url);
    const target = this.targets.getOrInsertComputed(address, () => new LinkTarget(address, url));
    this.#byUrl.set(url, target);
    const isExcluded = this.isExcluded(url) || this.isExcluded(this.naming.shown(address));
    if (isExcluded || PLATFORM_PATH.test(url)) target.answer ??= { kind: "excluded" };
    return target;
  }

  /** Like `at`, but adds nothing. */
  find(link: string): LinkTarget | undefined {
    return this.targets.get(this.naming.addressOf(withoutAnchor(link)));
  }

  list(url: string, { sitemap, line, url: loc = url }: Place): LinkTarget {
    const target = this.at(url);
    if (!target.listing) this.listed.push(target);
    const kept = (text: string): string => (text === target.url ? target.url : detached(text));
    target.listing ??= { place: { sitemap, line, url: kept(loc) }, url: kept(url) };
    return target;
  }

  record(target: LinkTarget, answer: AddressAnswer): void {
    if (target.answer?.kind === "excluded") return;
    target.answer = answer;
    if (answer.kind !== "loaded") return;
    const { notFoundBy, anchors, isWebPage } = answer.traits;
    this.#anchorBytes += anchors?.bytes ?? 0;
    if (!notFoundBy) target.users = target.copies = undefined;
    if (!isWebPage) target.loaders = undefined;
    for (const fragment of target.fragments?.keys() ?? []) {
      if (anchors?.has(fragment) !== false) target.fragments?.delete(fragment);
    }
    if (target.fragments?.size === 0) target.fragments = undefined;
  }

  /** Whether it may yet be found broken. */
  #isInDoubt({ answer, address }: LinkTarget): boolean {
    if (!answer) return this.#checksExternal || this.naming.isOwn(address);
    return answer.kind === "loaded" ? answer.traits.notFoundBy !== undefined : answer.kind !== "excluded";
  }

  /** Notes that something needs this URL to load. */
  use(url: string, holder: LinkingPage, place: LinkPlace): LinkTarget {
    const target = this.at(url);
    // While sitemaps are read, it is not yet known which hosts are the site's own.
    if (typeof holder !== "string" && !this.#isInDoubt(target)) return target;
    target.users ??= new Mentions(url, target.url);
    if (target.users.add(holder, place) && target.users.count === MUCH_USED) this.muchUsed.push(target);
    return target;
  }

  /** Enters all that a page or a style sheet names. */
  addLinks(page: LinkTarget, facts: PageFacts): void {
    const { resources } = facts;
    const room = Math.max(this.#roomForMany, this.#byUrl.size + USUAL_NEW_LINKS);
    const hasRoomFor = ({ url }: { url: string }): boolean => {
      if (this.#byUrl.size < room || this.#byUrl.has(withoutAnchor(url))) return true;
      this.dropped++;
      return false;
    };
    // Generators name a next page that a visitor never sees, even after the last one.
    for (const link of facts.links) if (link.element !== "link" && hasRoomFor(link)) this.#addLink(page, link);
    const sound = this.faults.add(page, facts);
    for (const resource of sound) if (hasRoomFor(resource)) this.#addResource(page, resource);
    for (const url of facts.signals.canonicals) {
      const { line = 0 } = resources.find((each) => each.role === "canonical" && each.url === url) ?? {};
      if (this.faults.isOnDevelopmentHost(url)) continue;
      const target = this.use(url, page, { line });
      if (!target.users) continue;
      target.copies ??= new Mentions(url, target.url);
      target.copies.add(page, { line });
    }
  }

  #addLink(page: LinkTarget, link: PageLink): void {
    const { url } = link;
    const target = this.use(url, page, link);
    if (target !== page && (target.linkers?.count ?? 0) < LINKERS_KEPT) {
      target.linkers ??= new Mentions(url, target.url);
      target.linkers.add(page, { line: link.line });
    }
    if (!target.traits && !this.naming.isOwn(target.address)) this.faults.addOutwardLink(page, link);
    const hash = url.indexOf("#");
    const anchor = hash >= 0 && anchorIn(url.slice(hash + 1));
    if (anchor) this.#mentionsOf(anchor, target, url)?.add(page, link);
  }

  #addResource(page: LinkTarget, resource: Resource): void {
    const { url, role } = resource;
    // A frame is among the links, and only some canonical links count.
    if (role === "frame" || role === "canonical") return;
    const target = this.use(url, page, resource);
    target.isStyleSheet ||= role === "style";
    if (role === "object" || role === "alternate" || !(target.traits?.isWebPage ?? target.users)) return;
    target.loaders ??= new Mentions(url, target.url);
    target.loaders.add(page, resource);
  }

  /** None are kept of an anchor that is there, or that cannot be looked for. */
  #mentionsOf(anchor: string, target: LinkTarget, link: string): Mentions<LinkTarget> | undefined {
    const { traits } = target;
    if (traits ? traits.anchors?.has(anchor) !== false : !this.naming.isOwn(target.address)) return undefined;
    target.fragments ??= new Map();
    return (
      target.fragments.get(anchor) ?? target.fragments.getOrInsert(detached(anchor), new Mentions(link, target.url))
    );
  }

  /** Where its redirects end, as far as they are known. That is a redirect again only if they do not end in time. */
  endOf(start: LinkTarget): LinkTarget {
    let target = start;
    for (let hops = 0; target.answer?.kind === "redirect" && hops < MAX_REDIRECTS; hops++) {
      target = this.at(target.answer.to);
    }
    return target;
  }

  /** How many redirects lead from it to its end. */
  hopsFrom(start: LinkTarget): number {
    let hops = 0;
    for (let { answer } = start; answer?.kind === "redirect" && hops < MAX_REDIRECTS; hops++) {
      answer = this.at(answer.to).answer;
    }
    return hops;
  }

  /** The ends of all that is listed, or is linked and may be dead. */
  needed(): LinkTarget[] {
    const named = [...this.targets.values()].filter(({ users, listing }) => users ?? listing);
    for (const target of named) if (target.isStyleSheet) this.endOf(target).isStyleSheet = true;
    return [...new Set(named.map((target) => this.endOf(target)))];
  }

  /** Why it does not load, if that is known. */
  failureOf(target: LinkTarget): string | undefined {
    const end = this.endOf(target);
    if (end.answer?.kind === "redirect") return `It redirects in a loop, or more than ${MAX_REDIRECTS} times`;
    if (end.answer?.kind !== "broken") return undefined;
    const { cause } = end.answer;
    return end === target ? cause : `It redirects to ${shortened(this.naming.shown(end.url))}. ${cause}`;
  }
}
