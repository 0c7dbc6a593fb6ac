// `check_links`: reads every page of a live site, and asks for everything that those pages link to.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { USUAL_NEW_LINKS } from "../../base/limits.ts";
import { option } from "../../base/message.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import { scopeHolding } from "../../crawl/run/boundary.ts";
import type { RunStep } from "../../crawl/run/site-run.ts";
import { SiteRun } from "../../crawl/run/site-run.ts";
import { withPages } from "../../crawl/run/tally.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import { MAX_PAGES } from "../../schemas/crawl.ts";
import type { Roots } from "../../sitemaps/walk/roots.ts";
import type { Scope } from "../../urls/scope.ts";
import { isAction, isAsset } from "../../urls/unwanted.ts";
import type { Entry } from "../entry-reader.ts";
import type { Findings } from "../findings.ts";
import { searchRulesOf } from "../scope.ts";
import { type LinkTarget, SiteGraph } from "./graph.ts";
import type { LiveSite } from "./live-site.ts";
import { OtherSites } from "./other-sites.ts";
import {
  addEntry,
  elsewhereWarning,
  judgePages,
  type LinkOptions,
  NO_ORPHANS_SOUGHT,
  type PageAudit,
  type PagesJudged,
  pagesChecked,
  unjudgedWarnings,
} from "./page-audit.ts";

/** What the crawl did not ask for comes in rounds, since those pages and style sheets name more. */
const ROUNDS = ["others", "styles", "styles", "styles", "styles", "all"] as const;

interface Begun {
  crawl: SiteRun;
  scope: Scope;
  searchRules: AgentRules | undefined;
}

export class CrawlAudit implements PageAudit {
  readonly checksLinks = true;
  readonly graph: SiteGraph;
  readonly #seed: string;
  readonly #site: LiveSite;
  readonly #options: LinkOptions & { maxPages: number };
  readonly #atOnce: number;
  readonly #rounds: ((call: Call) => Promise<void>)[] = [];
  readonly #others: OtherSites | undefined;
  #begun: Begun | undefined;
  /** Listed pages past the cap, which are not remembered. */
  #overflow = 0;
  /** The pages that count towards the cap: the crawl's, and those that were asked for afterwards. */
  readonly #requested = new Set<LinkTarget>();
  #excludesListed = false;
  #isDone = false;

  constructor(seed: string, site: LiveSite, services: HttpServices, options: LinkOptions & { maxPages: number }) {
    this.graph = new SiteGraph(site, options);
    this.#seed = seed;
    this.#site = site;
    this.#options = options;
    this.#atOnce = services.concurrency;
    this.#others = options.checksExternal ? new OtherSites(services, this.graph) : undefined;
  }

  get bytes(): number {
    return this.graph.bytes + (this.#begun?.crawl.bytes ?? 0);
  }

  offer(entry: Entry, isNew: boolean): void {
    if (this.graph.isExcluded(entry.url)) {
      this.#excludesListed = true;
      return;
    }
    if (this.graph.listed.length === this.#options.maxPages) this.#overflow += Number(isNew);
    else addEntry(this.graph, entry);
    if (entry.host.robotsTxt) this.#site.addOrigin(entry.host.origin);
  }

  #begin({ origins, robots }: Roots): Begun {
    const [site, { maxPages, include, exclude }] = [this.#site, this.#options];
    const listed = this.graph.listed.map(({ address }) => address);
    for (const origin of origins) site.addOrigin(origin);
    // The URL given may redirect to the site's new home, or only to a login on another host.
    const typed = siteOf(origins[0]);
    const staysHome = listed.some((url) => siteOf(originOf(url)) === typed);
    const origin = origins.findLast((each) => !staysHome || siteOf(each) === typed) as string;
    const scope = scopeHolding(this.#seed, origin, listed);
    const { directory } = scope;
    const start = listed.length === 0 && origin === origins[0] ? this.#seed : directory;
    const plan = { start, directory, maxPages, include, exclude, atOnce: this.#atOnce, followsAll: true };
    const crawl = new SiteRun<unknown>({
      ...plan,
      // A page that refuses has its verdict, and one that a bot check hides is counted as unjudged.
      awaits: () => false,
      reader: site.catchAll.reader,
      addressOf: (url) => site.addressOf(url),
    });
    crawl.add(listed);
    return { crawl, scope, searchRules: robots && searchRulesOf(robots.file).page };
  }

  #record(step: RunStep<unknown>): void {
    const { graph } = this;
    const target = graph.at(step.url);
    this.#requested.add(graph.at(step.asked));
    if ("to" in step) this.#site.recordRedirect(graph, target, step.to);
    else if (target.answer?.kind !== "loaded") this.#site.record(graph, target, step.page, true);
  }

  /** What the site's links and entries need, and the crawl did not ask for: files, twins, pages outside its scope. */
  #unanswered(): LinkTarget[] {
    const { graph } = this;
    return graph
      .needed()
      .filter(
        ({ answer, address, listing }) => !answer && this.#site.isOwn(address) && (listing || !isAction(address)),
      );
  }

  async #askForTheRest(crawl: SiteRun, call: Call): Promise<void> {
    const [site, graph] = [this.#site, this.graph];
    const { left } = crawl.counts();
    // The crawl reads no listed page on a further host of the site, nor one whose name looks like an action's.
    const wantsLinksOf = ({ listing, address }: LinkTarget): boolean =>
      listing !== undefined && crawl.judge(address).refusal !== undefined;
    const mayAsk = (target: LinkTarget): boolean => {
      const { refusal } = crawl.judge(target.address);
      if (target.answer || isAsset(target.address) || refusal === "robots") return !target.answer;
      const isFull = this.#requested.size >= this.#options.maxPages && !this.#requested.has(target);
      // What the crawl left in a trap is not requested this way either.
      if (isFull || (!refusal && left > 0)) return false;
      this.#requested.add(target);
      return true;
    };
    const options = { graph, wantsLinksOf, mayFollow: (address: string): boolean => !isAction(address) };
    for (const [round, kind] of ROUNDS.entries()) {
      const areStyleSheets = kind === "styles";
      const isDue = (target: LinkTarget): boolean =>
        (kind === "all" || target.isStyleSheet === areStyleSheets) && mayAsk(target);
      this.#rounds[round] ??= site.requesting(this.#unanswered().values().filter(isDue), {
        ...options,
        areStyleSheets,
      });
      await this.#rounds[round](call);
    }
  }

