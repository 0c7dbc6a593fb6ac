// Asks a live site, and the hosts that it links to, for one address after another.

import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { originOf, pathEndOf, siteOf } from "../../base/urls.ts";
import { type PageFacts, readFacts, type Wants } from "../../content/facts/index.ts";
import { mayBeHtml } from "../../crawl/links/loader.ts";
import { blockedError } from "../../net/http/blocked.ts";
import { PageDownloader, type PageOutcome } from "../../net/http/pages.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { LANGUAGE_TAG } from "../../rank/words/languages.ts";
import { tidied } from "../../urls/names.ts";
import { causeOf } from "../checks/faults.ts";
import { comparable } from "../values.ts";
import { pageKeyOf } from "./editions.ts";
import type { AddressAnswer, Naming } from "./graph.ts";
import { isNamedNotFound } from "./not-found.ts";
import { looksLikeHtml, traitsOf } from "./traits.ts";

/** Failures that come of our own limits or of the site's defences. */
const NO_VERDICT = new Map<unknown, string>([
  ["robots_disallowed", "robots.txt does not allow the request: the site's owner may give --ignore-robots-txt"],
  ["robots_unavailable", "robots.txt could not be read: the site's owner may give --ignore-robots-txt"],
  ["private_address", "The host is private: give --allow-host to request it"],
  ["too_large", "The page is over the size limit"],
  ["proxy", "The proxy failed"],
  ["blocked", "A bot check or a login stands before it"],
  ["cut_short", "It arrived cut short"],
]);
/** The causes for which not even robots.txt can be had from a host that is gone. */
const HOST_IS_GONE = /^(?:dns|tls|connection_refused|no_answer|not_http)$/;
const LANGUAGE_DIRECTORY = new RegExp(`/${LANGUAGE_TAG}$`, "i");
/** No site has a page here. */
const UNKNOWN_NAME = "sitemap-scout-probe-of-an-unknown-address";

export function answerToFailure(error: ScoutError): AddressAnswer {
  const { reason } = error.details;
  const cause = error.code === "RATE_LIMITED" ? "The site asks for fewer requests" : NO_VERDICT.get(reason);
  if (!cause) return { kind: "broken", cause: causeOf(error) };
  return { kind: "unjudged", cause, reason };
}

/** For a host that has not answered anything yet, and so may not exist. */
export function answerOfStranger(error: ScoutError): AddressAnswer {
  return HOST_IS_GONE.test(String(error.details.cause))
    ? { kind: "broken", cause: causeOf(error) }
    : answerToFailure(error);
}

/** Throws what is no outcome for the page: our own fault, or a turn that comes only after the deadline. */
export function checkRequested(got: PageOutcome): void {
  if (got.kind !== "failed") return;
  if (got.error.code === "INTERNAL_ERROR" || (got.error.code === "RATE_LIMITED" && !got.status)) throw got.error;
}

interface Likeness {
  /** Equal for two pages with the same title and text. */
  text: string;
  isOwnCanonical: boolean;
}

export class LiveSite implements Naming {
  readonly #contextOf: (call: Call) => RequestContext;
  readonly #reroute: (url: string) => string;
  readonly #wants: Wants;
  readonly #sites = new Set<string>();
  readonly #downloaders = new WeakMap<Call, PageDownloader>();
  /** For each origin, the page that an unknown address gets in place of a 404. */
  readonly #standIns = new Map<string, (Likeness & { directory: string }) | undefined>();

  constructor(contextOf: (call: Call) => RequestContext, reroute: (url: string) => string, wants: Wants) {
    this.#contextOf = contextOf;
    this.#reroute = reroute;
    this.#wants = wants;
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

  downloader(call: Call): PageDownloader {
    return this.#downloaders.getOrInsertComputed(call, () => {
      const context = this.#contextOf(call);
      return new PageDownloader(context, {
        prefers: "html",
        obeysRobots: !context.services.ignoreRobots,
        wantsBody: mayBeHtml,
      });
    });
  }

  /** Finds out what an unknown address gets. Pages that are read afterwards are compared with that. */
  async probe(directory: string, call: Call): Promise<void> {
    const origin = originOf(directory);
    if (this.#standIns.has(origin)) return;
    // A site may first add a slash or a language, or send it to its error page. Its home page or a login would tell nothing.
    const follows = (next: string): boolean => {
      const path = next.slice(0, pathEndOf(next));
      return originOf(this.addressOf(next)) === origin && (path.includes(UNKNOWN_NAME) || isNamedNotFound(path));
    };
    const got = await this.downloader(call).download(directory + UNKNOWN_NAME, { follows });
    checkRequested(got);
    const facts = got.kind === "page" ? readFacts(got, got.url, { fingerprint: true }) : undefined;
    // Where scripts draw every page, all look alike.
    const isTelling =
      facts && facts.signals.textLength > 0 && !facts.signals.needsScripts && !facts.signals.redirectsTo;
    this.#standIns.set(origin, isTelling ? { ...this.#likenessOf(facts, got.url), directory } : undefined);
  }

  #likenessOf({ fingerprint, signals }: PageFacts, url: string): Likeness {
    const isOwnCanonical = signals.canonicals.some((canonical) => this.addressOf(canonical) === this.addressOf(url));
    return { text: `${fingerprint} ${signals.documentTitle} ${signals.heading}`, isOwnCanonical };
  }

  /** Many sites give their home page for any address, and that page is not missing itself. */
  #isStandIn(facts: PageFacts, url: string): boolean {
    const standIn = this.#standIns.get(originOf(url));
    if (!standIn) return false;
    const key = pageKeyOf(url.slice(0, pathEndOf(url)));
    if ([key, key.replace(LANGUAGE_DIRECTORY, "")].includes(pageKeyOf(standIn.directory))) return false;
    const { text, isOwnCanonical } = this.#likenessOf(facts, url);
    return text === standIn.text && (standIn.isOwnCanonical || !isOwnCanonical);
  }

  /** Or each page would be requested again under every session id. */
  #withoutTracking(link: string): string {
    if (!/[?;(]/.test(link) || !this.isOwn(this.addressOf(link))) return link;
    return tidied(link) + new URL(link).hash;
  }

  /** The answer at the last address that was asked for. */
  read(got: PageOutcome): { answer: AddressAnswer; facts?: PageFacts } {
    if (got.kind === "failed") return { answer: answerToFailure(got.error) };
    if (got.kind === "vetoed") return { answer: { kind: "redirect", to: got.next } };
    if (got.kind !== "page" || !(got.contentType || looksLikeHtml(got.bytes)))
      return { answer: { kind: "loaded", traits: traitsOf(got.url, undefined, got.headers) } };
    if (got.isCut) return { answer: { kind: "unjudged", cause: NO_VERDICT.get("cut_short") as string } };
    const fingerprint = this.#standIns.get(originOf(got.url)) !== undefined;
    const facts = readFacts(got, got.url, { ...this.#wants, fingerprint });
    const blocker = facts.signals.blocker === "bot_check" && blockedError(got, facts.signals.blocker);
    if (blocker) return { answer: answerToFailure(blocker) };
    if (facts.signals.redirectsTo) return { answer: { kind: "redirect", to: facts.signals.redirectsTo } };
    const traits = traitsOf(got.url, facts, got.headers);
    for (const link of facts.links) link.url = this.#withoutTracking(link.url);
    if (this.#isStandIn(facts, got.url)) traits.notFoundBy ??= "it is what any unknown address gets";
    return { answer: { kind: "loaded", traits }, facts };
  }
}
