// `audit DIR`: reads every page of a built site, and looks for everything that those pages link to.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { option } from "../../base/message.ts";
import { originOf, shortened, siteOf } from "../../base/urls.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import { withPages } from "../../crawl/run/tally.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { Roots } from "../../sitemaps/walk/roots.ts";
import type { Entry } from "../entry-reader.ts";
import type { Findings } from "../findings.ts";
import { answerOf } from "../pages/answers.ts";
import { type LinkTarget, SiteGraph } from "../pages/graph.ts";
import { OtherSites } from "../pages/other-sites.ts";
import {
  addEntry,
  judgePages,
  type LinkOptions,
  NO_ORPHANS_SOUGHT,
  type PageAudit,
  type PagesJudged,
  pagesChecked,
  unjudgedWarnings,
} from "../pages/page-audit.ts";
import { STYLE_SHEET } from "../pages/traits.ts";
import { searchRulesOf } from "../scope.ts";
import { NO_PAGES } from "./files.ts";
import type { StaticSite } from "./static-site.ts";

export class FolderAudit implements PageAudit {
  readonly checksLinks = true;
  readonly graph: SiteGraph;
  readonly #site: StaticSite;
  readonly #reader: PageReader;
  readonly #maxPages: number;
  readonly #others: OtherSites | undefined;
  #searchRules: AgentRules | undefined;
  #read = 0;
  #isEmpty = false;
  #excludesPages = false;
  /** Pages past the cap. */
  #left = new Set<LinkTarget>();

  constructor(site: StaticSite, services: HttpServices, { exclude, maxPages, checksExternal }: LinkOptions) {
    this.graph = new SiteGraph(site, { exclude, checksExternal });
    this.#site = site;
    this.#reader = new PageReader(site, STYLE_SHEET, { catchAll: site });
    this.#maxPages = maxPages ?? Number.POSITIVE_INFINITY;
    this.#others = checksExternal ? new OtherSites(services, this.graph) : undefined;
  }

  get bytes(): number {
    return this.graph.bytes;
  }

  offer(entry: Entry): void {
    const { origin = "", base } = this.#site.mount;
    const page = addEntry(this.graph, entry);
    if (!this.#site.isOwn(page.address) && siteOf(originOf(entry.url)) === siteOf(origin)) {
      this.graph.record(page, { kind: "broken", cause: `It lies outside the site's base path ${base}` });
    }
  }

  async #look(target: LinkTarget, call: Call): Promise<void> {
    const step = await this.#reader.step(target.address, call);
    // A file that cannot be read is the caller's to mend, and no fault of the site.
    if ("error" in step && step.error?.code === "INVALID_INPUT") throw step.error;
    const [site, graph] = [this.#site, this.graph];
    if ("to" in step) return graph.record(target, { kind: "redirect", to: step.to });
    const isShell = step.facts.signals.needsScripts && site.isCaught(target.address);
    graph.record(target, isShell ? { kind: "shell" } : answerOf(step));
    // The file behind a rewrite is read at its own address.
    if (target.traits?.isHtml ? site.hasFile(target.address) : target.isStyleSheet) graph.addLinks(target, step.facts);
  }

  #isDue(target: LinkTarget): boolean {
    return !target.answer && this.#site.isOwn(target.address) && !this.#left.has(target);
  }

  async run(call: Call, { robots }: Roots): Promise<void> {
    const { graph } = this;
    this.#searchRules = robots && searchRulesOf(robots.file).page;
    const all = this.#site.pages().map((address) => graph.at(address));
    this.#isEmpty = all.length === 0;
    this.#excludesPages = all.some(({ answer }) => answer?.kind === "excluded");
    const pages = all.filter(({ answer }) => !answer);
    this.#left = new Set(pages.splice(this.#maxPages));
    for (const page of pages) {
      for (let next: LinkTarget | undefined = page; next; next = graph.muchUsed.pop()) {
        if (this.#isDue(next)) await this.#look(next, call);
      }
      call.report({ pagesRead: ++this.#read, pagesPending: pages.length - this.#read });
      await call.giveWay();
    }
    // Nothing else would show that an alias which nobody links to leads nowhere.
    for (const page of pages) {
      if (page.answer?.kind === "redirect" && !page.users && !page.listing)
        graph.use(page.answer.to, page, { line: 0 });
    }
    // Rules in `_redirects` may lead on without end.
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const unknown = graph.needed().filter((target) => this.#isDue(target));
      if (unknown.length === 0) break;
      for (const target of unknown) await this.#look(target, call);
    }
    await this.#others?.run(call);
  }

  judge(findings: Findings, hasAllSitemaps: boolean): PagesJudged {
    const [site, graph] = [this.#site, this.graph];
    const unjudged = [...graph.targets.values()].filter(
      ({ answer, address }) => answer?.kind === "unjudged" && site.isOwn(address),
    );
    const elsewhere = graph.listed.filter(({ address, answer }) => !answer && !site.isOwn(address)).length;
    const left = this.#left.size;
    const warnings = [
      ...unjudgedWarnings(unjudged, "page", graph),
      ...(this.#others?.warnings() ?? []),
      ...site.warnings(),
    ];
    const shells = [...graph.targets.values()].filter(({ answer, loaders }) => answer?.kind === "shell" && !loaders);
    // No file is expected for a link to a route, but a listed page was asked for.
    const listedShells = graph.listed.filter((page) => graph.endOf(page).answer?.kind === "shell").length;
    if (shells.length > 0)
      warnings.push(
        `${counted(shells.length, "page")} got no verdict, such as ${shortened(site.shown(shells[0].url))}. Only a catch-all rewrite answers there, with a page that scripts draw. Audit the running site, or give ${option("exclude")}.`,
      );
    if (elsewhere > 0)
      warnings.push(
        `The sitemaps list ${counted(elsewhere, "URL")} on other hosts than the folder's, which only ${option("check_external")} requests.`,
      );
    if (left > 0)
      warnings.push(`${option("max_pages")} left ${counted(left, "page")} unread. Leave it out to read them all.`);
    if (this.#isEmpty) warnings.push(NO_PAGES);
    if (this.#excludesPages) warnings.push(NO_ORPHANS_SOUGHT);
    const hasAllPages = unjudged.length + listedShells + left === 0 && !this.#isEmpty;
    const home = graph.at(site.home);
    judgePages(graph, findings);
    findings.examine("links", {
      place: { sitemap: site.files.root },
      graph,
      home,
      looksFor: (code) => findings.looksFor(code),
      knowsAllListed: hasAllSitemaps,
      knowsAllLinks: hasAllPages && !this.#excludesPages && !graph.endOf(home).traits?.needsScripts,
      isInScope: (address) => site.isOwn(address),
      isOpenToSearch: (address) => this.#searchRules?.allows(address) ?? true,
    });
    const pages = { read: this.#read - unjudged.length, failed: unjudged.length + listedShells, pending: 0, left };
    const complete = hasAllPages && this.#others?.wereAllAsked !== false;
    const otherFiles = graph.listed.filter(({ traits, address }) => traits?.isHtml === false && site.hasFile(address));
    return { checked: pagesChecked(graph) - otherFiles.length, warnings, coverage: withPages({ complete }, pages) };
  }
}