  async run(call: Call, roots: Roots): Promise<void> {
    this.#begun ??= this.#begin(roots);
    const { crawl, scope } = this.#begun;
    await call.wait(this.#site.catchAll.probe(scope.directory, call));
    for await (const step of crawl.steps(call)) this.#record(step);
    await this.#askForTheRest(crawl, call);
    await this.#others?.run(call);
    this.#isDone = true;
  }

  judge(findings: Findings, hasAllSitemaps: boolean): PagesJudged {
    const { graph } = this;
    if (!this.#begun) return { checked: 0, warnings: [], coverage: { complete: false } };
    const { crawl, scope, searchRules } = this.#begun;
    const counts = crawl.counts();
    const own = [...graph.targets.values()].filter(({ address }) => this.#site.isOwn(address));
    // No crawler may follow a link that robots.txt forbids, so only a listed page is missed for that.
    const unjudged = own.filter(
      ({ answer, listing }) => answer?.kind === "unjudged" && (listing || answer.reason !== "robots_disallowed"),
    );
    const elsewhere = graph.listed.filter(({ address, answer }) => !answer && !this.#site.isOwn(address)).length;
    const unanswered = this.#unanswered().length;
    const pending = this.#isDone
      ? 0
      : Math.max(counts.pending, unanswered - counts.left) + (this.#others?.pending ?? 0);
    const left = Math.max(counts.left, this.#overflow, this.#isDone ? unanswered : 0) + elsewhere;
    const warnings = [...crawl.warnings(), ...unjudgedWarnings(own, "URL", graph), ...(this.#others?.warnings() ?? [])];
    if (graph.dropped > 0) {
      const limit = `the limit of ${USUAL_NEW_LINKS} new ones from a page`;
      warnings.push(`Did not check ${counted(graph.dropped, "link")} past ${limit}. Raise ${option("max_pages")}.`);
    }
    if (elsewhere > 0) warnings.push(elsewhereWarning(elsewhere));
    // The crawl itself tells of the pages that it left.
    if (left - elsewhere > counts.left && (this.#overflow > 0 || counts.left === 0)) {
      warnings.push(
        `${option("max_pages")} left ${counted(left - elsewhere, "URL")} unchecked. Raise it, up to ${MAX_PAGES}.`,
      );
    }
    const excludesPages =
      this.#excludesListed || own.some(({ linkers, url }) => linkers && graph.isExcluded(url) && !isAsset(url));
    if (excludesPages) warnings.push(NO_ORPHANS_SOUGHT);
    const hasAllPages = this.#isDone && counts.failed + counts.pending + unjudged.length + left + graph.dropped === 0;
    const home = graph.at(scope.directory);
    judgePages(graph, findings);
    findings.examine("links", {
      place: { sitemap: scope.directory },
      graph,
      home,
      looksFor: (code) => findings.looksFor(code),
      knowsAllListed: hasAllSitemaps && this.#overflow === 0,
      knowsAllLinks: hasAllPages && !excludesPages && !graph.endOf(home).traits?.needsScripts,
      isInScope: (address) => scope.has(address),
      isOpenToSearch: (address) => searchRules?.allows(address) ?? true,
    });
    const checked = pagesChecked(graph);
    const pages = { read: counts.read, failed: Math.max(counts.failed, unjudged.length), pending, left };
    const complete = hasAllPages && this.#others?.wereAllAsked !== false;
    return { checked, warnings, coverage: withPages({ complete }, pages) };
  }
}
