// Loads a crawl's pages from their site.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { type PageFacts, scanFacts, type Wants } from "../../content/facts/index.ts";
import { canonicalsOfHeader } from "../../content/facts/link-header.ts";
import { forbids } from "../../content/facts/robots-rules.ts";
import { textLinesOf } from "../../content/facts/text-lines.ts";
import { decodeHtml } from "../../content/markup/decode.ts";
import { classify } from "../../content/media-type.ts";
import { blockedError } from "../../net/http/blocked.ts";
import type { PageDownloader, PageOutcome, PageValidators } from "../../net/http/pages.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import { withoutFragment } from "../../urls/names.ts";
import type { CrawledPage, Loaded, PageLoader } from "./types.ts";

/** What a person reads, as opposed to data and downloads. */
const DOCUMENT_TYPE =
  /^\s*(?:text\/(?:plain|(?:x-)?markdown)|application\/(?:(?:x-)?pdf|msword|rtf|vnd\.(?:ms-|openxml|oasis)))/i;

/** The site answered 2xx or 304. */
export type Answered = Extract<PageOutcome, { kind: "page" | "unchanged" | "skipped" }>;

export type ScannedPage = CrawledPage & { facts?: PageFacts };

export interface LoaderOptions<Page> {
  /** Links that robots.txt forbids to this agent are not tried, and so do not count towards the cap. */
  robotsAgent?: string;
  /** By default `readLinks`. */
  read?(answered: Answered, call: Call): Loaded<Page> | Promise<Loaded<Page>>;
  validatorsOf?(url: string): PageValidators | undefined;
}

/** As `wantsBody`, for a crawl that needs only links. */
export function mayBeHtml(contentType: string): boolean {
  return /html|^$/i.test(contentType);
}

export function crawledPage({ links, signals }: PageFacts, text: () => string, headers?: Headers): CrawledPage {
  const robotsTag = headers?.get("x-robots-tag");
  const isNofollow = signals.isNofollow || (robotsTag ? forbids(robotsTag, "nofollow") : false);
  return {
    links,
    text,
    isNofollow,
    title: signals.title,
    canonical: signals.canonicals[0],
    needsScripts: signals.needsScripts,
  };
}

function withoutLinks(contentType = ""): CrawledPage {
  return { links: [], text: () => "", isAsset: !DOCUMENT_TYPE.test(contentType) };
}

export function readLinks(answered: Answered, wants: Wants = { links: true }): Loaded<ScannedPage> {
  const { url, status, headers, contentType } = answered;
  if (answered.kind !== "page") return { page: withoutLinks(contentType) };
  if (!/html/i.test(contentType ?? "")) {
    const { kind, mediaType } = classify({ bytes: answered.bytes, contentType, url, form: "raw" });
    if (kind !== "html") return { page: withoutLinks(mediaType) };
  }
  if (answered.isCut)
    throw new ScoutError("UPSTREAM_ERROR", "It arrived cut short. Try again later.", { reason: "cut_short" });
  const html = decodeHtml(answered);
  const facts = scanFacts(html, url, wants);
  const { blocker, redirectsTo } = facts.signals;
  const blocked = blocker && blockedError(answered, blocker);
  if (blocker === "bot_check") throw blocked;
  if (redirectsTo) return { redirect: withoutFragment(redirectsTo), status };
  const page: ScannedPage = crawledPage(facts, () => textLinesOf(html), headers);
  page.canonical ??= headers.has("link") ? canonicalsOfHeader(headers.get("link") ?? "", url)[0] : undefined;
  page.facts = facts;
  page.loginWall = blocked;
  page.bytes = answered.bytes.length;
  return { page };
}

export class SiteLoader<Page = ScannedPage> implements PageLoader<Page> {
  readonly #open: (call: Call) => PageDownloader;
  readonly #options: LoaderOptions<Page>;
  readonly #downloaders = new WeakMap<Call, PageDownloader>();

  /** A crawl may outlive a call, and a downloader serves one. */
  constructor(open: (call: Call) => PageDownloader, options: LoaderOptions<Page> = {}) {
    this.#open = open;
    this.#options = options;
  }

  load(url: string, call: Call): Promise<Loaded<Page>> {
    return this.#hop(url, call, undefined);
  }

  async rulesOf(origin: string, call: Call): Promise<AgentRules | undefined> {
    const { robotsAgent } = this.#options;
    if (robotsAgent === undefined) return undefined;
    const { file } = await this.#downloaders.getOrInsertComputed(call, this.#open).robotsOf(origin);
    return file.forAgent(robotsAgent);
  }

  async #hop(url: string, call: Call, after: PageOutcome | undefined): Promise<Loaded<Page>> {
    const { read, validatorsOf } = this.#options;
    const downloader = this.#downloaders.getOrInsertComputed(call, this.#open);
    const outcome = await downloader.download(url, { follows: () => false, validators: validatorsOf?.(url), after });
    if (outcome.kind === "failed") throw outcome.error;
    const loaded =
      outcome.kind === "vetoed"
        ? { redirect: outcome.next, status: outcome.status }
        : read
          ? await read(outcome, call)
          : (readLinks(outcome) as Loaded<Page>);
    if ("page" in loaded) return loaded;
    return { ...loaded, follow: (later) => this.#hop(withoutFragment(loaded.redirect), later, outcome) };
  }
}
