// `check_links`: reads every page of a live site, and asks for everything that those pages link to.
import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { originOf, pathEndOf, pathStartOf, siteOf } from "../../base/urls.ts";
import { Crawl } from "../../crawl/links/crawl.ts";
import { MAX_PAGES } from "../../crawl/links/limits.ts";
import type { CrawlOutcome } from "../../crawl/links/types.ts";
import { isAction, isAsset } from "../../crawl/links/unwanted.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { Roots } from "../../sitemaps/walk/roots.ts";
import { asDirectory, parentOf, Scope } from "../../urls/scope.ts";
import type { Entry } from "../entry-reader.ts";
import type { Findings } from "../findings.ts";
import { searchRulesOf } from "../scope.ts";
import { type AuditedPage, loaderOf } from "./crawl-loader.ts";
import { type LinkTarget, SiteGraph } from "./graph.ts";
import { answerToFailure, type LiveSite } from "./live-site.ts";
import { OtherSites } from "./other-sites.ts";
import {
  addEntry,
  elsewhereWarning,
  judgeListed,
  type LinkOptions,
  NO_ORPHANS_SOUGHT,
  type PageAudit,
  type PagesJudged,
  pagesChecked,
  unjudgedWarnings,
} from "./page-audit.ts";
import { askSite, Requests } from "./requests.ts";

interface Begun {
  crawl: Crawl<AuditedPage>;
  scope: Scope;
  searchRules: AgentRules | undefined;
}

/** The deepest directory that holds both the URL given and every listed page. */
function commonDirectory(seed: string, origin: string, listed: string[]): string {
  const path = seed.slice(pathStartOf(seed), pathEndOf(seed));
  let scope = new Scope(
    listed.length === 0 && /\.\w+$/.test(path) ? parentOf(origin + path) : asDirectory(origin + path),
  );
  const site = new Scope(`${origin}/`);
  for (const url of listed) while (site.has(url) && !scope.has(url)) scope = new Scope(parentOf(scope.directory));
  return scope.directory;
}

export class CrawlAudit implements PageAudit {
  readonly checksLinks = true;
  readonly graph: SiteGraph;
  readonly #seed: string;
  readonly #site: LiveSite;
  readonly #options: LinkOptions & { maxPages: number };
  readonly #atOnce: number;
  readonly #requests: Requests;
  readonly #others: OtherSites | undefined;
  #begun: Begun | undefined;
  /** Listed pages past the cap, which are not remembered. */
  #overflow = 0;
  /** The pages that count towards the cap: the crawl's, and those that were asked for afterwards. */
  readonly #requested = new Set<LinkTarget>();
  #excludesListed = false;
  #isDone = false;

  constructor(seed: string, site: LiveSite, services: HttpServices, options: LinkOptions & { maxPages: number }) {
    this.graph = new SiteGraph(site, options.exclude);
    this.#seed = seed;
    this.#site = site;
    this.#options = options;
    this.#atOnce = services.concurrency;
    this.#requests = new Requests(services.concurrency);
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
    const directory = commonDirectory(this.#seed, origin, listed);
    const loader = loaderOf(site);
    const isPage = listed.length === 0 && origin === origins[0];
    const start = isPage ? this.#seed : directory;
    const plan = { start, directory, listed, loader, maxPages, include, exclude, atOnce: this.#atOnce };
    const crawl = new Crawl<AuditedPage>({ ...plan, followsNofollow: true });
    return { crawl, scope: new Scope(directory), searchRules: robots && searchRulesOf(robots.file).page };
  }

  #record(outcome: CrawlOutcome<AuditedPage>): void {
    const { graph } = this;
    const target = graph.at(outcome.url);
    this.#requested.add(graph.at(outcome.asked));
    if (outcome.kind === "failed") graph.record(target, answerToFailure(outcome.error));
    else if (outcome.kind === "redirect") graph.record(target, { kind: "redirect", to: outcome.to });
    else if (target.answer?.kind !== "loaded") {
      graph.record(target, outcome.page.answer);
      if (outcome.page.facts) graph.addLinks(target, outcome.page.facts);
    }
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

  async #askForTheRest(crawl: Crawl<AuditedPage>, call: Call): Promise<void> {
    const [site, graph] = [this.#site, this.graph];
    const { left } = crawl.counts();
    // The crawl reads no listed page on a further host of the site, nor one whose name looks like an action's.
    const wantsLinksOf = ({ listing, address }: LinkTarget): boolean =>
      listing !== undefined && crawl.judge(address).refusal !== undefined;
    const ask = async (target: LinkTarget): Promise<void> => {
      const { refusal } = crawl.judge(target.address);
      if (!isAsset(target.address) && refusal !== "robots") {
        const isFull = this.#requested.size >= this.#options.maxPages && !this.#requested.has(target);
        // What the crawl left in a trap is not requested this way either.
        if (isFull || (!refusal && left > 0)) return;
        this.#requested.add(target);
      }
      await askSite(target, { site, graph, call, mayFollow: (address) => !isAction(address), wantsLinksOf });
    };
    await this.#requests.answer(this.#unanswered(), call, ask);
    // Once more, for the links of those pages.
    await this.#requests.answer(this.#unanswered(), call, ask);
  }

  async run(call: Call, roots: Roots): Promise<void> {
    this.#begun ??= this.#begin(roots);
    const { crawl, scope } = this.#begun;
    await call.wait(this.#site.probe(scope.directory, call));
    for await (const outcome of crawl.outcomes(call)) {
      this.#record(outcome);
      const { read, pending } = crawl.counts();
      call.report({ pagesRead: read, pagesPending: pending });
    }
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
    if (elsewhere > 0) warnings.push(elsewhereWarning(elsewhere));
    // The crawl itself tells of the pages that it left.
    if (left - elsewhere > counts.left && (this.#overflow > 0 || counts.left === 0)) {
      warnings.push(`max_pages left ${counted(left - elsewhere, "URL")} unchecked. Raise it, up to ${MAX_PAGES}.`);
    }
    const excludesPages =
      this.#excludesListed || own.some(({ linkers, url }) => linkers && graph.isExcluded(url) && !isAsset(url));
    if (excludesPages) warnings.push(NO_ORPHANS_SOUGHT);
    const hasAllPages = this.#isDone && crawl.isComplete && unjudged.length + left === 0;
    const home = graph.at(scope.directory);
    judgeListed(graph, findings);
    findings.examine("links", {
      place: { sitemap: scope.directory },
      graph,
      home,
      knowsAllListed: hasAllSitemaps && this.#overflow === 0,
      knowsAllLinks: hasAllPages && !excludesPages && !graph.endOf(home).traits?.needsScripts,
      isInScope: (address) => scope.has(address),
      isOpenToSearch: (address) => searchRules?.allows(address) ?? true,
    });
    const checked = pagesChecked(graph);
    const pages = {
      pages_read: counts.read,
      pages_failed: Math.max(counts.failed, unjudged.length),
      pages_pending: pending,
      pages_left: left,
    };
    const complete = hasAllPages && this.#others?.wereAllAsked !== false;
    return { checked, warnings, coverage: { complete, ...pages } };
  }
}
