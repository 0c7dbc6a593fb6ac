// The one way from an address to a verdict on its page.

import type { Call } from "../../base/call.ts";
import { isDeadline } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { withHeaders } from "../../content/facts/directives.ts";
import type { PageFacts } from "../../content/facts/types.ts";
import type { DocumentKind } from "../../content/media-type.ts";
import { classify, expectedKind, KINDS } from "../../content/media-type.ts";
import { beginsAsApiDescription, mayBeApiDescription } from "../../content/openapi/detect.ts";
import { mayBeViewer } from "../../content/viewers/viewer-page.ts";
import { validatorsOf } from "../../net/http/cached-response.ts";
import { Chain } from "../../net/redirects.ts";
import { leadsToLogin, loginError } from "../../urls/logins.ts";
import { routeOf, withoutFragment } from "../../urls/names.ts";
import type { Detail } from "./details.ts";
import { drawnAnswer, isReadAlike, isUndrawn } from "./drawing.ts";
import type { Fetched, Fetcher, FetchRequest, PageBody, StartTest } from "./fetcher.ts";
import type { OutcomeLog } from "./outcome-log.ts";
import type { PageAnswer, PageRecord, Redirect, Redirection, Step } from "./record.ts";
import { NO_ANSWER, outcomeOf } from "./record.ts";
import type { PageRoom } from "./room.ts";
import { errorPage, flawOfBody, standInError } from "./verdict.ts";
import { asShown } from "./viewers/answer.ts";

/** What is known of an address from earlier runs. */
export interface Recalled<Content> {
  answer: PageAnswer<Content> | Redirect;
  /** It serves as it is. Otherwise the site is asked whether it still holds. */
  isFresh: boolean;
}

export interface PageMemory<Content> {
  recall(url: string, call: Call): Promise<Recalled<Content> | undefined>;
  /** Told of each answer that comes from the site. */
  keep(step: Step<Content>): void | Promise<void>;
}

export interface ReaderOptions<Content> {
  memory?: PageMemory<Content>;
  log?: OutcomeLog;
  /** Its addresses are made up, so no answer names them. */
  isProbe?: boolean;
  /** Tells the page that a site gives for any unknown address. */
  catchAll?: {
    matches(answer: PageAnswer, url: string, call: Call): Promise<boolean>;
    noteRedirect?(from: string, redirect: Redirect, call: Call): Promise<void>;
  };
}

/** Its methods reject only if the call is cancelled or the store fails. Every other failure is an outcome. */
export class PageReader<Content = unknown> {
  readonly fetcher: Fetcher;
  readonly #detail: Detail<Content>;
  readonly #options: ReaderOptions<Content>;

  constructor(fetcher: Fetcher, detail: Detail<Content>, options: ReaderOptions<Content> = {}) {
    this.fetcher = fetcher;
    this.#detail = detail;
    this.#options = options;
  }

