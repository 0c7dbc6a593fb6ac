// The store as the page reader's memory: each address's latest answer, text and validators.

import type { Call } from "../../base/call.ts";
import { originOf } from "../../base/urls.ts";
import type { PageText } from "../../content/document.ts";
import { callerSecret } from "../../net/site-headers.ts";
import type { Target } from "../../net/target.ts";
import type { RunInStore } from "../../store/pages/addresses.ts";
import type { EarlierRuns, KnownAddress, StoredAddress } from "../../store/pages/rows.ts";
import { hashOfUrl, urlsWithText } from "../../store/pages/rows.ts";
import type { SiteKey } from "../../store/pages/sites.ts";
import type { TrackedSite } from "../../store/snapshots/records.ts";
import type { Store } from "../../store/store.ts";
import { tidied } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { BrowserServices } from "./browser-fetcher.ts";
import { isUnread, type OutcomeLog } from "./outcome-log.ts";
import type { PageMemory, Recalled } from "./reader.ts";
import type { PageRecord, Step } from "./record.ts";
import { answerFrom, updateFor } from "./stored-answers.ts";
import { UpdateQueue } from "./update-queue.ts";

/** For this long, what is stored serves with no request. */
export const FRESH_MS = 24 * 60 * 60_000;

/** Pages in one transaction. */
const APPLIED_AT_ONCE = 100;

export interface StoreServices extends BrowserServices {
  store: Store;
}

export interface StoredPagesOptions {
  site: number;
  /** A stored 404 for this page is never trusted, since the whole run depends on it. */
  start: string;
  /** What was checked before this moment is checked again. */
  since: number;
  /** The history that the texts are read for. */
  tracked?: TrackedSite;
  /** All that a page's record has is kept too, and a page that is stored without it is downloaded again. */
  forRecords?: boolean;
}

/** Pages are shared only between callers with the same credentials, headers and robots.txt setting. */
export function siteKeyOf({ ignoreRobots }: StoreServices, { url }: Target, identity: string): SiteKey {
  return { origin: originOf(url), identity: ignoreRobots ? `${identity} ignoring robots.txt` : identity };
}

/**
 * A text of schema 1 will do for comparing. For the index or a file it is made anew, since a 304 would keep that
 * converter's faults for good: a plain one at once, and a document when it is next checked.
 */
function needsConversion({ text, isFresh }: StoredAddress & { isFresh: boolean }): boolean {
  return text !== undefined && (text.isPlain === true || (text.digest < 0 && !isFresh));
}

/** Serves the pages that are fresh in the store, and writes nothing. */
class RecalledPages implements PageMemory<PageText> {
  protected readonly services: StoreServices;
  protected readonly options: StoredPagesOptions;
  readonly #isReachable = new Map<string, Promise<boolean>>();
  /** Of the stored addresses. They spare a first run a look-up for each page. */
  #hashes: Promise<Set<number>> | undefined;

  constructor(services: StoreServices, options: StoredPagesOptions) {
    this.services = services;
    this.options = options;
  }

  async recall(url: string, call: Call): Promise<Recalled<PageText> | undefined> {
    const stored = await this.find(tidied(url), call);
    // A crawl that reads no text folds pages by their addresses alone.
    return stored?.isFresh ? { answer: answerFrom({ ...stored, fingerprint: undefined }), isFresh: true } : undefined;
  }

  keep(_: Step<PageText>): void | Promise<void> {}

  protected async find(url: string, call: Call): Promise<(StoredAddress & { isFresh: boolean }) | undefined> {
    const { store } = this.services;
    const { site, start, since } = this.options;
    this.#hashes ??= store.read("addressHashes", site, new AbortController().signal).then((all) => new Set(all));
    const stored =
      (await this.#hashes).has(hashOfUrl(url)) && (await store.read("findAddress", { site, url }, call.signal));
    if (!stored) return undefined;
    const isTrusted =
      stored.checkedAt >= since && stored.checkedAt <= Date.now() && !(stored.answer.kind === "gone" && url === start);
    const isFresh = isTrusted && (await this.#mayReach(originOf(url), call));
    if (isFresh) call.noteFreshness(stored.checkedAt);
    return { ...stored, isFresh };
  }

  /** Only a caller who may reach a private site gets what is stored of it. */
  #mayReach(origin: string, call: Call): Promise<boolean> {
    const check = (): Promise<void> => this.services.client.checkAddress(`${origin}/`, call.signal);
    return this.#isReachable.getOrInsertComputed(origin, () =>
      check().then(
        () => true,
        () => false,
      ),
    );
  }
}

/** Asks the site only for what has changed, and writes what it answers. Overwrites wait until the run is judged. */
export class StoredPages extends RecalledPages {
  readonly updates: UpdateQueue;
  readonly #run: RunInStore;
  readonly #startedAt = Date.now();
  /** The names of the pages that the store has served, so that an unchanged name is not written again. */
  readonly #names = new Map<string, string | null>();

