// Follows links from a start page. The order depends on what the pages say, never on when they arrive.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { detached } from "../../base/url-text.ts";
import { originOf } from "../../base/urls.ts";
import { badRedirect } from "../../net/failures.ts";
import { tidied } from "../../urls/names.ts";
import type { Scope } from "../../urls/scope.ts";
import { PROBE_REQUESTS, type Probe } from "../traps/probe.ts";
import { Boundary } from "./boundary.ts";
import { EntryRegister } from "./entries.ts";
import { type Lead, leadTo } from "./lead.ts";
import { Leads } from "./leads.ts";
import { OrderedLoads } from "./read-ahead.ts";
import { scopeOf } from "./start-scope.ts";
import { PageTally } from "./tally.ts";
import type {
  CrawledPage,
  CrawlOutcome,
  CrawlPlan,
  Judgement,
  Loaded,
  LoadedRedirect,
  PageCounts,
  Priority,
} from "./types.ts";

/** Leads are taken this far ahead of the page in hand. It shapes the order, so it is the same everywhere. */
const WINDOW = 32;
/** While a small area is being read, a large one gets no more than this, or a chain of pages would hardly move. */
const SHARED_WINDOW = 6;

/** One request on the way from a lead to its page. */
interface Hop<Page> {
  lead: Lead;
  url: string;
  /** The redirect that led here, and the addresses before it. */
  via?: LoadedRedirect<Page>;
  passed: string[];
}

type Job<Page> = Hop<Page> | { probe: Probe };

