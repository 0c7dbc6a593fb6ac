import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { PageDownloader } from "../../net/http/pages.ts";
import { RequestContext } from "../../net/http/request-context.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { Target } from "../../net/target.ts";
import { hashOfUrl } from "../../store/pages/blobs.ts";
import type { StoredAddress } from "../../store/pages/types.ts";
import { withoutFragment } from "../../urls/names.ts";
import { SiteLoader } from "../links/loader.ts";
import type { Loaded, PageLoader } from "../links/types.ts";
import type { IndexingServices } from "./needs.ts";
import { type IndexedPage, mayBeReadable, pageFromStore, readAnswered } from "./page-answer.ts";

export interface StoreLoaderOptions {
  site: number;
  target: Target;
  refresh: boolean;
  /** What was checked before this moment is checked again. */
  since: number;
}

/** Loads pages from the store where it has them fresh, and otherwise from the site, asking only for what has changed. */
export class StoreLoader implements PageLoader<IndexedPage> {
  readonly #services: IndexingServices;
  readonly #options: StoreLoaderOptions;
  readonly #fromSite: SiteLoader<IndexedPage>;
  /** What the store has for the addresses that are being requested. */
  readonly #stale = new Map<string, StoredAddress | undefined>();
  readonly #servedFromStore = new Set<string>();
  #hashes: Promise<Set<number>> | undefined;

  constructor(services: IndexingServices, options: StoreLoaderOptions) {
    const { converter, ignoreRobots, userAgent } = services;
    const { target, refresh } = options;
    this.#services = services;
    this.#options = options;
    const open = (call: Call): PageDownloader => {
      const freshness = { since: call.startedAt, revalidate: refresh };
      const context = new RequestContext(services, call, { credentials: target.credentials, freshness });
      return new PageDownloader(context, { prefers: "html", obeysRobots: !ignoreRobots, wantsBody: mayBeReadable });
    };
    this.#fromSite = new SiteLoader(open, {
      robotsAgent: ignoreRobots ? undefined : userAgent,
      read: (got, call) => {
        return readAnswered(converter, got, this.#stale.get(got.url), call.signal);
      },
      validatorsOf: (url) => {
        const answer = this.#stale.get(url)?.answer;
        return answer?.kind === "page" ? answer.validators : undefined;
      },
    });
  }

  /** Whether the last answer for this address was the store's own, which need not be written to it again. */
  servedFromStore(url: string): boolean {
    return this.#servedFromStore.has(url);
  }

  /** To be called once the run has stored addresses that it will load again. */
  lookAgain(): void {
    this.#hashes = undefined;
  }

  rulesOf(origin: string, call: Call): Promise<AgentRules | undefined> {
    return this.#fromSite.rulesOf(origin, call);
  }

  load(url: string, call: Call): Promise<Loaded<IndexedPage>> {
    // A start that was refused or missing is worth asking for again, as all else hangs on it.
    return this.#load(url, call, url === this.#options.target.url ? "gone" : undefined);
  }

  /** For a run that does not hang on its start page. */
  loadListed(url: string, call: Call): Promise<Loaded<IndexedPage>> {
    return this.#load(url, call);
  }

  async #load(
    url: string,
    call: Call,
    distrusted?: "gone" | "redirect",
    request = (): Promise<Loaded<IndexedPage>> => this.#fromSite.load(url, call),
  ): Promise<Loaded<IndexedPage>> {
    const { site, since } = this.#options;
    const { store } = this.#services;
    const mayBeStored = (await this.#storedHashes(call)).has(hashOfUrl(url));
    const stored = mayBeStored ? await store.read("findAddress", { site, url }, call.signal) : undefined;
    if (stored && stored.checkedAt >= since && stored.answer.kind !== distrusted) return this.#serve(url, stored, call);
    this.#servedFromStore.delete(url);
    this.#stale.set(url, stored);
    this.#services.converter.warmUp();
    const loaded = await request().finally(() => this.#stale.delete(url));
    if ("page" in loaded || !loaded.follow) return loaded;
    const { follow, redirect } = loaded;
    // With the chain's cookies, an address that redirected before may now give its page.
    return {
      ...loaded,
      follow: (later) => this.#load(withoutFragment(redirect), later, "redirect", () => follow(later)),
    };
  }

  /** They spare a first run a look-up for each page. */
  #storedHashes(call: Call): Promise<Set<number>> {
    this.#hashes ??= this.#services.store
      .read("addressHashes", this.#options.site, call.signal)
      .then((all) => new Set(all));
    return this.#hashes;
  }

  #serve(url: string, stored: StoredAddress, call: Call): Loaded<IndexedPage> {
    const { answer, checkedAt } = stored;
    this.#servedFromStore.add(url);
    call.used(checkedAt);
    if (answer.kind === "gone") throw new ScoutError(answer.error.code, answer.error.message, answer.error.details);
    return answer.kind === "redirect" ? { redirect: answer.to } : { page: pageFromStore(answer, stored) };
  }
}
