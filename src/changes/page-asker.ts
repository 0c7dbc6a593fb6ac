// Asks a site for its pages on behalf of one scan, within one cap, and remembers what became of each.

import type { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { MAX_REDIRECTS } from "../base/limits.ts";
import { originOf } from "../base/urls.ts";
import { mayBeHtml, SiteLoader } from "../crawl/links/loader.ts";
import { isGone } from "../crawl/links/tally.ts";
import type { CrawledPage, Loaded, PageLoader } from "../crawl/links/types.ts";
import { PageDownloader, type PageValidators } from "../net/http/pages.ts";
import { RequestContext } from "../net/http/request-context.ts";
import type { Target } from "../net/target.ts";
import type { ChangesServices } from "./needs.ts";
import { mayHaveText, readText } from "./page-text.ts";
import type { TextShelf } from "./text-shelf.ts";

export type TextPage = CrawledPage & { digest?: number };

export type Fate =
  /** `digest` is that of its main text, if that was wanted and it has any. */
  | { kind: "there"; digest?: number }
  | { kind: "moved"; to: string }
  | { kind: "gone" | "refused" | "failed"; error: ScoutError };

const BYTES_PER_PAGE = 300;

function fateOf(error: ScoutError): Fate {
  const { status } = error.details;
  return { kind: !isGone(error) ? "failed" : status === 404 || status === 410 ? "gone" : "refused", error };
}

function fateOfLoaded(loaded: Loaded<TextPage>): Fate {
  if ("redirect" in loaded) return { kind: "moved", to: loaded.redirect };
  const { loginWall, digest } = loaded.page;
  return loginWall ? { kind: "refused", error: loginWall } : { kind: "there", digest };
}

export class PageAsker implements PageLoader<TextPage> {
  readonly fates = new Map<string, Fate>();
  /** A fault of the store, which a crawl would take for one page's. */
  storeFailure: ScoutError | undefined;
  /** Pages that may still be requested. A page and its redirects count as one. */
  room: number;
  readonly #loader: SiteLoader<TextPage>;
  readonly #shelf: TextShelf | undefined;
  #validators: Promise<Map<string, PageValidators>> | undefined;
  #known: Map<string, PageValidators> | undefined;

  /** With a shelf, each page's main text is put on it. */
  constructor(services: ChangesServices, { credentials }: Target, maxPages: number, shelf?: TextShelf) {
    const obeysRobots = !services.ignoreRobots;
    const options = { prefers: "html", obeysRobots, wantsBody: shelf ? mayHaveText : mayBeHtml } as const;
    const open = (call: Call): PageDownloader =>
      new PageDownloader(
        new RequestContext(services, call, { credentials, freshness: { since: call.startedAt, revalidate: true } }),
        options,
      );
    this.room = maxPages;
    this.#shelf = shelf;
    this.#loader = new SiteLoader<TextPage>(open, {
      robotsAgent: obeysRobots ? services.userAgent : undefined,
      read: shelf && ((answered, call) => readText(answered, services.converter, shelf, call)),
      validatorsOf: (url) => this.#known?.get(url),
    });
  }

  get bytes(): number {
    return BYTES_PER_PAGE * (this.fates.size + (this.#known?.size ?? 0));
  }

  rulesOf(origin: string, call: Call): ReturnType<SiteLoader["rulesOf"]> {
    return this.#loader.rulesOf(origin, call);
  }

  async load(url: string, call: Call): Promise<Loaded<TextPage>> {
    this.room--;
    this.#validators ??= this.#shelf?.validators?.(call.signal);
    this.#known = await this.#validators;
    return this.#noted(url, this.#loader.load(url, call));
  }

  /** What is at this address now, unless the cap has been met. With `toTheEnd`, after its redirects. */
  async ask(url: string, call: Call, { toTheEnd }: { toTheEnd: boolean }): Promise<Fate | undefined> {
    const known = this.fates.get(url);
    if (known?.kind === "moved" && !toTheEnd) return this.#behind(known);
    if (known && known.kind !== "moved" && !isThrottled(known)) return known;
    if (!known && this.room <= 0) return undefined;
    try {
      const isForbidden = (await this.rulesOf(originOf(url), call))?.allows(url) === false;
      if (known || isForbidden) this.room++;
      else if (this.room <= 0) return undefined;
      let loaded = await this.load(url, call);
      while (toTheEnd && "redirect" in loaded && loaded.follow) loaded = await loaded.follow(call);
      return fateOfLoaded(loaded);
    } catch (cause) {
      call.signal.throwIfAborted();
      const fate = fateOf(ScoutError.from(cause));
      if (this.storeFailure || (call.hasDeadline && isThrottled(fate))) throw this.storeFailure ?? cause;
      return fate;
    }
  }

  /** A redirect to a login or to a page that fails may be hiding a page that is still there. */
  #behind(redirect: Fate): Fate {
    let end: Fate | undefined = redirect;
    for (let hops = 0; end?.kind === "moved" && hops < MAX_REDIRECTS; hops++) end = this.fates.get(end.to);
    return end?.kind === "refused" || end?.kind === "failed" ? end : redirect;
  }

  async #noted(url: string, loading: Promise<Loaded<TextPage>>): Promise<Loaded<TextPage>> {
    try {
      const loaded = await loading;
      this.fates.set(url, fateOfLoaded(loaded));
      if ("page" in loaded) return loaded;
      const { redirect, follow } = loaded;
      return { ...loaded, follow: follow && ((call) => this.#noted(redirect, follow(call))) };
    } catch (cause) {
      const error = ScoutError.from(cause);
      if (error.details.reason?.startsWith("store")) this.storeFailure ??= error;
      this.fates.set(url, fateOf(error));
      throw error;
    }
  }
}

/** It was not requested, since its turn lay past the deadline. */
function isThrottled(fate: Fate): boolean {
  return "error" in fate && fate.error.code === "RATE_LIMITED" && fate.error.details.status === undefined;
}
