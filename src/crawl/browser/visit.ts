// One page's time in a tab: it is loaded, waited for, scrolled and judged.

import type { ScoutError } from "../../base/errors.ts";
import { MAX_LOADING_ROUNDS, MAX_PAGE_BYTES, MIB } from "../../base/limits.ts";
import { addressOf, shortened } from "../../base/urls.ts";
import { abortable, sleep } from "../../base/waiting.ts";
import type { ShownText } from "../../content/facts/index.ts";
import { shownTextOf } from "../../content/facts/index.ts";
import { leadsToLogin } from "../../urls/logins.ts";
import { isAction } from "../../urls/unwanted.ts";
import type { DrawingVerdict } from "../page/fetcher.ts";
import { MAX_PAGE_MS, notRendered, overLimit } from "./failures.ts";
import { HAS_TIMERS, MAX_TIMER_MS, PRESS_LOAD_MORE, SCROLL_TO_END } from "./page-scripts.ts";
import type { KeptFiles, PageAccess } from "./relay.ts";
import { Relay, replyOf } from "./relay.ts";
import type { Snapshot } from "./snapshot.ts";
import { addressIn, htmlOf } from "./snapshot.ts";
import type { PausedRequest, Reply, Tab } from "./tab.ts";

const STILL_MS = 100;
/** Text that keeps changing with no request is a ticker or a slide show. */
const RESTLESS_MS = 2000;
/** A request that stays open this long beside a page's unchanging text is as a rule a long poll. */
const OPEN_REQUEST_MS = 8000;

export interface VisitPlan {
  /** With its route. */
  url: string;
  /** What the site sent for it. */
  shell: Reply;
  /** The value of the `Cookie` header that the redirects on the way there have earned, or "". */
  cookie: string;
  /** The shell has no text of its own, so a page that stays empty has failed. */
  needsScripts: boolean;
  /** Where the shell says to go after a while, which is a link and no redirect. */
  refreshesTo?: string;
  /** Whether to scroll to the end and press "load more". */
  loadsAll: boolean;
  access: PageAccess;
  files: KeptFiles;
}

export type VisitResult = (DrawingVerdict & { html: string }) | { redirect: string };

interface Look {
  snapshot: Snapshot;
  text: ShownText;
}

export class Visit {
  readonly #tab: Tab;
  readonly #plan: VisitPlan;
  readonly #stop = new AbortController();
  readonly #relay: Relay;
  /** The latest, until the page has settled; from then on the fullest. */
  #look: Look | undefined;
  #hasShell = false;
  #hasSettled = false;
  #hasMore = false;
  #redirect: string | undefined;

  constructor(tab: Tab, plan: VisitPlan) {
    this.#tab = tab;
    this.#plan = plan;
    this.#relay = new Relay(plan.url, plan.access, plan.files, this.#stop);
  }

