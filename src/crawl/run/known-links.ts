// Every address that a crawl has learnt of, and which is to be requested next.

import { counted } from "../../base/counted.ts";
import { roomForManyLinks, USUAL_NEW_LINKS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { withoutAnchor } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { PageRecord } from "../page/record.ts";
import { type QueuedLink, queuedLink } from "../traps/queued-link.ts";
import { Traps } from "../traps/traps.ts";
import type { Boundary, Judgement, LinkRefusal } from "./boundary.ts";
import type { Priority } from "./link-queue.ts";
import { LinkQueue } from "./link-queue.ts";

/** Bounds memory. It is well above the highest cap, so what is not kept could not have been read. */
const MAX_KNOWN = 500_000;
const MAX_URL_LENGTH = 4096;
const BYTES_PER_ADDRESS = 200;

/** Which links a run follows, and in what order. */
export interface LinkChoice {
  start: string;
  /** A link and its redirects count as one. */
  maxPages: number;
  /** With `false`, only the start and the listed pages are read. */
  followsLinks?: boolean;
  /** For the audit: also follows nofollow links, and alternates, which may be the only way to a translation. */
  followsAll?: boolean;
  /** A page that the caller includes is never taken for a trap. */
  include?: UrlMatcher;
  priority?: Priority;
  /** Where a link is to be requested, if not at its own address. */
  addressOf?(url: string): string;
}

interface Refused {
  count: number;
  example: string;
}

export class KnownLinks {
  readonly traps: Traps;
  /** Links that are not yet taken, those in traps included. */
  untaken = 0;
  /** Links for which there was no room. */
  dropped = 0;
  bytes = 0;
  readonly #boundary: Boundary;
  readonly #choice: LinkChoice;
  /** A refused address has no link. */
  readonly #known = new Map<string, QueuedLink | undefined>();
  readonly #queue: LinkQueue;
  readonly #refused = new Map<LinkRefusal, Refused>();

  constructor(boundary: Boundary, choice: LinkChoice) {
    this.#boundary = boundary;
    this.#choice = choice;
    this.#queue = new LinkQueue(choice.priority);
    // A pattern that matches the start page is too broad to exempt anything.
    const include = choice.include?.(choice.start) ? undefined : choice.include;
    this.traps = new Traps({ isExempt: include, release: (link) => this.#queue.add(link) });
  }

  get nextRound(): number {
    return this.#queue.nextRound;
  }

  judge(link: string): Judgement {
    return this.#boundary.judge(this.#choice.addressOf?.(link) ?? link);
  }

  /** Whether it has been read, or is to be. */
  has(url: string): boolean {
    return this.#known.get(url) !== undefined;
  }

  isListed(url: string): boolean {
    return this.#known.get(url)?.isListed ?? false;
  }

  reprioritize(priority: Priority): void {
    this.#queue.reprioritize(priority);
  }

  addListed(urls: Iterable<string>): void {
    for (const url of urls) {
      const link = this.#learn(url, "", "");
      const known = link ?? this.#known.get(url) ?? this.#known.get(this.judge(url).url);
      if (known) known.isListed = true;
      if (link) this.#queue.add(link);
      else this.#trust(known);
    }
  }

  addExpected(urls: string[]): void {
    for (const url of this.#choice.followsLinks === false ? [] : urls) {
      const link = this.#learn(url, this.#choice.start, "");
      if (link) this.#queue.add(link);
    }
  }

  followed(): IteratorObject<QueuedLink> {
    return this.#known.values().filter((link) => link !== undefined);
  }

  /** A link may have led to a page before it was known to be listed. */
  #trust(link: QueuedLink | undefined): void {
    if (!link || link.isTaken) return;
    if (this.traps.forget(link)) this.#queue.add(link);
    link.referrer = link.suspicion = undefined;
  }

  /** `link` is what led to the page at `url`, perhaps by redirects. */
  addLinksOf(page: PageRecord, url: string, link: QueuedLink): void {
    const { followsLinks = true, followsAll, priority, maxPages } = this.#choice;
    if (!followsLinks) return;
    const { links, signals } = page.facts;
    const found: QueuedLink[] = [];
    // A trap must not take the room that real pages need.
    const room = link.suspicion ? MAX_KNOWN / 2 : MAX_KNOWN;
    const roomForMany = Math.min(room, roomForManyLinks(maxPages));
    const onwards: { url: string; label?: string; isNofollow?: boolean }[] = followsAll
      ? [...links, ...signals.alternates]
      : signals.isNofollow
        ? []
        : links;
    for (const onward of onwards) {
      if (onward.isNofollow && !followsAll) continue;
      const label = (priority && onward.label) || "";
      const next = this.#learn(onward.url, url, label, found.length < USUAL_NEW_LINKS ? room : roomForMany);
      if (next) found.push(next);
    }
    this.traps.examine(link, url, page, found);
    for (const next of found) this.#queue.add(next);
  }

  /** Gives a link to queue, if the address is new and may be followed. */
  #learn(address: string, from: string, label: string, room = MAX_KNOWN): QueuedLink | undefined {
    if (this.#known.has(withoutAnchor(address))) return undefined;
    const { url, refusal } = this.judge(address);
    if (refusal === "outside" || this.#known.has(url)) return undefined;
    if (this.#known.size >= room || url.length > MAX_URL_LENGTH) {
      if (!refusal) this.dropped++;
      return undefined;
    }
    const own = detached(url);
    const link = refusal ? undefined : queuedLink(own, from, label && detached(label));
    this.#remember(own, link);
    if (refusal) this.#countRefusal(refusal, own);
    else this.untaken++;
    return link;
  }

  #remember(url: string, link: QueuedLink | undefined): void {
    this.#known.set(url, link);
    this.bytes += BYTES_PER_ADDRESS + url.length;
  }

  #countRefusal(refusal: LinkRefusal, url: string): void {
    const tally = this.#refused.get(refusal) ?? { count: 0, example: url };
    tally.count++;
    this.#refused.set(refusal, tally);
  }

  /** The next link that no trap rule holds back. */
  take(): QueuedLink | undefined {
    for (let link = this.#queue.take(); link; link = this.#queue.take()) {
      if (!link.isTaken && this.traps.admits(link)) return this.#markTaken(link);
    }
    return undefined;
  }

  /** Takes an address out of its turn, as when a redirect leads to it. False if it was taken before. */
  claim(url: string): boolean {
    const link = this.#known.get(url);
    if (link?.isTaken) return false;
    if (link) this.#markTaken(link);
    else this.#remember(url, { ...queuedLink(url), isTaken: true });
    return true;
  }

  #markTaken(link: QueuedLink): QueuedLink {
    link.isTaken = true;
    this.untaken--;
    this.traps.forget(link);
    return link;
  }

  /** Names the links that were not followed, where a caller might have expected otherwise. */
  warnings(): string[] {
    const warnings = this.traps.warnings(() => this.followed());
    const actions = this.#refused.get("action");
    const forbidden = this.#refused.get("robots");
    if (actions) warnings.push(`Did not follow ${described(actions)}: a request might log out or change something.`);
    if (forbidden) warnings.push(`Did not follow ${described(forbidden)}: robots.txt forbids it.`);
    if (this.dropped > 0) {
      warnings.push(
        `Dropped ${counted(this.dropped, "link")} past the limit of ${MAX_KNOWN} addresses, of ${USUAL_NEW_LINKS} new ones from a page, or of ${MAX_URL_LENGTH} characters in one. Start at a deeper directory.`,
      );
    }
    return warnings;
  }
}

function described({ count, example }: Refused): string {
  return `${counted(count, "link")}${count > 1 ? ", such as" : " to"} ${shortened(example)}`;
}
