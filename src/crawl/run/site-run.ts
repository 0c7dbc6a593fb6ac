// One run through a site's pages. It owns the scope, the order, the cap and the counts, and can be carried on by a later
// call. The order depends on what the pages say, never on when they arrive.

import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import { badRedirect } from "../../net/failures.ts";
import { leadsToLogin, loginError } from "../../urls/logins.ts";
import { pageKeyOf, tidied } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { Scope } from "../../urls/scope.ts";
import type { Fetcher } from "../page/fetcher.ts";
import type { PageReader } from "../page/reader.ts";
import type { PageRecord, Redirection, Step } from "../page/record.ts";
import { failedAt, isBotCheck, sizeOfStep, wasPutOff } from "../page/record.ts";
import { PROBE_REQUESTS, type Probe } from "../traps/probe.ts";
import type { QueuedLink } from "../traps/queued-link.ts";
import { queuedLink } from "../traps/queued-link.ts";
import type { Judgement, ScopeChoice } from "./boundary.ts";
import { Boundary, scopeOf } from "./boundary.ts";
import type { LinkChoice } from "./known-links.ts";
import { KnownLinks } from "./known-links.ts";
import type { Priority } from "./link-queue.ts";
import { PageNames } from "./page-names.ts";
import type { PageCounts } from "./tally.ts";
import { capWarning, PageTally, whyNoLinks } from "./tally.ts";
import { TaskPool } from "./task-pool.ts";

/** Links are taken this far ahead of the page in hand. It shapes the order, so it is the same everywhere. */
const WINDOW = 32;
/** While a small area is being read, a large one gets only this many places, or it would hold the small one up. */
const SHARED_WINDOW = 6;
/** A page that answers 429 in so many calls has failed, or the run could never pass it. */
const MAX_REFUSED_CALLS = 3;

export interface RunPlan<Content> extends LinkChoice, ScopeChoice {
  reader: PageReader<Content>;
  /** Requests under way at one time. It has no bearing on the order. */
  atOnce: number;
  /** Like `https://example.com/docs/`. By default the start page tells. */
  directory?: string;
  exclude?: UrlMatcher;
  /** Whether the answer lacks something if this address is blocked. `isNeeded` is the default. */
  awaits?(url: string, isNeeded: boolean): boolean;
}

/** Where an address stands in the run. */
interface Route {
  /** What the run calls the address. */
  url: string;
  /** The page that linked to it; empty for the start and for a listed page. */
  from: string;
  /** The address before redirects. */
  asked: string;
}

export interface RunPage<Content> extends Route {
  page: PageRecord<Content>;
  /** The page's one name. There is none for a copy of an earlier page, for a file that is no page, or unless it is `ok`. */
  name: string | undefined;
  /** The answer lacks something because of it. */
  isLost: boolean;
}

export type RunStep<Content> = RunPage<Content> | (Route & { to: string });

/** One request on the way from a link to its page. */
interface Hop<Content> {
  link: QueuedLink;
  url: string;
  /** The redirect that led here, and the addresses before it. */
  via?: Redirection;
  passed: string[];
  refusedCalls: number;
  /** The page has come, and waits for its canonical one. */
  held?: PageRecord<Content>;
}

type Task<Content> = Hop<Content> | { probe: Probe };

function hopTo(link: QueuedLink): Hop<never> {
  return { link, url: link.url, passed: [], refusedCalls: 0 };
}

