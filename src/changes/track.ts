// Reads a site, stores a snapshot of it, and compares that with the baseline.

import { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { ScoutError } from "../base/errors.ts";
import { NAME, VERSION } from "../base/product.ts";
import { shortened } from "../base/urls.ts";
import type { TextServices } from "../crawl/indexing/request.ts";
import { StoredPages, siteKeyOf } from "../crawl/page/stored-pages.ts";
import { writtenOffWarning } from "../crawl/run/blocked-pages.ts";
import { Outages } from "../crawl/run/outages.ts";
import { callerSecret } from "../net/site-headers.ts";
import type { SnapshotLabel } from "../schemas/changes.ts";
import type { CrawlMode } from "../schemas/crawl.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { SiteKey } from "../store/pages/sites.ts";
import type { Snapshot, SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, UrlNumbers } from "../store/snapshots/table.ts";
import { adviceOnBaseline, adviceOnDates, adviceOnScope, adviceOnText } from "./advice.ts";
import { asLastTold } from "./baseline.ts";
import { type Comparison, compare, pairByUrl } from "./compare.ts";
import { History, type Restored } from "./history.ts";
import {
  findingsOf,
  holdBack,
  holdBackOutsideRules,
  holdBackUnfinished,
  removedUrls,
  type StoredBefore,
} from "./holding-back.ts";
import { DAYS_UNTIL_DEAD } from "./lost-files.ts";
import type { ChangesRequest, FoundChanges } from "./request.ts";
import { storedTexts } from "./scan-texts.ts";
import { type Settled, settle } from "./settle.ts";
import { SiteScan } from "./site-scan.ts";

/** A scan, and what it must remember from one call to the next. */
interface Underway {
  scan: SiteScan;
  /** Where it puts the text that it reads. */
  pages: StoredPages | undefined;
  storedBefore: StoredBefore | undefined;
  outages: Outages;
  /** The latest that was known when it began, under any name. */
  earlier: Restored | undefined;
  /** The last snapshot that it stored. */
  stored?: Restored;
  /** It began without a baseline, so what it goes on to find is not new. */
  isFirst: boolean;
  startedAt: number;
}

/** A snapshot that has just been stored, and is not yet delivered. */
export interface Taken extends Pick<Underway, "scan" | "pages"> {
  history: History;
  snapshot: Restored;
  baseline: Restored | undefined;
  coverage: Coverage;
  settled: Settled;
}

class TrackingSession {
  underway: Underway | undefined;
  /** The last call ran out of time before its first file came. That file must serve the next, or none would get on. */
  isOwedFile = false;

  get bytes(): number {
    if (!this.underway) return 0;
    const { scan, earlier, stored } = this.underway;
    return scan.bytes + scan.gathering.seen.numbers.bytes + (earlier?.table.bytes ?? 0) + (stored?.table.bytes ?? 0);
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

export class Tracker {
  readonly #services: TextServices;
  readonly #request: ChangesRequest;
  readonly #history: History;
  /** For the store and for comparing, which must not stop at the deadline: by then there is an answer to give. */
  readonly #unhurried: Call;

  private constructor(services: TextServices, request: ChangesRequest, history: History, call: Call) {
    this.#services = services;
    this.#request = request;
    this.#history = history;
    this.#unhurried = new Call({ signal: call.signal });
  }

  static async open(services: TextServices, request: ChangesRequest, call: Call): Promise<Tracker> {
    const { target } = request;
    // What is stored of a private site is for those who may reach it.
    await call.wait(services.client.checkAddress(target.url, call.signal));
    // As a write, this also finds a store that cannot be written before the site is troubled.
    const identity = await call.wait(
      services.store.write("identityOf", callerSecret(target, services.headers), call.signal),
    );
    return new Tracker(services, request, new History(services.store, { url: target.url, identity }), call);
  }

  async track(call: Call): Promise<FoundChanges> {
    return this.#changesIn(await this.takeSnapshot(call), call);
  }

  takeSnapshot(call: Call): Promise<Taken> {
    const resume = (kept: TrackingSession | undefined): TrackingSession => kept ?? new TrackingSession();
    return this.#services.sessions.use(this.#request.key, call, resume, async (session) => {
      const { underway } = session;
      session.underway = undefined;
      try {
        return await this.#take(session, underway, call);
      } catch (error) {
        if (ScoutError.from(error).details.reason === "store_full")
          await this.#history.dropLooseTexts(call).catch(() => {});
        throw error;
      }
    });
  }

  /** The changes between two stored snapshots, in an order that depends on those alone. */
  async recall(snapshotId: string, baselineId: string): Promise<FoundChanges | undefined> {
    const [history, call, numbers] = [this.#history, this.#unhurried, new UrlNumbers()];
    const [snapshot, baseline] = await Promise.all([snapshotId, baselineId].map((id) => history.find({ id }, call)));
    if (!snapshot || !baseline) return undefined;
    const before = await history.restore(baseline, numbers, call);
    const after = await history.restore(snapshot, numbers, call, before);
    return this.#foundChanges(after, before, await this.#compare(await this.#asLastTold(before, after), after));
  }

  async #begin(
    baseline: Snapshot | undefined,
    isStrict: boolean,
  ): Promise<{ underway: Underway; before: Restored | undefined }> {
    const [history, request, call, numbers] = [this.#history, this.#request, this.#unhurried, new UrlNumbers()];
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
    return {
      underway: { scan, pages, storedBefore, outages, earlier, isFirst: !baseline, startedAt: Date.now() },
      before,
    };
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
    return Outages.recall(this.#services.store, options, this.#unhurried);
  }

  get #siteKey(): SiteKey {
    return siteKeyOf(this.#services, this.#request.target, this.#history.site.identity);
  }

  async #storedPages(): Promise<StoredPages> {
    const [services, { target, forRecords }, tracked] = [this.#services, this.#request, this.#history.site];
    const site = await services.store.write("openSite", this.#siteKey, this.#unhurried.signal);
    return new StoredPages(services, { site, start: target.url, since: Infinity, tracked, forRecords });
  }

  /** A scan is carried on only if no other has stored a snapshot since, which would know better. */
  async #resume(
    underway: Underway | undefined,
    baseline: Snapshot | undefined,
    isStrict: boolean,
  ): Promise<{ underway: Underway; before: Restored | undefined }> {
    const latest = underway && (await this.#history.find({}, this.#unhurried));
    if (!underway?.stored || latest?.id !== underway.stored.id) return this.#begin(baseline, isStrict);
    const { stored, isFirst } = underway;
    if (!baseline || (isFirst && this.#request.since === undefined)) return { underway, before: undefined };
    return { underway, before: await this.#history.restore(baseline, stored.table.numbers, this.#unhurried, stored) };
  }

  async #take(session: TrackingSession, kept: Underway | undefined, call: Call): Promise<Taken> {
    const { name, since } = this.#request;
    const baseline = await this.#history.baseline(name, since, call);
    const takenAt = Date.now();
    const { underway, before } = await this.#resume(kept, baseline, !session.isOwedFile);
    const { scan, pages, earlier } = underway;
    await scan.carryOn(call).finally(() => {
      session.isOwedFile = scan.canGoOn && !scan.gathering.hasBegun;
    });
    const settled = await this.#settle(underway, call);
    const facts = this.#factsOf(underway, settled, call);
    const after = await this.#history.add(
      { name, facts, table: settled.table },
      underway.stored ?? earlier,
      this.#unhurried,
      takenAt,
    );
    if (facts.coverage.complete && facts.followsLinks && facts.directory && facts.excluded.length === 0)
      await pages?.keepCrawl(facts.directory, underway.startedAt, this.#unhurried);
    if (scan.canGoOn && !session.isOwedFile) session.underway = { ...underway, stored: after };
    const coverage = { ...scan.coverage(), complete: facts.coverage.complete };
    return { history: this.#history, snapshot: after, baseline: before, coverage, settled, scan, pages };
  }

  async #changesIn({ snapshot: after, baseline, coverage, settled, scan }: Taken, call: Call): Promise<FoundChanges> {
    const { facts } = after;
    const before = baseline && (await this.#asLastTold(baseline, after));
    const comparison = before && (await this.#compare(before, after));
    if (!comparison) call.warnFirst(this.#firstSnapshotWarning(after));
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
      site: (later) => scan.gathering.source.site(later),
    };
  }

  /** Overwrites and removals wait until the scan has ended, and is found not to show an outage. */
  async #settle({ scan, pages, storedBefore, outages, earlier }: Underway, call: Call): Promise<Settled> {
    const { passes, target } = this.#request;
    const unhurried = this.#unhurried;
    await pages?.updates.flush();
    const writtenOff = outages.blocked.writtenOff(scan.log);
    const settled = await settle(scan, earlier, passes, unhurried, writtenOff);
    const result = { scan, old: earlier?.table, now: settled.table, start: target.url, passes, stored: storedBefore };
    if (scan.stop) {
      await holdBackUnfinished(result, unhurried);
      if (!scan.canGoOn) await pages?.rollBack({ isSiteDown: false });
    } else {
      const findings = await findingsOf(result, unhurried);
      const downWarning = await outages.judge(findings, scan.log, (url) => scan.isKnown(url), unhurried);
      if (downWarning) {
        call.markIncomplete(downWarning);
        await holdBack(result, unhurried);
        await pages?.rollBack({ isSiteDown: true });
        return { ...settled, stamp: earlier?.facts.stamp, isHeldBack: true };
      }
      await holdBackOutsideRules(result, unhurried);
      await pages?.commit(scan.log, passes, unhurried);
      await pages?.drop([...writtenOff], unhurried);
      await this.#expire(await removedUrls(result, unhurried));
    }
    for (const warning of writtenOffWarning(writtenOff)) call.warn(warning);
    this.#tellOfLosses(scan, settled, call);
    return settled;
  }

  /** Otherwise a question would be answered from a removed page for up to a day. */
  async #expire(urls: string[]): Promise<void> {
    if (urls.length > 0)
      await this.#services.store.write("expireAddresses", { ...this.#siteKey, urls }, this.#unhurried.signal);
  }

  #asLastTold(baseline: Restored, { facts }: Snapshot): Promise<Restored> {
    const wanted = { rules: this.#request.rules, hasText: this.#request.content, followsLinks: facts.followsLinks };
    return asLastTold(this.#history, baseline, wanted, this.#unhurried);
  }

  #factsOf({ scan, earlier }: Underway, { stamp, isHeldBack }: Settled, call: Call): SnapshotFacts {
    const { content, crawl, rules } = this.#request;
    const { followsLinks, scope, isDone, roots } = scan.gathering;
    const { missing: _, ...coverage } = scan.coverage();
    const sawAll = !isHeldBack && scan.hasReadSitemaps && (!followsLinks || scan.hasReadLinks);
    const before = earlier?.facts;
    return {
      directory: before && (!isDone || isHeldBack) ? before.directory : scope?.directory,
      coverage: { ...coverage, complete: coverage.complete && !call.isIncomplete },
      isWhole: sawAll || Boolean(before?.isWhole && (before.followsLinks || !followsLinks)),
      hasText: content,
      crawl,
      followsLinks,
      excluded: followsLinks ? (rules.exclude ?? []) : [],
      rules: this.#request.passes && rules,
      roots: [...roots.union(new Set(scan.hasReadSitemaps && !isHeldBack ? [] : before?.roots))],
      missingSince: scan.lostFiles?.missingSince ?? before?.missingSince ?? {},
      stamp,
      variants:
        content && followsLinks
          ? [...new Set(scan.gathering.source.variants).union(new Set(sawAll ? [] : before?.variants))]
          : before?.variants,
      version: VERSION,
    };
  }

  #tellOfLosses(scan: SiteScan, { carried }: Settled, call: Call): void {
    if (scan.hasLostSitemaps) {
      const forget = `${NAME} store forget ${shortened(this.#request.target.url)}`;
      call.markIncomplete(
        `The sitemap of the last snapshot is missing, and no other was found. If it is gone for good, start anew with "${forget}".`,
      );
    }
    if (carried.count === 0) return;
    const [hidden] = scan.lostFiles?.hiddenRoots ?? [];
    if (hidden)
      call.warn(`The sitemap ${shortened(hidden)} was not reached, since it or robots.txt failed or refused.`);
    const awaitsFile = !scan.hasLostSitemaps && Object.values(scan.lostFiles?.missingSince ?? {}).some(Boolean);
    const orLater = awaitsFile ? `, or once what it lacks has been missing for ${DAYS_UNTIL_DEAD} days` : "";
    const which = `${counted(carried.count, "known URL")}, such as ${shortened(carried.first ?? "")},`;
    call.markIncomplete(
      `Carried over ${which} that could not be confirmed. Any that are gone show as removed once the site is read whole${orLater}.`,
    );
  }

  #firstSnapshotWarning({ table, facts }: Restored): string {
    const { name, target } = this.#request;
    const kind = `${name ? ` under the name ${JSON.stringify(name)}` : ""}${this.#history.site.identity ? " with these credentials and headers" : ""}`;
    return `This is the first snapshot of ${shortened(facts.directory ?? target.url)}${kind}, with ${counted(table.count(), "URL")}. The next call tells what has changed since.`;
  }

  #compare(before: Restored, after: Restored): Promise<Comparison> {
    const texts = storedTexts(this.#services.store);
    return compare(
      { before, after, pairing: pairByUrl(before, after), passes: this.#request.passes, texts },
      this.#unhurried,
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
