// One page's time in a tab: it is loaded, waited for and scrolled.

import { decoderFor } from "../../base/bytes/decode.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_LOADING_ROUNDS, MAX_PAGE_BYTES, MIB } from "../../base/limits.ts";
import { addressOf, originOf, shortened } from "../../base/urls.ts";
import { abortable } from "../../base/waiting.ts";
import { leadsToLogin } from "../../urls/logins.ts";
import { pathKeyOf, routeOf } from "../../urls/names.ts";
import { isAction } from "../../urls/unwanted.ts";
import type { DrawingVerdict, Shell } from "../page/fetcher.ts";
import type { ViewedFile } from "../page/viewers/files.ts";
import { crashed, MAX_PAGE_MS, notRendered, overLimit } from "./failures.ts";
import { flawOf } from "./flaws.ts";
import {
  HAS_OPENED_STREAM,
  HAS_TEXT_BESIDE_API,
  PRESS_LOAD_MORE,
  PRESS_SHOW_MORE,
  SCROLL_TO_END,
  SHOWS_API,
  UNFOLD_MENUS,
} from "./page-scripts.ts";
import type { KeptFiles, PageAccess } from "./relay.ts";
import { Relay, replyOf } from "./relay.ts";
import type { PageState } from "./settling.ts";
import { settle } from "./settling.ts";
import type { Snapshot } from "./snapshot.ts";
import { addressIn, htmlOf, linksIn } from "./snapshot.ts";
import type { PausedRequest, Reply, Tab } from "./tab.ts";

const MENU_LEVELS = 3;
/** Characters. A button that leads back to the top, or a clock, is no growth. */
const MIN_GROWTH = 20;

export interface VisitPlan {
  shell: Shell;
  /** Whether to scroll to the end and press "load more". */
  loadsAll: boolean;
  /** Whether to open the folded parts of its menus, for their links. */
  unfoldsMenus: boolean;
  access: PageAccess;
  files: KeptFiles;
  /** Whether other tabs have been at work since it began. */
  hasSharedProcessor(): boolean;
}

/** `file` is the description of an API, where the page shows nothing else. */
export type VisitResult = (DrawingVerdict & { html: string; file?: ViewedFile }) | { redirect: string };

/** It also sets the cookies that the redirects on the way there have earned. */
function shellReply({ url, status, headers, bytes, chain }: Shell): Reply {
  const reply = replyOf(status, headers, bytes);
  // The browser must read it as we did, and guesses otherwise where the site names no type or encoding.
  const type = headers.get("content-type") ?? undefined;
  if (!type?.includes("xhtml"))
    reply.headers.set("content-type", `text/html; charset=${decoderFor(bytes, type, "html").encoding}`);
  const nameOf = (cookie: string): string => cookie.split("=", 1)[0];
  const own = headers.getSetCookie().map(nameOf);
  for (const pair of chain.cookieFor(`${originOf(url)}/`).split("; "))
    if (pair && !own.includes(nameOf(pair))) reply.headers.append("set-cookie", `${pair}; Path=/`);
  return reply;
}

/** Whether the first lines are gone, as in a list that keeps only the rows in view. */
function hasLostItsStart({ text }: PageState, before: PageState): boolean {
  const [now, earlier] = [text.main.opening, before.text.main.opening].map((opening) => opening.split("\n"));
  return earlier.filter((line) => now.includes(line)).length < earlier.length / 2;
}

/**
 * A router redirects by changing the address alone. One that only adds to the page's own, or takes from it, names the
 * same view. A server that gives its shell as a file may give it at no other address.
 */
function isRouterRedirect({ url, signals }: Shell, address: string): boolean {
  const [from, to] = [url, address].map((each) => pathKeyOf(each) + routeOf(each).replace(/\/?(?:\?.*)?$/, ""));
  const isServed = pathKeyOf(url) === pathKeyOf(address) || !/\.\w+$/.test(new URL(url).pathname);
  return signals.needsScripts && address.startsWith("http") && isServed && !to.startsWith(from) && !from.startsWith(to);
}