  /** For addresses that we make up, whose answers must not be taken for the site's pages. */
  withoutMemory(): PageReader<Content> {
    return new PageReader(this.fetcher, this.#detail, { isProbe: true });
  }

  /** Follows redirects to their end. */
  read(url: string, call: Call): Promise<PageRecord<Content>> {
    return this.readWhile(url, call, () => true) as Promise<PageRecord<Content>>;
  }

  /** Stops at the first redirect that is not to be followed. */
  async readWhile(url: string, call: Call, follows: (redirection: Redirection) => boolean): Promise<Step<Content>> {
    let step = await this.step(url, call);
    while ("to" in step && follows(step)) step = await this.step(step, call);
    return step;
  }

  /** Asks for one address: a new one, or the next in a chain of redirects. */
  async step(from: string | Redirection, call: Call): Promise<Step<Content>> {
    const { memory, log, catchAll, isProbe } = this.#options;
    const [address, after] = typeof from === "string" ? [from] : [from.to, from];
    const url = withoutFragment(this.fetcher.reroute?.(address) ?? address) + routeOf(address);
    const chain = after?.chain.copy() ?? new Chain(url);
    let recalled = memory && (await memory.recall(url, call));
    if (recalled && "facts" in recalled.answer && !isReadAlike(recalled.answer, this.fetcher)) recalled = undefined;
    // With the cookies of this chain, an address that redirected before may now give its page.
    const isRemembered = recalled?.isFresh === true && ("facts" in recalled.answer || after?.isRemembered !== false);
    using room = this.fetcher.roomFor?.(call);
    let answer: PageAnswer<Content> | Redirect;
    try {
      if (after) chain.moveTo(url);
      answer = isRemembered && recalled ? recalled.answer : await this.#ask(url, chain, recalled?.answer, room, call);
    } catch (cause) {
      call.signal.throwIfAborted();
      if (isDeadline(cause)) throw cause;
      answer = answerOfFailure(ScoutError.from(cause), chain.start, url);
    }
    const redirects = after?.redirects ?? [];
    let step: Step<Content>;
    if (!("facts" in answer)) {
      step = { url, to: answer.url, redirects: [...redirects, answer], chain, isRemembered };
      await catchAll?.noteRedirect?.(url, answer, call);
    } else {
      const error = answer.error ?? (await this.#standInError(answer, chain.start, url, call));
      step = { ...answer, url, outcome: outcomeOf(error), error, redirects };
      if (error && isUndrawn(step)) step.contentError = undefined;
      if (answer.rendered && !error && !answer.contentError && !isProbe) call.rendered.add(url);
    }
    log?.note(step, chain.start);
    if (memory && !isRemembered) await memory.keep(step);
    return step;
  }

  async #standInError(answer: PageAnswer, asked: string, url: string, call: Call): Promise<ScoutError | undefined> {
    // An app whose data has failed may well say "not found".
    if (answer.rendered && answer.contentError) return undefined;
    const error = standInError(answer, asked, url);
    const { catchAll } = this.#options;
    if (error || !catchAll || !answer.isHtml || answer.viewer) return error;
    return (await catchAll.matches(answer, url, call)) ? errorPage("it is what any unknown address gets") : undefined;
  }

  async #ask(
    url: string,
    chain: Chain,
    earlier: PageAnswer<Content> | Redirect | undefined,
    room: PageRoom | undefined,
    call: Call,
  ): Promise<PageAnswer<Content> | Redirect> {
    const known = earlier && "facts" in earlier ? earlier : undefined;
    const { kinds, viewed = {} } = this.#detail;
    let expected: DocumentKind | undefined;
    const wantsBody = (contentType: string): boolean | StartTest => {
      expected = expectedKind(contentType, url);
      if (expected ? (kinds?.has(expected) ?? true) : kinds?.size !== 0) return true;
      return kinds?.has("openapi") === true && mayBeApiDescription(contentType, url) && beginsAsApiDescription;
    };
    // An earlier version kept the validators of a shell, which say nothing of its text.
    const knownValidators = known?.facts.signals.needsScripts ? undefined : known?.validators;
    const request = {
      chain,
      route: routeOf(url),
      room,
      viewed,
      validators: knownValidators,
      wantsBody: kinds && wantsBody,
    };
    let fetched: Fetched;
    try {
      fetched = await this.fetcher.fetch(withoutFragment(url), request, call);
    } catch (error) {
      // A command that does not download such a file finds it `ok`, so this one must too.
      const isTooLarge = error instanceof ScoutError && error.details.reason === "too_large";
      if (!isTooLarge || !expected || KINDS[expected].hasLinks) throw error;
      return { ...NO_ANSWER, status: 200, isPage: KINDS[expected].isPage, contentError: error };
    }
    return this.#answerOf(fetched, url, request, known, call);
  }

