// Reads a site, stores a snapshot of it, and compares that with the baseline.

import { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { VERSION } from "../base/product.ts";
import type { TextServices } from "../crawl/indexing/request.ts";
import { StoredPages, siteKeyOf } from "../crawl/page/stored-pages.ts";
import { Outages } from "../crawl/run/outages.ts";
import { callerSecret } from "../net/site-headers.ts";
import type { SnapshotLabel } from "../schemas/changes.ts";
import type { CrawlMode } from "../schemas/crawl.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { SiteKey } from "../store/pages/sites.ts";
import type { Snapshot, SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, UrlNumbers } from "../store/snapshots/table.ts";
import { adviceOnBaseline, adviceOnDates, adviceOnScope, adviceOnText, firstSnapshotWarning } from "./advice.ts";
import { asLastReported } from "./baseline.ts";
import { type Comparison, compare, pairByUrl } from "./compare.ts";
import { conclude, type TrackedScan } from "./conclude.ts";
import { History, type Restored } from "./history.ts";
import type { ChangesRequest, FoundChanges } from "./request.ts";
import { storedTexts } from "./scan-texts.ts";
import type { Settled } from "./settle.ts";
import { SiteScan } from "./site-scan.ts";

/** A scan, and what it must remember from one call to the next. */
interface ScanInProgress extends TrackedScan {
  /** The last snapshot that it stored. */
  stored?: Restored;
  /** It began without a baseline, so what it goes on to find is not new. */
  isFirst: boolean;
  startedAt: number;
}

/** A snapshot that has just been stored, and is not yet delivered. */
export interface TakenSnapshot extends Pick<ScanInProgress, "scan" | "pages"> {
  history: History;
  snapshot: Restored;
  baseline: Restored | undefined;
  coverage: Coverage;
  settled: Settled;
}

class TrackingSession {
  inProgress: ScanInProgress | undefined;
  /**
   * The last call ran out of time before its first sitemap came. The next call accepts that cached download, or a slow
   * site would always time out.
   */
  awaitsDownload = false;

  get bytes(): number {
    if (!this.inProgress) return 0;
    const { scan, earlier, stored } = this.inProgress;
    return scan.bytes + scan.discovery.seen.numbers.bytes + (earlier?.table.bytes ?? 0) + (stored?.table.bytes ?? 0);
  }
}

function labelOf({ id, takenAt }: Snapshot): SnapshotLabel {
  return { id, taken_at: new Date(takenAt).toISOString() };
}

/** `auto` keeps to the way that found the baseline's pages, or they would seem to come and go with a sitemap. */
function crawlModeFor(asked: CrawlMode, baseline: Restored | undefined): CrawlMode {
  if (asked !== "auto" || baseline?.facts.crawl !== "auto" || !baseline.facts.isWhole) return asked;
  const { found } = baseline.table;
  if (baseline.facts.followsLinks) return found.includes(FOUND.link) ? "always" : "auto";
  return found.includes(FOUND.sitemap) ? "never" : "auto";
}

function factsOf({ scan, earlier, request }: TrackedScan, { stamp, isHeldBack }: Settled, call: Call): SnapshotFacts {
  const { content, crawl, rules } = request;
  const { followsLinks, scope, isDone, roots } = scan.discovery;
  const { missing: _, ...coverage } = scan.coverage();
  const sawAll = !isHeldBack && scan.absences.hasReadAll;
  const before = earlier?.facts;
  return {
    directory: before && (!isDone || isHeldBack) ? before.directory : scope?.directory,
    coverage: { ...coverage, complete: coverage.complete && !call.isIncomplete },
    isWhole: sawAll || Boolean(before?.isWhole && (before.followsLinks || !followsLinks)),
    hasText: content,
    crawl,
    followsLinks,
    excluded: followsLinks ? (rules.exclude ?? []) : [],
    rules: request.passes && rules,
    roots: [...roots.union(new Set(scan.absences.hasReadSitemaps && !isHeldBack ? [] : before?.roots))],
    missingSince: scan.absences.lostFiles?.missingSince ?? before?.missingSince ?? {},
    stamp,
    variants:
      content && followsLinks
        ? [...new Set(scan.discovery.source.variants).union(new Set(sawAll ? [] : before?.variants))]
        : before?.variants,
    version: VERSION,
  };
}

export class Tracker {
  readonly #services: TextServices;
  readonly #request: ChangesRequest;
  readonly #history: History;
  /** For the store and for comparing, which must not stop at the deadline: by then there is an answer to give. */
  readonly #untimed: Call;

  private constructor(services: TextServices, request: ChangesRequest, history: History, call: Call) {
    this.#services = services;
    this.#request = request;
    this.#history = history;
    this.#untimed = new Call({ signal: call.signal });
  }

  static async open(services: TextServices, request: ChangesRequest, call: Call): Promise<Tracker> {
    const { target } = request;
    // Only a caller who may reach a private site gets what is stored of it.
    await call.wait(services.client.checkAddress(target.url, call.signal));
    // As a write, this also finds a store that cannot be written before any request is made.
    const identity = await call.wait(
      services.store.write("identityOf", callerSecret(target, services.headers), call.signal),
    );
    return new Tracker(services, request, new History(services.store, { url: target.url, identity }), call);
  }

  async track(call: Call): Promise<FoundChanges> {
    return this.#changesIn(await this.takeSnapshot(call), call);
  }

  takeSnapshot(call: Call): Promise<TakenSnapshot> {
    const resume = (kept: TrackingSession | undefined): TrackingSession => kept ?? new TrackingSession();
    return this.#services.sessions.use(this.#request.key, call, resume, async (session) => {
      const { inProgress } = session;
      session.inProgress = undefined;
      try {
        return await this.#take(session, inProgress, call);
      } catch (error) {
        if (ScoutError.from(error).details.reason === "store_full")
          await this.#history.dropLooseTexts(call).catch(() => {});
        throw error;
      }
    });
  }

  /** The changes between two stored snapshots, in an order that depends on those alone. */
  async recall(snapshotId: string, baselineId: string): Promise<FoundChanges | undefined> {
    const history = this.#history;
    const call = this.#untimed;
    const numbers = new UrlNumbers();
    const [snapshot, baseline] = await Promise.all([snapshotId, baselineId].map((id) => history.find({ id }, call)));
    if (!snapshot || !baseline) return undefined;
    const before = await history.restore(baseline, numbers, call);
    const after = await history.restore(snapshot, numbers, call, before);
    return this.#foundChanges(after, before, await this.#compare(await this.#asLastReported(before, after), after));
  }

  async #begin(
    baseline: Snapshot | undefined,
    isStrict: boolean,
  ): Promise<{ inProgress: ScanInProgress; before: Restored | undefined }> {
    const history = this.#history;
    const request = this.#request;
    const call = this.#untimed;
    const numbers = new UrlNumbers();
    const before = baseline && (await history.restore(baseline, numbers, call));
    const latest = await history.find({}, call);
    // Of two scans that overlapped, neither knows what the other saw.
    const knowsBaseline =
      latest && (!baseline || baseline.storedAt <= latest.takenAt || baseline.storedAt >= latest.storedAt);
    const earlier = knowsBaseline ? await history.restore(latest, numbers, call, before) : before;
    const pages = request.content ? await this.#storedPages() : undefined;
    const { store } = this.#services;
    const storedBefore = pages && { store, pages: await pages.known(call), runs: await pages.earlierRuns(call) };
    const outages = await this.#recallOutages();
    const crawl = crawlModeFor(request.crawl, before);
    const plan = { ...request, memory: pages, blocked: outages.blocked, isStrict, crawl };
    const scan = new SiteScan(this.#services, plan, numbers, earlier);
    const tracked = { scan, request, store, siteKey: this.#siteKey, pages, storedBefore, outages, earlier };
    return { inProgress: { ...tracked, isFirst: !baseline, startedAt: Date.now() }, before };
  }

  #recallOutages(): Promise<Outages> {
    const { target, content, rules, forRecords, allowsShrink } = this.#request;
    const job = {
      destination: "snapshots",
      rules,
      readsText: content,
      mode: forRecords ? "records" : "changes",
    } as const;
    const options = { ...job, key: this.#siteKey, start: target.url, allowsShrink };
    return Outages.recall(this.#services.store, options, this.#untimed);
  }

  get #siteKey(): SiteKey {
    return siteKeyOf(this.#services, this.#request.target, this.#history.site.identity);
  }

  async #storedPages(): Promise<StoredPages> {
    const services = this.#services;
    const { target, forRecords } = this.#request;
    const tracked = this.#history.site;
    const site = await services.store.write("openSite", this.#siteKey, this.#untimed.signal);
    return new StoredPages(services, { site, start: target.url, since: Infinity, tracked, forRecords });
  }

  /** A scan is carried on only if no other has stored a snapshot since. That snapshot would be more recent. */
  async #resume(
    inProgress: ScanInProgress | undefined,
    baseline: Snapshot | undefined,
    isStrict: boolean,
  ): Promise<{ inProgress: ScanInProgress; before: Restored | undefined }> {
    const latest = inProgress && (await this.#history.find({}, this.#untimed));
    if (!inProgress?.stored || latest?.id !== inProgress.stored.id) return this.#begin(baseline, isStrict);
    const { stored, isFirst } = inProgress;
    if (!baseline || (isFirst && this.#request.since === undefined)) return { inProgress, before: undefined };
    return { inProgress, before: await this.#history.restore(baseline, stored.table.numbers, this.#untimed, stored) };
  }

  async #take(session: TrackingSession, kept: ScanInProgress | undefined, call: Call): Promise<TakenSnapshot> {
    const { name, since } = this.#request;
    const baseline = await this.#history.baseline(name, since, call);
    const takenAt = Date.now();
    const { inProgress, before } = await this.#resume(kept, baseline, !session.awaitsDownload);
    const { scan, pages, earlier } = inProgress;
    await scan.carryOn(call).finally(() => {
      session.awaitsDownload = scan.canGoOn && !scan.discovery.hasBegun;
    });
    const settled = await conclude(inProgress, call, this.#untimed);
    const facts = factsOf(inProgress, settled, call);
    const after = await this.#history.add(
      { name, facts, table: settled.table },
      inProgress.stored ?? earlier,
      this.#untimed,
      takenAt,
    );
    if (facts.coverage.complete && facts.followsLinks && facts.directory && facts.excluded.length === 0)
      await pages?.keepCrawl(facts.directory, inProgress.startedAt, this.#untimed);
    if (scan.canGoOn && !session.awaitsDownload) session.inProgress = { ...inProgress, stored: after };
    const coverage = { ...scan.coverage(), complete: facts.coverage.complete };
    return { history: this.#history, snapshot: after, baseline: before, coverage, settled, scan, pages };
  }

  async #changesIn(
    { snapshot: after, baseline, coverage, settled, scan }: TakenSnapshot,
    call: Call,
  ): Promise<FoundChanges> {
    const { facts } = after;
    const before = baseline && (await this.#asLastReported(baseline, after));
    const comparison = before && (await this.#compare(before, after));
    if (!comparison) call.warnFirst(firstSnapshotWarning(after, this.#history.site));
    const comparesText = facts.hasText && (!before || before.facts.hasText);
    const advice = [
      ...adviceOnScope(settled, facts.directory),
      ...(before && comparison ? [...adviceOnBaseline(before, facts, comparison), ...adviceOnText(comparison)] : []),
      ...(comparesText ? [] : adviceOnDates(settled, Boolean(facts.stamp ?? before?.facts.stamp), comparison)),
    ];
    for (const warning of advice) if (warning) call.warn(warning);
    return {
      ...this.#foundChanges(after, before, comparison),
      coverage,
      site: (later) => scan.discovery.source.site(later),
    };
  }

  #asLastReported(baseline: Restored, { facts }: Snapshot): Promise<Restored> {
    const wanted = { rules: this.#request.rules, hasText: this.#request.content, followsLinks: facts.followsLinks };
    return asLastReported(this.#history, baseline, wanted, this.#untimed);
  }

  #compare(before: Restored, after: Restored): Promise<Comparison> {
    const texts = storedTexts(this.#services.store);
    return compare(
      { before, after, pairing: pairByUrl(before, after), passes: this.#request.passes, texts },
      this.#untimed,
    );
  }

  #foundChanges(after: Snapshot, before: Snapshot | undefined, comparison: Comparison | undefined): FoundChanges {
    const history = this.#history;
    const { id, facts } = after;
    const deliver = (call: Call): Promise<void> => history.deliver(id, call);
    return {
      snapshot: labelOf(after),
      baseline: before ? labelOf(before) : null,
      comparison,
      coverage: facts.coverage,
      deliver,
    };
  }
}
