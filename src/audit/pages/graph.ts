// The addresses that sitemaps list and pages link to: who names each, and what it answered.

import type { Reason } from "../../base/errors.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import type { PageFacts } from "../../content/facts/types.ts";
import type { Place } from "../../schemas/audit.ts";
import { withoutAnchor } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { anchorIn } from "./anchors.ts";
import type { Traits } from "./traits.ts";

/** A link that more pages hold comes from a template. */
const PLACES_KEPT = 100;
const LINKERS_KEPT = 5;
const BYTES_PER_PLACE = 48;
const BYTES_PER_TARGET = 900;
/** Hosting platforms keep these paths for themselves. No build has them, and some answer 404 to all but a browser. */
const PLATFORM_PATH = /^[^/]*\/\/[^/]*\/(?:cdn-cgi|\.netlify|_vercel)\//;

/** What one request, or one look into a folder, gave. */
export type AddressAnswer =
  | { kind: "loaded"; traits: Traits }
  | { kind: "redirect"; to: string }
  | { kind: "broken"; cause: string }
  /** Our own limits, or the site's defences, stood in the way. That says nothing against the page. */
  | { kind: "unjudged"; cause: string; reason?: Reason }
  | { kind: "excluded" };

/** How a live site or a folder names its pages. */
export interface Naming {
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

/** How many pages name something, and where the first few do. */
export class Mentions {
  /** As the first of them spells it, without the fragment. */
  readonly url: string;
  count = 0;
  readonly first: { holder: LinkingPage; line: number }[] = [];
  readonly #kept: number;
  #last: LinkingPage | undefined;

  constructor(link: string, kept = PLACES_KEPT) {
    this.url = detached(withoutAnchor(link));
    this.#kept = kept;
  }

  add(holder: LinkingPage, line: number): void {
    if (holder === this.#last) return;
    this.#last = holder;
    if (this.count++ < this.#kept) this.first.push({ holder, line });
  }
}

export class LinkTarget {
  readonly address: string;
  /** As it was first named. */
  readonly url: string;
  answer: AddressAnswer | undefined;
  /** Its first entry in a sitemap. `url` is in normal form. */
  listing: { place: Place; url: string } | undefined;
  /** All that need it to load: links, images, scripts, alternates. Kept only while it may be dead. */
  users: Mentions | undefined;
  /** The other pages whose visitors can follow a link to it. */
  linkers: Mentions | undefined;
  /** The anchors that links ask for and that it is not known to have. */
  fragments: Map<string, Mentions> | undefined;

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
  readonly #byUrl = new Map<string, LinkTarget>();
  readonly isExcluded: UrlMatcher;
  #anchorBytes = 0;

  constructor(naming: Naming, isExcluded: UrlMatcher = () => false) {
    this.naming = naming;
    this.isExcluded = isExcluded;
  }

  get bytes(): number {
    const places = this.targets.values().reduce((sum, { users }) => sum + (users?.first.length ?? 0), 0);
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
    target.listing ??= { place: { sitemap, line, url: detached(loc) }, url: detached(url) };
    return target;
  }

  record(target: LinkTarget, answer: AddressAnswer): void {
    if (target.answer?.kind === "excluded") return;
    target.answer = answer;
    if (answer.kind !== "loaded") return;
    const { notFoundBy, anchors } = answer.traits;
    this.#anchorBytes += anchors?.bytes ?? 0;
    if (!notFoundBy) target.users = undefined;
    for (const fragment of target.fragments?.keys() ?? []) {
      if (anchors?.has(fragment) !== false) target.fragments?.delete(fragment);
    }
  }

  /** Notes that something needs this URL to load. */
  use(url: string, holder: LinkingPage, line: number): LinkTarget {
    const target = this.at(url);
    if (target.traits && !target.traits.notFoundBy) return target;
    target.users ??= new Mentions(url);
    target.users.add(holder, line);
    return target;
  }

  addLinks(page: LinkTarget, { links, resources, signals }: PageFacts): void {
    for (const { url, line, element } of links) {
      // Generators name a next page that a visitor never sees, even after the last one.
      if (element === "link") continue;
      const target = this.use(url, page, line);
      if (target !== page) {
        target.linkers ??= new Mentions(url, LINKERS_KEPT);
        target.linkers.add(page, line);
      }
      const hash = url.indexOf("#");
      const anchor = hash >= 0 && anchorIn(url.slice(hash + 1));
      if (anchor) this.#mentionsOf(anchor, target, url)?.add(page, line);
    }
    for (const { url, line } of [...resources, ...signals.alternates]) this.use(url, page, line);
  }

  /** None are kept of an anchor that is there, or that cannot be looked for. */
  #mentionsOf(anchor: string, target: LinkTarget, link: string): Mentions | undefined {
    const { traits } = target;
    if (traits ? traits.anchors?.has(anchor) !== false : !this.naming.isOwn(target.address)) return undefined;
    target.fragments ??= new Map();
    return target.fragments.get(anchor) ?? target.fragments.getOrInsert(detached(anchor), new Mentions(link));
  }

  /** Where its redirects end, as far as they are known. That is a redirect again only if they do not end in time. */
  endOf(start: LinkTarget): LinkTarget {
    let target = start;
    for (let hops = 0; target.answer?.kind === "redirect" && hops < MAX_REDIRECTS; hops++) {
      target = this.at(target.answer.to);
    }
    return target;
  }

  /** The ends of all that is listed, or is linked and may be dead. */
  needed(): LinkTarget[] {
    const named = [...this.targets.values()].filter(({ users, listing }) => users ?? listing);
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