  async #answerOf(
    fetched: Fetched,
    url: string,
    request: FetchRequest,
    known: PageAnswer<Content> | undefined,
    call: Call,
  ): Promise<PageAnswer<Content> | Redirect> {
    const { status, headers, redirect, body } = fetched;
    const { route, chain } = request;
    // As in a browser, a route outlasts a redirect.
    if (redirect) return { status, url: redirect.includes("#") ? redirect : redirect + route };
    const validators = this.#options.memory && validatorsOf(headers);
    if (known && status === 304) return { ...known, validators: validators ?? known.validators };
    const bodyDigest = body && this.#options.memory && digestOfAnswer(body, fetched);
    if (bodyDigest && bodyDigest === known?.bodyDigest) return { ...known, validators };

    const answer = await this.#examine(url, fetched, call);
    const { signals } = answer.facts;
    const isOwnHtml = body && answer.isHtml && !answer.viewer && !answer.error;
    if (isOwnHtml && this.fetcher.view && mayBeViewer(body.bytes, signals)) {
      const shown = await this.fetcher.view({ ...fetched, body }, withoutFragment(url), request, call);
      if (shown.viewer || shown.redirect) return this.#answerOf(shown, url, request, known, call);
    }
    if (signals.redirectsTo && signals.blocker !== "bot_check" && !answer.error)
      return { status, url: signals.redirectsTo };
    if (isOwnHtml && this.fetcher.wouldDraw?.(signals)) {
      const shell = { url, status, headers, bytes: body.bytes, signals, chain };
      const examine = (page: Fetched): Promise<PageAnswer<Content>> => this.#examine(url, page, call);
      return drawnAnswer(this.fetcher, { shell, sent: answer, known, examine }, call);
    }
    // Validators are stored only with a text, or a later 304 would leave the page without one.
    return answer.content === undefined ? answer : { ...answer, validators, bodyDigest };
  }

  async #examine(
    url: string,
    { status, headers, body, hasRoutes, viewer }: Fetched,
    call: Call,
  ): Promise<PageAnswer<Content>> {
    const contentType = headers.get("content-type") ?? undefined;
    const kind = body
      ? classify({ bytes: body.bytes, contentType, url }).kind
      : (expectedKind(contentType, url) ?? "binary");
    const { isPage, hasLinks } = KINDS[kind];
    const answer: PageAnswer<Content> = { ...NO_ANSWER, status, isPage, contentType, bytes: body?.bytes.length ?? 0 };
    if (body && this.#detail.kinds?.has(kind) !== false) {
      answer.isHtml = kind === "html";
      answer.error = flawOfBody(body, kind);
      try {
        Object.assign(answer, await this.#detail.examine({ url, bytes: body.bytes, contentType, kind }, call));
      } catch (cause) {
        if (hasLinks || call.signal.aborted) throw cause;
        answer.contentError = ScoutError.from(cause);
      }
    }
    if (viewer) Object.assign(answer, asShown(answer, viewer, url, this.#detail.viewed?.markup));
    answer.facts = withRoutes(withHeaders(answer.facts ?? NO_ANSWER.facts, headers, url), hasRoutes);
    return answer;
  }
}

/** On an ordinary site a route in a link is a tab or a dialog, and makes no page. */
function withRoutes(facts: PageFacts, hasRoutes: boolean | undefined): PageFacts {
  if (hasRoutes) return { ...facts, signals: { ...facts.signals, hasRoutes } };
  if (!facts.links.some(({ url }) => routeOf(url))) return facts;
  const links = facts.links.map((link) => (routeOf(link.url) ? { ...link, url: withoutFragment(link.url) } : link));
  return { ...facts, links };
}

function digestOfAnswer({ bytes, isCut }: PageBody, { headers, viewer }: Fetched): string | undefined {
  const counting = ["content-type", "x-robots-tag", "link", "refresh"].map((name) => headers.get(name));
  if (viewer) counting.push(String(Bun.hash(viewer.bytes)), ...viewer.links.map(({ url }) => url));
  return isCut ? undefined : `${Bun.hash(bytes)} ${Bun.hash(counting.join("\n"))}`;
}

function answerOfFailure(failure: ScoutError, asked: string, url: string): PageAnswer<never> {
  const { reason, status } = failure.details;
  // Sites often forbid their login in robots.txt. Then only its address can tell that a redirect leads there.
  const login = reason === "robots_disallowed" && leadsToLogin(asked, url) ? loginError(asked, url) : undefined;
  // That status is robots.txt's, and not the page's.
  return { ...NO_ANSWER, status: reason === "robots_unavailable" ? undefined : status, error: login ?? failure };
}
