// Follows the walk, and shows each file and entry to the rules. Then it lets the pages be looked at.

import { join } from "node:path";
import type { Call } from "../base/call.ts";
import { originOf, siteOf } from "../base/urls.ts";
import type { RobotsTxt } from "../net/robots/robots-txt.ts";
import type { Place } from "../schemas/audit.ts";
import { isFeed } from "../sitemaps/walk/files.ts";
import type { Child, Sitemap } from "../sitemaps/walk/lists.ts";
import type { WalkStep } from "../sitemaps/walk/pass.ts";
import type { Roots } from "../sitemaps/walk/roots.ts";
import type { SitemapSource } from "../sitemaps/walk/source.ts";
import type { RowsEvent, WalkEvent } from "../sitemaps/walk/walk.ts";
import { isNamedLikeSitemap } from "../urls/normal-form.ts";
import type { Surveyor } from "../urls/survey.ts";
import type { Baseline } from "./baseline.ts";
import { type Entry, EntryReader, Rows } from "./entry-reader.ts";
import { FileTree } from "./file-tree.ts";
import { Findings } from "./findings.ts";
import { Inventory } from "./inventory.ts";
import type { PageAudit, PagesJudged } from "./pages/page-audit.ts";
import { type AuditScope, isWrongOrigin, searchRulesOf } from "./scope.ts";
import type { Sections } from "./sections.ts";

const BYTES_PER_FILE = 2048;
const INDEX_BATCH = 2048;

export interface AuditPlan {
  source: SitemapSource;
  scope: AuditScope;
  ignored: readonly string[];
  baseline?: Baseline;
  pages?: PageAudit;
  /** Counts the listed URLs, if that is wanted. */
  sections?: Sections;
}

/** What the audit has found by now. */
export interface Audited {
  findings: Findings;
  sitemaps: number;
  urls: number;
  pages?: PagesJudged;
}

/** Discovery's last resorts, which the site never offered to search engines: a feed, an llms.txt, or a dead link to one. */
function isLastResort(event: Exclude<WalkEvent, RowsEvent>): boolean {
  const { certainty, from, url } = event.child;
  const isOffered = isNamedLikeSitemap(url) || (certainty !== "guess" && from !== "page_link");
  return !isOffered && (event.kind === "file" ? isFeed(event.file) : from === "page_link");
}

export class Auditor implements Surveyor<WalkStep> {
  readonly source: SitemapSource;
  readonly plan: AuditPlan;
  readonly #now = Date.now();
  readonly #findings: Findings;
  readonly #inventory = new Inventory();
  readonly #tree = new FileTree();
  /** For each file that is audited. */
  readonly #readers = new Map<string, EntryReader>();
  #hasSitemap = false;
  /** Known once the last file has been read. */
  #hasAllSitemaps: boolean | undefined;
  #isFinished = false;
  #final: Audited | undefined;

  constructor(plan: AuditPlan) {
    const { ignored, baseline, scope } = plan;
    this.plan = plan;
    this.source = plan.source;
    this.#findings = Findings.without(ignored, baseline && ((code, fault) => baseline.newIn(code, fault, scope)));
  }

  get bytes(): number {
    const findings = this.#final?.findings ?? this.#findings;
    return this.#inventory.bytes + findings.bytes + (this.plan.pages?.bytes ?? 0) + BYTES_PER_FILE * this.#readers.size;
  }

  async take(event: WalkStep, call: Call): Promise<void> {
    if (event.kind === "rows") return this.#takeRows(event, call);
    if (event.kind === "restart" || isLastResort(event)) return;
    const roots = await this.source.roots(call);
    if (event.kind !== "repeat") {
      this.#hasSitemap = true;
      this.plan.scope.noteSource(event.kind === "file" ? event.url : event.child.url);
    }
    this.#findings.examine("mention", this.#tree.mentionOf(event));
    if (event.kind === "file") this.#takeFile(event, event.child, roots);
  }