export class SiteRun<Content = unknown> {
  readonly #pool = new TaskPool<Task<Content>, Step<Content> | undefined>(
    (task, call) => this.#work(task, call),
    sizeOfStep,
  );
  readonly #ready: RunStep<Content>[] = [];
  readonly #tally = new PageTally();
  readonly #redirects = new Map<string, string>();
  #plan: RunPlan<Content>;
  /** Listed pages wait here until the start page has settled the scope. */
  #listed: string[] = [];
  #expected: string[] = [];
  #arrival: { hop: Hop<Content>; page: PageRecord<Content>; scope: Scope } | undefined;
  #opened: { links: KnownLinks; names: PageNames } | undefined;
  /** What counts towards the cap, beginning with the start page. */
  #requested = 1;

  constructor(plan: RunPlan<Content>) {
    this.#plan = plan;
    this.#pool.add(hopTo(queuedLink(tidied(plan.start))));
  }

  /** Where the start's redirects ended, once that is known. */
  get startPage(): PageRecord<Content> | undefined {
    return this.#arrival?.page;
  }

  /** Follows the start's redirects wherever they lead, and settles the scope by where they end. */
  async scope(call: Call): Promise<Scope> {
    const { directory } = this.#plan;
    while (!this.#arrival) {
      const { task, result } = await this.#pool.next(call);
      const hop = task as Hop<Content>;
      const step = result as Step<Content>;
      if ("to" in step) this.#follow(hop, step);
      else {
        const scope = directory ? new Scope(directory) : scopeOf(hop.link.url, hop.url, step, this.#plan);
        this.#arrival = { hop, page: step, scope };
      }
    }
    return this.#arrival.scope;
  }

  /** For choices that depend on the scope. Only before the first page is taken. */
  choose(choice: Partial<RunPlan<Content>>): void {
    this.#plan = { ...this.#plan, ...choice };
  }

  /** Pages that sitemaps list. They are read though no link leads to them, and are never taken for a trap. */
  add(listed: Iterable<string>): void {
    if (this.#opened) this.#opened.links.addListed(listed);
    else this.#listed = this.#listed.concat([...listed]);
  }

  /** Pages that links will most likely lead to, and that may be read before those links are found. */
  expect(urls: string[]): void {
    if (this.#opened) this.#opened.links.addExpected(urls);
    else this.#expected = urls;
  }

  get fetcher(): Fetcher {
    return this.#plan.reader.fetcher;
  }

  get hasBegun(): boolean {
    return this.#opened !== undefined;
  }

  /** The links that it has read, and those that it may still read. */
  get links(): IteratorObject<QueuedLink> {
    return this.#opened?.links.followed() ?? [].values();
  }

  /** Those of its links whose pages are still to come. */
  unreadAmong(links: QueuedLink[]): QueuedLink[] {
    const early = new Set(this.earlyPages().map(({ url }) => url));
    const isUnderWay = (link: QueuedLink): boolean =>
      this.#pool.some((task) => "link" in task && task.link === link && !early.has(task.url)) ||
      this.#ready.some(({ asked }) => asked === link.url);
    return links.filter((link) => (link.isTaken ? isUnderWay(link) : this.#room > 0 && !link.suspicion));
  }

  reprioritize(priority: Priority): void {
    this.choose({ priority });
    this.#opened?.links.reprioritize(priority);
  }

  /** What becomes of each address. After a `break` or an error, another call goes on from there. */
  async *steps(call: Call): AsyncGenerator<RunStep<Content>> {
    try {
      const { links } = this.#opened ?? (await this.#open(call));
      while (true) {
        for (let step = this.#ready.shift(); step; step = this.#ready.shift()) yield step;
        this.#takeLinks(links);
        if (this.#pool.length === 0) return;
        await call.giveWay();
        const { task, result } = await this.#pool.next(call);
        if ("probe" in task) {
          if (!task.probe.hasMetTrap) this.#requested -= PROBE_REQUESTS;
          links.traps.conclude(task.probe);
        } else if (result && "to" in result) this.#redirect(task, result);
        else if (result) this.#settle(task, result);
        const { read, pending } = this.counts();
        call.report({ pagesRead: read, pagesPending: pending });
      }
    } finally {
      this.#pool.pause();
    }
  }

  /** May be called only once the first page has been taken. */
  judge(link: string): Judgement {
    return this.#parts.links.judge(link);
  }

  /** Whether a page with this name would have been folded into another, but for its text. */
  isVariant(name: string, page: PageRecord): boolean {
    return this.#parts.names.canonicalOf(name, page) !== name;
  }

  /** Pages that have come and will keep their own address as their name, but wait for a slower one before them. */
  earlyPages(): { url: string; page: PageRecord<Content> }[] {
    if (!this.#opened) return [];
    return this.#pool.waiting().flatMap(({ task, result: page }) => {
      if ("probe" in task || !page || "to" in page || page.outcome !== "ok" || !page.isPage) return [];
      const { names } = this.#parts;
      const { url } = task;
      return names.canonicalOf(url, page) === url && !names.has(url) ? { url, page } : [];
    });
  }

  counts(): PageCounts {
    const { untaken = 0, dropped = 0, traps } = this.#opened?.links ?? {};
    const withinCap = Math.min(untaken - (traps?.heldBack ?? 0), this.#room);
    const pending = withinCap + this.#pool.length + this.#ready.length + (this.#arrival && !this.#opened ? 1 : 0);
    const { read, failed } = this.#tally;
    const { rendered } = this.#tally.drawing;
    return { read, failed, ...(rendered && { rendered }), pending, left: untaken - withinCap + dropped };
  }

  /** No page could be had, or the site did not serve many in a row. */
  get isSiteDown(): boolean {
    const { read, failed, hasGivenUp } = this.#tally;
    return hasGivenUp || (read === 0 && failed > 0);
  }

  /** The warnings about pages that failed, which stay true however the run goes on. */
  get failures(): readonly string[] {
    return this.#tally.failures;
  }

  /** What is missing so far, and how to get it. */
  warnings(): string[] {
    const links = this.#opened?.links;
    const { maxPages } = this.#plan;
    const pastCap = this.counts().left - (links?.traps.heldBack ?? 0);
    const start = this.#tally.read <= 1 ? this.#arrival : undefined;
    return [
      ...(start ? whyNoLinks(start.hop.url, start.page) : []),
      ...(pastCap > 0 && this.#requested >= maxPages ? [capWarning(maxPages, pastCap)] : []),
      ...this.#tally.warnings(),
      ...(links?.warnings() ?? []),
    ];
  }

  get bytes(): number {
    const { links, names } = this.#opened ?? {};
    const ofLinks = links && names ? links.bytes + links.traps.bytes + names.bytes : 0;
    return ofLinks + this.#pool.bytes + 100 * (this.#listed.length + this.#redirects.size);
  }

  get #parts(): { links: KnownLinks; names: PageNames } {
    if (!this.#opened) throw new Error("the run has not begun");
    return this.#opened;
  }

  /** How many more pages may be requested. */
  get #room(): number {
    return this.#tally.hasGivenUp ? 0 : this.#plan.maxPages - this.#requested;
  }

  /** Throws where the failure lies with the call's time and not with the page, so that the next call asks again. */
  async #work(task: Task<Content>, call: Call): Promise<Step<Content> | undefined> {
    const { reader } = this.#plan;
    if ("probe" in task) return void (await task.probe.run((url) => reader.withoutMemory().step(url, call)));
    const step = task.held ?? (await reader.step(task.via ?? task.url, call));
    if ("to" in step || step.error?.code !== "RATE_LIMITED") return step;
    if (wasPutOff(step) || (call.hasDeadline && ++task.refusedCalls < MAX_REFUSED_CALLS)) throw step.error;
    return step;
  }

  async #open(call: Call): Promise<{ links: KnownLinks }> {
    const scope = await this.scope(call);
    const { reader, exclude, atOnce, followsLinks = true } = this.#plan;
    // What sitemaps list has passed robots.txt already, so pages that are stored need no request for it.
    const rules = followsLinks
      ? await call.wait(Promise.resolve(reader.fetcher.rulesOf?.(scope.origin, call)))
      : undefined;
    const boundary = new Boundary(scope, rules, exclude);
    const links = new KnownLinks(boundary, this.#plan);
    this.#opened = { links, names: new PageNames(boundary) };
    // Requests that wait for their turn would keep other callers from the host.
    this.#pool.atOnce = rules?.crawlDelay ? 1 : atOnce;
    const { hop, page } = this.#arrival as { hop: Hop<Content>; page: PageRecord<Content> };
    for (const url of [...hop.passed, hop.url]) links.claim(links.judge(url).url);
    this.#settle(hop, page);
    links.addListed(this.#listed.splice(0));
    links.addExpected(this.#expected.splice(0));
    return this.#opened;
  }

  #takeLinks(links: KnownLinks): void {
    const isOfSmallerArea = (task: Task<Content>): boolean => "link" in task && task.link.round + 1 < links.nextRound;
    while (this.#pool.length < WINDOW && this.#room > 0) {
      if (this.#pool.length >= SHARED_WINDOW && this.#pool.some(isOfSmallerArea)) break;
      const link = links.take();
      if (!link) break;
      this.#request(link);
    }
    // Room is set aside for a probe, and given back if it meets no trap.
    const probe = this.#room >= PROBE_REQUESTS ? links.traps.nextProbe((url) => !links.judge(url).refusal) : undefined;
    if (!probe) return;
    this.#requested += PROBE_REQUESTS;
    this.#pool.add({ probe });
  }

  #request(link: QueuedLink): void {
    this.#requested++;
    this.#pool.add(hopTo(link));
  }

  #settle(hop: Hop<Content>, page: PageRecord<Content>): void {
    const { links, names } = this.#parts;
    const { link, url } = hop;
    const isOk = page.outcome === "ok";
    if (isOk && !hop.held) {
      links.addLinksOf(page, url, link);
      if (this.#awaitsCanonical(url, page)) {
        this.#pool.add({ ...hop, held: page });
        return;
      }
    }
    const name = isOk && page.isPage ? names.give(url, page) : undefined;
    const isLost = this.#tally.count(page, page.outcome === "blocked" ? link.url : url, this.#awaits(link, page));
    this.#ready.push({ url, from: link.from, asked: link.url, page, name, isLost });
  }

  /** A bot check hides a page that is there. Other refusals matter only at the start and for listed pages. */
  #awaits({ url, from, isListed }: QueuedLink, page: Pick<PageRecord, "outcome" | "error">): boolean {
    if (page.outcome !== "blocked") return true;
    const isNeeded = isListed || from === "" || isBotCheck(page);
    return this.#plan.awaits?.(url, isNeeded) ?? isNeeded;
  }

  isListed(url: string): boolean {
    return this.#parts.links.isListed(url);
  }

  /** Whether a page is a copy of its canonical one shows only in that page's text, so that is read first. */
  #awaitsCanonical(url: string, page: PageRecord): boolean {
    const { links, names } = this.#parts;
    const canonical = page.fingerprint === undefined ? url : names.canonicalOf(url, page);
    if (canonical === url || names.has(canonical)) return false;
    // Another spelling of the same address is not worth a request of its own.
    const isWorthAsking = pageKeyOf(canonical) !== pageKeyOf(url) && this.#plan.followsLinks !== false;
    if (!isWorthAsking && !links.has(canonical)) return false;
    if (this.#room > 0 && links.claim(canonical)) this.#request(queuedLink(canonical, url));
    return true;
  }

  #redirect(hop: Hop<Content>, redirection: Redirection): void {
    const { links } = this.#parts;
    const { to } = redirection;
    const { url: name, refusal } = links.judge(to);
    // A chain may come back to an address, with a cookie or a session id.
    const isReturn = [...hop.passed, hop.url].some((url) => links.judge(url).url === name);
    // The verdict on a login depends on the way there, so each chain goes there by itself.
    if (isReturn || (!refusal && (leadsToLogin(hop.url, to) || links.claim(name)))) this.#follow(hop, redirection);
    else if (refusal && leadsToLogin(hop.url, to) && !this.#plan.followsAll)
      this.#settle(hop, failedAt(hop.url, loginError(hop.url, to) as ScoutError, redirection.redirects));
    else if (!this.#leadsBack(this.#targetOf(redirection), hop.url))
      this.#noteRedirect(hop, this.#targetOf(redirection));
    else this.#settle(hop, failedAt(hop.url, badRedirect("redirects in a loop"), redirection.redirects));
  }

  #targetOf({ to }: Redirection): string {
    return detached(tidied(this.#plan.addressOf?.(to) ?? to));
  }

  #follow(hop: Hop<Content>, via: Redirection): void {
    const url = this.#targetOf(via);
    if (url !== hop.url) this.#noteRedirect(hop, url);
    this.#pool.add({ ...hopTo(hop.link), url, via, passed: [...hop.passed, hop.url] });
  }

  #noteRedirect({ link, url }: Hop<Content>, to: string): void {
    this.#redirects.set(url, to);
    this.#ready.push({ url, from: link.from, asked: link.url, to });
  }

  /** Addresses that are each linked to may redirect in a ring, though no one chain goes round it. */
  #leadsBack(from: string, to: string): boolean {
    let url: string | undefined = from;
    for (let hops = 0; url && url !== to && hops < MAX_REDIRECTS; hops++) url = this.#redirects.get(url);
    return url === to;
  }
}
