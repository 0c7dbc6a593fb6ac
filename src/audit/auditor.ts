// Follows the walk, and shows each file, entry and sampled page to the rules.

import type { AuditReport, Place, Severity } from "../answers/audit.ts";
import type { Call } from "../base/call.ts";
import { Sweeper } from "../base/sweeper.ts";
import { originOf } from "../base/urls.ts";
import type { RobotsTxt } from "../http/robots-txt.ts";
import type { Refusal } from "../robots/rules.ts";
import { valuesOf } from "../sitemap/column.ts";
import { urlsOf } from "../sitemap/file.ts";
import { isNamedLikeSitemap } from "../sitemap/location.ts";
import type { Child, Sitemap } from "../sources/sitemaps/lists.ts";
import type { WalkStep } from "../sources/sitemaps/pass.ts";
import type { Roots } from "../sources/sitemaps/roots.ts";
import type { SitemapSource } from "../sources/sitemaps/source.ts";
import type { RowsEvent, WalkEvent } from "../sources/sitemaps/walk.ts";
import { originRuns } from "../urls/origin-runs.ts";
import type { Surveyor } from "../urls/survey.ts";
import { EntryReader } from "./entries.ts";
import { FileTree } from "./file-tree.ts";
import { Findings } from "./findings.ts";
import { Inventory } from "./inventory.ts";
import { PageChecker } from "./page-checker.ts";
import { fitted } from "./report.ts";
import type { Scope } from "./scope.ts";

const BYTES_PER_FILE = 2048;
const INDEX_BATCH = 2048;
const ROWS_PER_SWEEP = 16_384;

function refusalOf(url: string, robots: RobotsTxt | undefined): Refusal | undefined {
  return robots?.file.forAgent("Googlebot").refusal(url);
}

/** Discovery's last resorts, which the site never offered to search engines: an llms.txt, or a dead link to a feed. */
function isBesideThePoint(event: Exclude<WalkEvent, RowsEvent>): boolean {
  if (event.kind === "file") return event.child.certainty === "guess" && event.file.format === "llms";
  return event.child.from === "page_link" && !isNamedLikeSitemap(event.child.url);
}

export class Auditor implements Surveyor<WalkStep> {
  readonly source: SitemapSource;
  readonly scope: Scope;
  readonly pages: PageChecker;
  readonly #now = Date.now();
  readonly #findings = new Findings();
  readonly #inventory = new Inventory();
  readonly #tree = new FileTree();
  /** For each file that is audited. */
  readonly #readers = new Map<string, EntryReader>();
  readonly #sweeper = new Sweeper(ROWS_PER_SWEEP);
  #hasSitemap = false;
  #isSiteJudged = false;

  constructor(source: SitemapSource, scope: Scope, pagesWanted: number) {
    this.source = source;
    this.scope = scope;
    this.pages = new PageChecker(pagesWanted);
  }

  get bytes(): number {
    return this.#inventory.bytes + this.pages.bytes + BYTES_PER_FILE * this.#readers.size;
  }

  async take(event: WalkStep, call: Call): Promise<void> {
    if (event.kind === "rows") return this.#takeRows(event, call);
    if (isBesideThePoint(event)) return;
    if (event.kind !== "repeat") {
      this.#hasSitemap = true;
      this.scope.noteSource(event.kind === "file" ? event.url : event.child.url);
    }
    this.#findings.examine("mention", this.#tree.mentionOf(event));
    if (event.kind === "file") this.#takeFile(event, event.child, await this.source.roots(call));
  }

  #takeFile(sitemap: Sitemap, child: Child, roots: Roots): void {
    const { url, file } = sitemap;
    const undeclaredRoot = this.#tree.undeclaredRootOf(sitemap, child, roots);
    if (this.#tree.isCopy(sitemap, child)) return;
    const number = this.#inventory.register.addFile(url);
    const origins = this.scope.originsFor(sitemap, roots);
    const reader = new EntryReader(file, { number, sitemap: url, origins, now: this.#now });
    this.#readers.set(url, reader);
    const { robots } = roots;
    const refusal = robots && originOf(robots.url) === originOf(url) ? refusalOf(url, robots) : undefined;
    const { namespaces } = reader;
    this.#findings.examine("file", { place: { sitemap: url }, file, namespaces, refusal, undeclaredRoot });
    const listed = new Map<string, Place>();
    for (let from = 0; file.isIndex && from < file.rows; from += INDEX_BATCH) {
      for (const entry of reader.read(file, from, Math.min(from + INDEX_BATCH, file.rows))) {
        this.#findings.examine("entry", { ...entry, earlier: listed.get(entry.url) });
        listed.set(entry.url, entry.place);
      }
    }
  }

  async #takeRows({ url, file, from, to }: RowsEvent, call: Call): Promise<void> {
    const reader = this.#readers.get(url);
    if (!reader) return;
    this.#sweeper.did(to - from);
    const runs = originRuns(valuesOf(urlsOf(file), from, to));
    const robotsOfRuns: (RobotsTxt | undefined)[] = [];
    for (const { origin } of runs) robotsOfRuns.push(await this.#robotsOf(origin, call));
    for (const [i, run] of runs.entries()) {
      let row = from + run.from;
      for (const entry of reader.read(file, row, from + run.to)) {
        const isNew = this.#inventory.add(entry, reader.facts.number, row++);
        entry.refusal = refusalOf(entry.url, robotsOfRuns[i]);
        this.#findings.examine("entry", entry);
        if (isNew) this.pages.offer(entry.url, entry.place, robotsOfRuns[i], this.source.visit(call));
      }
    }
  }

  async #robotsOf(origin: string, call: Call): Promise<RobotsTxt | undefined> {
    if (this.scope.isLocal) return undefined;
    const robots = await (await this.source.site(call)).robotsOf(origin);
    if (robots?.isUnavailable) call.warn(`No URL was checked against ${robots.url}, which could not be read.`);
    return robots;
  }

  async finish(call: Call): Promise<void> {
    if (!this.#isSiteJudged) this.#judgeSite(await this.source.roots(call));
    this.#isSiteJudged = true;
    await this.pages.run(this.source.visit(call), this.#findings);
  }

  #judgeSite(roots: Roots): void {
    // A site that answers nothing at all has not been audited.
    const refusal = this.#readers.size === 0 && this.source.refusal(roots);
    if (refusal) throw refusal;
    const place = { sitemap: this.scope.seed };
    if (roots.seedFailure && isNamedLikeSitemap(this.scope.seed)) {
      this.#hasSitemap = true;
      this.#findings.examine("mention", { place, child: { certainty: "declared" }, outcome: roots.seedFailure });
    }
    const { moments, links } = this.#inventory;
    const facts = {
      hasSitemap: this.#hasSitemap,
      forbiddenGuesses: roots.forbidden,
      isWhole: this.source.coverage().complete,
    };
    this.#findings.examine("site", { place, moments, links, ...facts });
  }

  report(): AuditReport {
    const findings = fitted(this.#findings.list());
    const total = (severity: Severity): number =>
      findings.reduce((sum, finding) => sum + (finding.severity === severity ? finding.count : 0), 0);
    const [sitemaps, urls] = [this.#readers.size, this.#inventory.register.listed];
    return {
      summary: { errors: total("error"), warnings: total("warning"), sitemaps, urls },
      ...(this.pages.wanted > 0 && { pages_checked: this.pages.checked }),
      findings,
    };
  }
}