  #takeFile(sitemap: Sitemap, child: Child, roots: Roots): void {
    const { url, file } = sitemap;
    const { scope } = this.plan;
    const undeclaredRoot = this.#tree.undeclaredRootOf(sitemap, child, roots);
    if (this.#tree.isCopy(sitemap, child)) return;
    const number = this.#inventory.register.addFile(url);
    const [origins, ownSites] = [scope.originsFor(sitemap, roots), scope.ownSites(roots)];
    const reader = new EntryReader(file, { number, sitemap: url, origins, ownSites, now: this.#now });
    this.#readers.set(url, reader);
    const [address, { robots }] = [scope.isLocal ? child.url : url, roots];
    const isGoverned = robots && originOf(robots.url) === originOf(address);
    const refusal = isGoverned ? searchRulesOf(robots.file).page.refusal(address) : undefined;
    const { namespaces } = reader;
    this.#findings.examine("file", { place: { sitemap: url }, file, namespaces, refusal, undeclaredRoot });
    const listed = new Map<string, Place>();
    for (let from = 0; file.isIndex && from < file.rows; from += INDEX_BATCH) {
      reader.read(new Rows(file, from, Math.min(from + INDEX_BATCH, file.rows)), new Map(), (entry) => {
        entry.earlier = listed.get(entry.url);
        listed.set(entry.url, entry.place);
        this.#examine(entry);
      });
    }
  }

  async #takeRows({ url, file, from, to }: RowsEvent, call: Call): Promise<void> {
    const reader = this.#readers.get(url);
    if (!reader) return;
    const { pages, sections } = this.plan;
    const rows = new Rows(file, from, to);
    const robots = new Map<string, RobotsTxt | undefined>();
    for (const { origin } of rows.runs) if (!robots.has(origin)) robots.set(origin, await this.#robotsOf(origin, call));
    reader.read(rows, robots, (entry, row) => {
      const isNew = this.#inventory.add(entry, row);
      this.#examine(entry);
      pages?.offer(entry, isNew);
      if (isNew) sections?.add(entry.url);
    });
  }

  #examine(entry: Entry): void {
    entry.layout.isSound ||= this.#findings.examine("layout", entry);
    this.#findings.examine("entry", entry);
  }

  async #robotsOf(origin: string, call: Call): Promise<RobotsTxt | undefined> {
    if (this.plan.scope.isLocal) {
      const { robots } = await this.source.roots(call);
      return robots && siteOf(originOf(robots.url)) === siteOf(origin) ? robots : undefined;
    }
    const robots = await (await this.source.site(call)).robotsOf(origin);
    if (robots?.isUnavailable) call.warn(`No URL was checked against ${robots.url}, which could not be read.`);
    return robots;
  }

  async finish(call: Call): Promise<void> {
    const roots = await this.source.roots(call);
    this.#hasAllSitemaps ??= this.#judgeSite(roots);
    await this.plan.pages?.run(call, roots);
    this.#isFinished = true;
  }

  /** Tells whether the site has sitemaps, and all were read. */
  #judgeSite(roots: Roots): boolean {
    const { scope } = this.plan;
    const sitemaps = this.#readers.size;
    // A site that answers nothing at all has not been audited.
    const refusal = sitemaps === 0 && this.source.refusal(roots);
    if (refusal) throw refusal;
    const place = { sitemap: scope.seed };
    if (roots.seedFailure && isNamedLikeSitemap(scope.seed)) {
      this.#hasSitemap = true;
      this.#findings.examine("mention", { place, child: { certainty: "declared" }, outcome: roots.seedFailure });
    }
    const declared = roots.robots?.file.sitemaps ?? [];
    const wronglyDeclared = scope.isLocal
      ? declared.filter((url) => isWrongOrigin(originOf(url), scope.ownSites(roots)))
      : [];
    const isWhole = this.source.coverage().complete;
    this.#findings.examine("site", {
      place,
      inventory: this.#inventory,
      hasSitemap: this.#hasSitemap || (scope.isLocal && declared.length > 0),
      forbiddenGuesses: roots.forbidden,
      calledMissing: this.source.outcomes.failedGuesses.find(({ error }) => error.details.is_sitemap)?.url,
      standsFor: scope.standsFor,
      wronglyDeclared: wronglyDeclared.map((url) => ({ sitemap: join(scope.seed, "robots.txt"), url })),
      sitemaps,
      isWhole,
    });
    // The one file that was given may be only one of several.
    const isPart = roots.list[0]?.from === "input" && declared.some((url) => !this.#readers.has(scope.reroute(url)));
    return isWhole && !isPart && this.#inventory.register.listed > 0;
  }

  /** The verdicts on pages may change while more are read, so they go into a copy of the findings. */
  audited(): Audited {
    if (this.#final) return this.#final;
    const findings = this.#findings.copy();
    const pages = this.plan.pages?.judge(findings, this.#hasAllSitemaps ?? false);
    const audited = { findings, pages, sitemaps: this.#readers.size, urls: this.#inventory.register.listed };
    if (this.#isFinished) this.#final = audited;
    return audited;
  }
}