  /** Rejects if nothing of the page could be had. */
  async run(cancelled: AbortSignal): Promise<VisitResult> {
    const timer = setTimeout(() => this.#stop.abort(overLimit(`${MAX_PAGE_MS / 1000} s`)), MAX_PAGE_MS);
    this.#tab.answer = (request) => this.#answer(request);
    try {
      await abortable(this.#draw(), AbortSignal.any([cancelled, this.#stop.signal, this.#tab.signal]));
      return this.#result();
    } catch (error) {
      cancelled.throwIfAborted();
      if (this.#redirect) return { redirect: this.#redirect };
      this.#tab.close();
      if (this.#hasSettled) return { ...this.#result(), hasMore: true };
      if (!this.#look) throw error;
      return { html: htmlOf(this.#look.snapshot), hasMore: false, error: this.#withCause(error as ScoutError) };
    } finally {
      clearTimeout(timer);
      this.#tab.answer = undefined;
      this.#stop.abort();
    }
  }

  /** A page that sends its visitors elsewhere is a redirect, which the reader follows by its own rules. */
  async #answer(paused: PausedRequest): Promise<Reply | undefined> {
    const { url, method } = paused.request;
    if (paused.resourceType !== "Document" || paused.frameId !== this.#tab.id) return this.#relay.answer(paused);
    if (!this.#hasShell) {
      this.#hasShell = true;
      const { status, headers, body } = this.#plan.shell;
      const reply = replyOf(status, headers, body);
      const own = headers.getSetCookie().map((line) => line.split("=", 1)[0]);
      for (const pair of this.#plan.cookie.split("; "))
        if (pair && !own.includes(pair.split("=", 1)[0])) reply.headers.append("set-cookie", `${pair}; Path=/`);
      return reply;
    }
    if (this.#hasSettled || method !== "GET" || !/^https?:/.test(url) || isAction(url)) return undefined;
    if (addressOf(url) === addressOf(this.#plan.url)) return this.#relay.answer(paused);
    if (this.#plan.refreshesTo && addressOf(url) === addressOf(this.#plan.refreshesTo)) return undefined;
    this.#redirect = addressOf(url) + (paused.request.urlFragment ?? "");
    this.#stop.abort();
    return undefined;
  }

  async #draw(): Promise<void> {
    await this.#tab.navigate(this.#plan.url);
    this.#look = await this.#settle();
    if (this.#isUnfilled(this.#look) && !(await this.#tab.holds(SCROLL_TO_END))) return;
    // Some pages draw a part only once it is in view.
    if (this.#isUnfilled(this.#look)) this.#look = await this.#settle();
    if (this.#isUnfilled(this.#look)) return;
    this.#hasSettled = true;
    if (this.#plan.loadsAll) return this.#loadAll();
    if (await this.#tab.holds(SCROLL_TO_END)) this.#hasMore = this.#hasGrown(await this.#settle());
  }

  async #loadAll(): Promise<void> {
    for (let round = 0; round < MAX_LOADING_ROUNDS; round++) {
      const [hasMoved, wasPressed] = [await this.#tab.holds(SCROLL_TO_END), await this.#tab.holds(PRESS_LOAD_MORE)];
      if (!hasMoved && !wasPressed) return;
      const [mishaps, look] = [this.#relay.mishaps.length, await this.#settle()];
      if (!this.#hasGrown(look)) {
        // A list that shows only the rows in view changes without growing, and one whose request fails does neither.
        const hasFailed = this.#relay.mishaps
          .slice(mishaps)
          .some(({ isOwnData, isOutage }) => isOutage || (isOwnData && wasPressed));
        this.#hasMore = hasFailed || (hasMoved && look.text.main.opening !== this.#look?.text.main.opening);
        if (!this.#hasMore && look.text.length >= 0.9 * (this.#look as Look).text.length) this.#look = look;
        return;
      }
      this.#look = look;
    }
    this.#hasMore = true;
  }

  #hasGrown({ text }: Look): boolean {
    // A button that leads back to the top, or a clock, is no growth.
    return text.length > (this.#look as Look).text.length + 20;
  }

  #isUnfilled({ text: { main } }: Look): boolean {
    return main.saysLoading || (main.isEmpty && this.#plan.needsScripts);
  }

  /** Waits until no request is open and the text is still, and longer while it looks unfinished. */
  async #settle(): Promise<Look> {
    const [relay, began] = [this.#relay, performance.now()];
    let [last, changedAt, pauseMs] = [undefined as Look | undefined, began, STILL_MS / 4];
    for (let lookedAt = began; ; ) {
      await sleep(pauseMs, this.#stop.signal);
      const isBusy = relay.awaited.size > 0;
      // A look costs the page time, so it gets few while it loads.
      pauseMs = STILL_MS / 4;
      if (isBusy && performance.now() - lookedAt < 10 * STILL_MS) continue;
      const askedAt = performance.now();
      const snapshot = await this.#tab.snapshot();
      const look = { snapshot, text: shownTextOf(htmlOf(snapshot, { isShownOnly: true })) };
      lookedAt = performance.now();
      if (look.text.digest !== last?.text.digest) changedAt = lookedAt;
      last = look;
      if (!this.#hasSettled) this.#look = look;
      pauseMs = STILL_MS;
      const stillMs = askedAt - changedAt;
      const quietMs = isBusy || relay.awaited.size > 0 ? 0 : askedAt - Math.max(relay.activeAt, began);
      if (this.#isUnfilled(look)) {
        if (quietMs >= MAX_TIMER_MS) return look;
      } else if (stillMs >= OPEN_REQUEST_MS || quietMs >= MAX_TIMER_MS) return look;
      else if (quietMs >= STILL_MS && (stillMs >= STILL_MS || quietMs >= RESTLESS_MS)) {
        const mayWaitForTimer = look.text.main.isShort || (this.#hasSettled && quietMs < 10 * STILL_MS);
        if (!mayWaitForTimer || !(await this.#tab.holds(HAS_TIMERS))) {
          // A timer that has just fired may have drawn something, or begun a request.
          if (!mayWaitForTimer || (await this.#isAsItWas(look))) return look;
        }
      }
    }
  }

  async #isAsItWas({ text }: Look): Promise<boolean> {
    const { digest } = shownTextOf(htmlOf(await this.#tab.snapshot(), { isShownOnly: true }));
    return digest === text.digest && this.#relay.awaited.size === 0;
  }

  #withCause(error: ScoutError): ScoutError {
    const [awaited] = this.#relay.awaited.values();
    return awaited
      ? notRendered(`It still waited for ${shortened(addressOf(awaited).split("?")[0])}. ${error.marked}`)
      : error;
  }

  #result(): VisitResult {
    const { snapshot, text } = this.#look as Look;
    if (leadsToLogin(this.#plan.url, addressIn(snapshot))) return { redirect: addressIn(snapshot) };
    const html = htmlOf(snapshot);
    if (html.length > MAX_PAGE_BYTES) throw overLimit(`${MAX_PAGE_BYTES / MIB} MiB for a page`);
    return { html, hasMore: this.#hasMore, hasLoadedAll: this.#plan.loadsAll, ...this.#flawOf(text) };
  }

  #flawOf({ main }: ShownText): Pick<DrawingVerdict, "error" | "warning"> {
    const [{ mishaps, awaited }, { isEmpty, saysLoading, hasFewWords, hasMedia }] = [this.#relay, main];
    const outage = mishaps.find(({ isOutage }) => isOutage);
    const refusal = mishaps.find(({ isOwnData, isRefusal }) => isOwnData && isRefusal);
    const cause = outage ?? refusal ?? mishaps.find(({ isOwnData }) => isOwnData) ?? mishaps[0];
    if (saysLoading || (isEmpty && this.#plan.needsScripts && (cause || !hasMedia))) {
      const state = saysLoading ? "kept saying that it is loading" : "stayed empty";
      return {
        error: notRendered(`In the browser it ${state}. ${cause?.text ?? "Try again later, or leave the page out."}`),
      };
    }
    if (outage && hasFewWords) return { error: notRendered(`In the browser it drew only a few words. ${outage.text}`) };
    const [open] = awaited.values();
    const doubt =
      outage?.text ??
      (hasFewWords ? refusal?.text : undefined) ??
      (open && `It still waited for ${shortened(addressOf(open).split("?")[0])}.`);
    return doubt ? { warning: `A part of the page may be missing. ${doubt}` } : {};
  }
}