export class Visit {
  readonly #tab: Tab;
  readonly #plan: VisitPlan;
  readonly #stop = new AbortController();
  readonly #relay: Relay;
  /** The latest, until the page has settled; from then on the fullest. */
  #look: PageState | undefined;
  /** It is made as the page settles, so what we do to the page afterwards cannot spoil it. */
  #verdict: DrawingVerdict | undefined;
  #menus: Snapshot | undefined;
  #file: ViewedFile | undefined;
  #hasShell = false;
  /** It adds text by itself, and had not stopped when the wait ended. */
  #isGrowing = false;
  #redirect: string | undefined;

  constructor(tab: Tab, plan: VisitPlan) {
    this.#tab = tab;
    this.#plan = plan;
    this.#relay = new Relay(plan.shell.url, plan.access, plan.files, this.#stop);
  }

  /** Rejects if nothing of the page could be had. */
  async run(cancelled: AbortSignal): Promise<VisitResult> {
    let times = 0;
    const timer = setInterval(() => {
      if (++times === 2 || !this.#plan.hasSharedProcessor())
        this.#stop.abort(overLimit(`${(times * MAX_PAGE_MS) / 1000} s`));
    }, MAX_PAGE_MS);
    this.#tab.answer = (request) => this.#answer(request);
    try {
      await abortable(this.#draw(), AbortSignal.any([cancelled, this.#stop.signal, this.#tab.signal]));
    } catch (cause) {
      cancelled.throwIfAborted();
      if (this.#redirect) return this.#redirectTo(this.#redirect);
      this.#tab.close();
      const { marked } = cause instanceof ScoutError ? cause : crashed();
      const error = notRendered([this.#awaited(), marked].join(" ").trim());
      if (!this.#look) throw error;
      this.#verdict ??= { hasMore: false, error };
    } finally {
      clearInterval(timer);
      this.#tab.answer = undefined;
      this.#stop.abort();
    }
    if (this.#redirect) return this.#redirectTo(this.#redirect);
    const { snapshot } = this.#look as PageState;
    if (leadsToLogin(this.#plan.shell.url, addressIn(snapshot))) return this.#redirectTo(addressIn(snapshot));
    const html = htmlOf(snapshot) + (this.#menus ? linksIn(this.#menus) : "");
    if (html.length > MAX_PAGE_BYTES) throw overLimit(`${MAX_PAGE_BYTES / MIB} MiB for a page`);
    return { ...(this.#verdict as DrawingVerdict), html, file: this.#file };
  }

  /** An app whose data has failed often leaves for its error page, and has not moved there. */
  #redirectTo(redirect: string): VisitResult {
    const outage = this.#relay.failures.find(({ isOutage }) => isOutage);
    if (outage) throw notRendered(`In the browser it left for another page. ${outage.text}`);
    return { redirect };
  }

  /** A page that sends its visitors elsewhere is a redirect, which the reader follows by its own rules. */
  async #answer(paused: PausedRequest): Promise<Reply | undefined> {
    const [{ url, urlFragment = "", method }, { shell }] = [paused.request, this.#plan];
    if (paused.resourceType !== "Document" || paused.frameId !== this.#tab.id) return this.#relay.answer(paused);
    if (!this.#hasShell) {
      this.#hasShell = true;
      return shellReply(shell);
    }
    if (this.#verdict || method !== "GET" || !/^https?:/.test(url) || isAction(url)) return undefined;
    if (addressOf(url) === addressOf(shell.url)) return this.#relay.answer(paused);
    // A refresh after a while is a link.
    if (shell.signals.refresh && addressOf(url) === addressOf(shell.signals.refresh.url)) return undefined;
    this.#redirect = addressOf(url) + urlFragment;
    this.#stop.abort();
    return undefined;
  }

  async #draw(): Promise<void> {
    const [tab, { shell, loadsAll, unfoldsMenus }] = [this.#tab, this.#plan];
    await tab.navigate(shell.url);
    let look = await this.#settle();
    // Some pages draw a part only once it is in view.
    if (this.#isUnfilled(look) && (await tab.holds(SCROLL_TO_END))) look = await this.#settle();
    this.#isGrowing = look.isGrowing === true;
    const address = addressIn(look.snapshot);
    if (isRouterRedirect(shell, address)) {
      this.#redirect = address;
      return;
    }
    const { failures, apiDescription } = this.#relay;
    const shownApi = apiDescription && (await tab.holds(SHOWS_API)) ? apiDescription : undefined;
    // A viewer keeps most of a description folded, so the file itself is read.
    if (shownApi && !(await tab.holds(HAS_TEXT_BESIDE_API))) {
      [this.#file, this.#verdict] = [shownApi, { hasMore: false }];
      return;
    }
    const hasOpenedStream = this.#isUnfilled(look) && (await tab.holds(HAS_OPENED_STREAM));
    const traffic = { failures, awaited: this.#awaited(), hasOpenedStream, isGrowing: this.#isGrowing };
    const flaw = flawOf(look.text, shell.signals, traffic);
    if (shownApi)
      flaw.warning ??= `It shows only a part of an API's description. All is at ${shortened(shownApi.url)}.`;
    // `hasMore` stays true if a limit cuts the loading short.
    const verdict = { ...flaw, hasMore: loadsAll && !flaw.error, hasLoadedAll: loadsAll };
    this.#verdict = verdict;
    if (flaw.error) return;
    if (loadsAll) verdict.hasMore = await this.#loadAll();
    else if (!this.#isGrowing && (await tab.holds(SCROLL_TO_END)))
      verdict.hasMore = this.#hasGrown(await this.#settle());
    for (let level = 0; unfoldsMenus && level < MENU_LEVELS && (await tab.holds(UNFOLD_MENUS)); level++)
      this.#menus = (await this.#settle()).snapshot;
  }

  /** Tells whether still more is to be had. */
  async #loadAll(): Promise<boolean> {
    for (let round = 0; round < MAX_LOADING_ROUNDS; round++) {
      const earlierFailures = this.#relay.failures.length;
      const [hasMoved, wasPressed] = [await this.#tab.holds(SCROLL_TO_END), await this.#tab.holds(PRESS_LOAD_MORE)];
      const hasShownMore = !wasPressed && (await this.#tab.holds(PRESS_SHOW_MORE));
      if (!hasMoved && !wasPressed && !hasShownMore) return false;
      const [before, look] = [this.#look as PageState, await this.#settle()];
      const mayHaveLeft = hasMoved || addressIn(look.snapshot) !== addressIn(before.snapshot);
      if (mayHaveLeft && hasLostItsStart(look, before)) return true;
      const hasFailed = this.#relay.failures.slice(earlierFailures).some(({ isOwnData }) => isOwnData);
      // The last press may add no more than its button takes away.
      const hasChanged = look.text.digest !== before.text.digest && look.text.length > before.text.length - MIN_GROWTH;
      if (!(wasPressed || hasShownMore ? hasChanged : this.#hasGrown(look))) return hasFailed || wasPressed;
      this.#look = look;
    }
    return true;
  }

  #hasGrown({ text }: PageState): boolean {
    return text.length > (this.#look as PageState).text.length + MIN_GROWTH;
  }

  #isUnfilled({ text: { main } }: PageState): boolean {
    return main.saysLoading || (main.isEmpty && this.#plan.shell.signals.needsScripts);
  }

  #settle(): Promise<PageState> {
    return settle({
      tab: this.#tab,
      relay: this.#relay,
      signal: this.#stop.signal,
      isUnfilled: (look) => this.#isUnfilled(look),
      waitsForSpinners: !this.#verdict,
      waitsForGrowth: !this.#isGrowing,
      onState: (look) => {
        if (!this.#verdict) this.#look = look;
      },
    });
  }

  #awaited(): string | undefined {
    const { awaited } = this.#relay;
    return awaited && `It still waited for ${awaited}.`;
  }
}