export class Crawl<Page extends CrawledPage = CrawledPage> {
  readonly #plan: CrawlPlan<Page>;
  readonly #ahead = new OrderedLoads<Job<Page>, Loaded<Page> | null>(
    (job, call) => this.#load(job, call),
    (loaded) => (loaded && "page" in loaded ? (loaded.page.bytes ?? 0) : 0),
  );
  readonly #ready: CrawlOutcome<Page>[] = [];
  readonly #entries = new EntryRegister();
  readonly #tally = new PageTally();
  readonly #redirects = new Map<string, string>();
  /** Listed pages wait here until the start page has settled the scope. */
  readonly #listed: string[];
  /** The end of the start's redirects, while the scope is being settled. */
  #arrival: { hop: Hop<Page>; result: { page: Page } | ScoutError } | undefined;
  #leads: Leads | undefined;
  #priority: Priority | undefined;
  /** What counts towards the cap, beginning with the start page. */
  #requested = 1;

  constructor(plan: CrawlPlan<Page>) {
    this.#plan = { ...plan, listed: undefined };
    this.#listed = [...(plan.listed ?? [])];
    this.#priority = plan.priority;
    const lead = leadTo(tidied(plan.start));
    this.#ahead.add({ lead, url: lead.url, passed: [] });
  }

  /** What becomes of each address. After a `break` or an error, another call goes on from there. */
  async *outcomes(call: Call): AsyncGenerator<CrawlOutcome<Page>> {
    try {
      const leads = await this.#open(call);
      while (true) {
        for (let outcome = this.#ready.shift(); outcome; outcome = this.#ready.shift()) yield outcome;
        this.#takeLeads(leads);
        if (this.#ahead.length === 0) return;
        await call.giveWay();
        const { job, result } = await this.#ahead.next(call);
        if ("probe" in job) {
          if (!job.probe.hasMetTrap) this.#requested -= PROBE_REQUESTS;
          leads.traps.conclude(job.probe);
        } else if (result) this.#settle(job, result, leads);
      }
    } finally {
      this.#ahead.pause();
    }
  }

  /** Loads no more than the start page. */
  async scope(call: Call): Promise<Scope> {
    return (await this.#open(call)).boundary.scope;
  }

  /** Only once the scope is settled. */
  judge(link: string): Judgement {
    if (!this.#leads) throw new Error("the crawl's scope is not settled");
    return this.#leads.boundary.judge(link);
  }

  /** New pages that have arrived, and wait for a slower one before them. Their outcomes are still to come. */
  earlyPages(): { url: string; page: Page }[] {
    const boundary = this.#leads?.boundary;
    return this.#ahead.waiting().flatMap(({ job, result }) => {
      if (!boundary || "probe" in job || !result || !("page" in result)) return [];
      return this.#entries.wouldEnter(job.url, result.page, boundary) ? { url: job.url, page: result.page } : [];
    });
  }

  add(listed: Iterable<string>): void {
    if (this.#leads) this.#leads.addListed(listed);
    else for (const url of listed) this.#listed.push(url);
  }

  reprioritize(priority: Priority): void {
    this.#priority = priority;
    this.#leads?.reprioritize(priority);
  }

  counts(): PageCounts {
    const { untaken = 0, dropped = 0, traps } = this.#leads ?? {};
    const withinCap = Math.min(untaken - (traps?.heldBack ?? 0), this.#room);
    const pending = withinCap + this.#ahead.length + this.#ready.length + (this.#arrival ? 1 : 0);
    return { read: this.#tally.read, failed: this.#tally.failed, pending, left: untaken - withinCap + dropped };
  }

  get isComplete(): boolean {
    const { failed, pending, left } = this.counts();
    return failed + pending + left === 0;
  }

  /** The site did not serve many pages in a row. */
  get hasGivenUp(): boolean {
    return this.#tally.hasGivenUp;
  }

  /** Those of the warnings that nothing later can undo. */
  get failures(): readonly string[] {
    return this.#tally.failures;
  }

  /** What is missing so far, and how to get it. */
  warnings(): string[] {
    const pastCap = this.counts().left - (this.#leads?.traps.heldBack ?? 0);
    const isCapped = pastCap > 0 && this.#requested >= this.#plan.maxPages;
    return [
      ...this.#tally.warnings(isCapped ? { maxPages: this.#plan.maxPages, left: pastCap } : undefined),
      ...(this.#leads?.warnings() ?? []),
    ];
  }

  get bytes(): number {
    return (
      (this.#leads ? this.#leads.bytes + this.#leads.traps.bytes : 0) +
      this.#ahead.bytes +
      this.#entries.bytes +
      100 * (this.#listed.length + this.#redirects.size)
    );
  }

  /** How many more pages may be requested. */
  get #room(): number {
    return this.hasGivenUp ? 0 : this.#plan.maxPages - this.#requested;
  }

  async #load(job: Job<Page>, call: Call): Promise<Loaded<Page> | null> {
    const { loader } = this.#plan;
    if ("probe" in job) return job.probe.run((url) => loader.load(url, call)).then(() => null);
    return job.via?.follow?.(call) ?? loader.load(job.via?.redirect ?? job.url, call);
  }

  /** Follows the start's redirects wherever they lead, and settles the scope by where they end. */
  async #open(call: Call): Promise<Leads> {
    if (this.#leads) return this.#leads;
    while (!this.#arrival) {
      const { job, result } = await this.#ahead.next(call);
      if ("probe" in job || !result) continue;
      if (result instanceof ScoutError) this.#arrival = { hop: job, result };
      else if ("page" in result) this.#arrival = { hop: job, result: result.page.loginWall ?? result };
      else if (job.passed.length === MAX_REDIRECTS) this.#arrival = { hop: job, result: tooManyRedirects() };
      else this.#follow(job, result, tidied(result.redirect));
    }
    const { hop, result } = this.#arrival;
    const { loader, exclude, atOnce, directory, isDirectory } = this.#plan;
    const page = result instanceof ScoutError ? undefined : result.page;
    const scope = scopeOf({ directory, isDirectory, asked: hop.lead.url, url: hop.url, page, listed: this.#listed });
    const rules = await call.wait(Promise.resolve(loader.rulesOf?.(originOf(scope.directory), call)));
    const leads = new Leads(new Boundary(scope, rules, exclude), { ...this.#plan, priority: this.#priority });
    this.#leads = leads;
    this.#arrival = undefined;
    // Requests that wait for their turn would keep other callers from the host.
    this.#ahead.atOnce = rules?.crawlDelay ? 1 : atOnce;
    for (const url of [...hop.passed, hop.url]) leads.claim(leads.boundary.judge(url).url);
    this.#tally.startedAt(hop.url, result);
    this.#settle(hop, result, leads);
    leads.addListed(this.#listed.splice(0));
    return leads;
  }

  #takeLeads(leads: Leads): void {
    const isOfSmallerArea = (job: Job<Page>): boolean => "lead" in job && job.lead.round + 1 < leads.nextRound;
    while (this.#ahead.length < WINDOW && this.#room > 0) {
      if (this.#ahead.length >= SHARED_WINDOW && this.#ahead.some(isOfSmallerArea)) break;
      const lead = leads.take();
      if (!lead) break;
      this.#requested++;
      this.#ahead.add({ lead, url: lead.url, passed: [] });
    }
    // Room is set aside for a probe, and given back if it meets no trap.
    const probe = this.#room >= PROBE_REQUESTS ? leads.traps.nextProbe(leads.boundary) : undefined;
    if (!probe) return;
    this.#requested += PROBE_REQUESTS;
    this.#ahead.add({ probe });
  }

  #settle(hop: Hop<Page>, result: Loaded<Page> | ScoutError, leads: Leads): void {
    const { lead, url } = hop;
    if (result instanceof ScoutError) this.#fail(hop, result);
    else if ("redirect" in result) this.#redirect(hop, result, leads);
    else {
      const { page } = result;
      const entry = this.#entries.enter(url, page, leads.boundary);
      this.#tally.countPage();
      leads.addLinksOf(page, url, lead);
      this.#ready.push({ kind: "page", url, from: lead.from, asked: lead.url, page, entry });
    }
  }

  #fail({ lead, url }: Hop<Page>, error: ScoutError): void {
    const isGone = this.#tally.countFailure(url, error);
    this.#ready.push({ kind: "failed", url, from: lead.from, asked: lead.url, error, isGone });
  }

  #redirect(hop: Hop<Page>, redirect: LoadedRedirect<Page>, leads: Leads): void {
    const { url: name, refusal } = leads.boundary.judge(redirect.redirect);
    const to = detached(tidied(redirect.redirect));
    // A chain may come back to an address, with a cookie or a session id.
    const isReturn = [...hop.passed, hop.url].some((url) => leads.boundary.judge(url).url === name);
    if (hop.passed.length === MAX_REDIRECTS) this.#fail(hop, tooManyRedirects());
    else if (isReturn || (!refusal && leads.claim(name))) this.#follow(hop, redirect, to);
    else if (this.#leadsBack(to, hop.url)) this.#fail(hop, badRedirect("redirects in a loop"));
    else this.#noteRedirect(hop, redirect, to);
  }

  #follow(hop: Hop<Page>, via: LoadedRedirect<Page>, url: string): void {
    if (url !== hop.url) this.#noteRedirect(hop, via, url);
    this.#ahead.add({ lead: hop.lead, url, via, passed: [...hop.passed, hop.url] });
  }

  #noteRedirect({ lead, url }: Hop<Page>, { status }: LoadedRedirect<Page>, to: string): void {
    this.#redirects.set(url, to);
    this.#ready.push({ kind: "redirect", url, from: lead.from, asked: lead.url, to, status });
  }

  /** Addresses that are each linked to may redirect in a ring, though no one chain goes round it. */
  #leadsBack(from: string, to: string): boolean {
    let url: string | undefined = from;
    for (let hops = 0; url && url !== to && hops < MAX_REDIRECTS; hops++) url = this.#redirects.get(url);
    return url === to;
  }
}

function tooManyRedirects(): ScoutError {
  return badRedirect(`passes the limit of ${MAX_REDIRECTS} redirects`);
}