  constructor(services: StoreServices, options: StoredPagesOptions) {
    super(services, options);
    this.#run = { site: options.site, tracked: options.tracked, run: crypto.randomUUID() };
    this.updates = new UpdateQueue(services, this.#run);
  }

  override async recall(address: string, call: Call): Promise<Recalled<PageText> | undefined> {
    const url = tidied(address);
    const stored = await this.find(url, call);
    if (!stored || (!this.options.tracked && needsConversion(stored))) return undefined;
    if (this.options.forRecords && stored.answer.kind === "page" && !stored.answer.details) return undefined;
    if (stored.isFresh) this.#names.set(url, stored.name ?? null);
    return { answer: answerFrom(stored), isFresh: stored.isFresh };
  }

  known(call: Call): Promise<KnownAddress[]> {
    return this.services.store.read("knownAddresses", this.options.site, call.signal);
  }

  /** `alias` is another name under which the store keeps runs from this start. */
  earlierRuns(call: Call, alias?: string): Promise<EarlierRuns> {
    const { site, start } = this.options;
    return this.services.store.read(
      "earlierRuns",
      { site, starts: [...new Set([start, alias ?? start])] },
      call.signal,
    );
  }

  /** What the store has now, whatever its age. */
  async latest(url: string, call: Call): Promise<Recalled<PageText>["answer"] | undefined> {
    const stored = await this.services.store.read("findAddress", { site: this.options.site, url }, call.signal);
    return stored && answerFrom(stored);
  }

  override async keep(step: Step<PageText>): Promise<void> {
    const url = tidied(step.url);
    this.#names.delete(url);
    // An address that only sheds or gains a session id is stored as the page that it leads to.
    if (!("to" in step && tidied(step.to) === url))
      await this.updates.add(updateFor(url, step, this.options.forRecords), "to" in step ? undefined : step.content);
  }

  /** Has the page's text indexed under this name, or without one not at all. */
  async name({ url: address, content }: PageRecord<PageText>, name: string | null, isListed: boolean): Promise<void> {
    const url = tidied(address);
    if (this.#names.get(url) !== name) await this.updates.add({ url, name, isListed }, content);
    this.#names.delete(url);
  }

  /** For a run that is not held back. Only the pages that `counts` were judged, so others are not overwritten. */
  async commit(log: OutcomeLog, counts: UrlMatcher | undefined, call: Call): Promise<void> {
    const { store } = this.services;
    await this.updates.flush();
    const staged = await store.read("stagedAddresses", this.#run.run, call.signal);
    // A redirect to a login or to a failure may be hiding a page that is still there.
    const urls = staged.filter((url) => counts?.(url) !== false && !isUnread(log.endingOf(url)));
    for (let from = 0; from < urls.length; from += APPLIED_AT_ONCE)
      await store.write("applyStaged", { ...this.#run, urls: urls.slice(from, from + APPLIED_AT_ONCE) }, call.signal);
    await this.#discardStaged(log.mayShowOutage, call.signal);
  }

  /** For a run that did not end, or that found the site down. */
  async rollBack({ isSiteDown }: { isSiteDown: boolean }): Promise<void> {
    await this.updates.flush().catch(() => {});
    await this.#discardStaged(isSiteDown, new AbortController().signal);
  }

  /** With `expiresAll`, the next run checks again all that this one stored, or took from the store unchecked. */
  #discardStaged(expiresAll: boolean, signal: AbortSignal): Promise<void> {
    const expiresSince = expiresAll ? Math.min(this.#startedAt, this.options.since) : undefined;
    return this.services.store.write("discardStaged", { ...this.#run, expiresSince }, signal);
  }

  /** Takes back answers that were not what they seemed. A page that had no text `before` has been stored already. */
  async retract(urls: string[], before: KnownAddress[], call: Call): Promise<void> {
    if (urls.length === 0) return;
    for (const url of urls) await this.updates.add({ url, isDue: true });
    await this.updates.flush();
    await this.drop([...new Set(urls).difference(urlsWithText(before))], call);
  }

  async drop(urls: string[], call: Call): Promise<void> {
    for (let from = 0; from < urls.length; from += APPLIED_AT_ONCE) {
      const some = { site: this.options.site, urls: urls.slice(from, from + APPLIED_AT_ONCE) };
      await this.services.store.write("dropAddresses", some, call.signal);
    }
  }

  /** Notes that every link under the directory has been followed, so that a search need not do it again. */
  keepCrawl(directory: string, startedAt: number, call: Call): Promise<void> {
    const { site, start } = this.options;
    return this.services.store.write("keepCrawl", { site, start, directory, startedAt }, call.signal);
  }
}

/** The pages of a whole crawl from the last day, if the store has one for this caller. */
export async function storedCrawlOf(
  services: StoreServices,
  target: Target,
  call: Call,
): Promise<PageMemory<PageText> | undefined> {
  const { store, headers } = services;
  const start = target.url;
  const since = call.startedAt - FRESH_MS;
  const identity = await store.peek("identityOf", callerSecret(target, headers), call.signal);
  if (identity === undefined) return undefined;
  const site = await store.peek("findCrawl", { ...siteKeyOf(services, target, identity), start, since }, call.signal);
  return site === undefined ? undefined : new RecalledPages(services, { site, start, since });
}
