// The one walk over a site's sitemaps: depth first, in a fixed order, each file once.

import type { Coverage } from "../../answers/meta.ts";
import { type Call, isDeadline } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash-set.ts";
import { originOf, shortened } from "../../base/urls.ts";
import { counted } from "../../base/words.ts";
import { Visit } from "../../http/visit.ts";
import { type Bookmark, remember } from "./bookmark.ts";
import { CatchUp } from "./catch-up.ts";
import { FileFailure, type FileSource, type Opened, openAgain, SiteFiles } from "./files.ts";
import { Ledger } from "./ledger.ts";
import type { Child, Sitemap } from "./listing.ts";
import type { WalkMemory } from "./memory.ts";
import { type Interest, Opener } from "./opener.ts";
import { type Frame, Path } from "./path.ts";
import { type SiteServices, type WalkPlan, wantsRowsOf } from "./plan.ts";
import { compareRows } from "./position.ts";
import { RobotsDirectory } from "./robots-directory.ts";
import { findRoots, type Roots, soleRoot } from "./roots.ts";

/** Small enough that a batch's strings die young, and that other calls are not kept waiting. */
const BATCH_ROWS = 2048;

/** Rows `from` up to `to` of a file, all of them pages. */
export interface RowsEvent extends Sitemap {
  kind: "rows";
  from: number;
  to: number;
  /** Earlier pages returned these rows. They come again only so that duplicates can be known. */
  isReplay: boolean;
}

export type WalkEvent =
  | RowsEvent
  | (Sitemap & { kind: "file"; child: Child })
  | { kind: "failure"; child: Child; error: ScoutError }
  | { kind: "repeat"; child: Child; isCycle: boolean };

/** A walk for one call. It begins at its bookmark, and moves the bookmark to where it ends. */
export class Walk {
  readonly visit: Visit;
  readonly memory: WalkMemory;
  readonly ledger: Ledger;
  readonly robots: RobotsDirectory;
  /** The deadline or the throttling that stopped the walk early. */
  interruption: ScoutError | undefined;
  /** Whether calling again would start further on. */
  hasAdvanced = false;
  /** Whether the outermost file of the walk is an index. */
  startsInIndex = false;
  readonly #plan: WalkPlan;
  readonly #bookmark: Bookmark;
  readonly #files: FileSource;
  readonly #opener: Opener;
  #roots: Promise<Roots> | undefined;
  #path: Path | undefined;
  #catchUp: CatchUp | undefined;
  /** The next file has been found, but the consumer has no room for it. */
  #isHalted = false;
  #filesEntered = 0;
  #rowsPassed = 0;

  constructor(services: SiteServices, call: Call, plan: WalkPlan, memory: WalkMemory, bookmark: Bookmark) {
    const freshness = { since: bookmark.startedAt, revalidate: plan.refresh ?? false };
    const visit = new Visit(services, call, { credentials: plan.target.credentials, reroute: plan.reroute, freshness });
    const site = new SiteFiles(visit, plan.level);
    const files = plan.files?.(visit, site) ?? site;
    this.#plan = plan;
    this.visit = visit;
    this.#files = files;
    this.memory = memory;
    this.#bookmark = bookmark;
    this.#opener = new Opener(visit, files, memory);
    this.ledger = new Ledger(bookmark, visit.call);
    this.robots = new RobotsDirectory(visit, memory, () => this.roots());
  }

  roots(): Promise<Roots> {
    this.#roots ??= this.#findRoots();
    return this.#roots;
  }

  async #findRoots(): Promise<Roots> {
    if (this.memory.roots) return this.memory.roots;
    const { target, discovery } = this.#plan;
    const seed = target.url;
    const roots = discovery
      ? await this.visit.call.wait(findRoots(seed, this.visit, this.#files, discovery))
      : soleRoot(seed);
    this.#plan.checkRoots?.(roots);
    if (this.#bookmark.position.length === 0) this.ledger.noteRoots(roots, seed);
    for (const origin of roots.origins) this.memory.origins.add(origin);
    // Without robots.txt the list may be short, so the next call asks again.
    if (!roots.robots?.isUnavailable) this.memory.roots = roots;
    return roots;
  }

  get isDone(): boolean {
    return this.#path !== undefined && !this.#catchUp && this.#path.settle(this.#bookmark.found > 0) === undefined;
  }

  /** Declared files that have yet to be opened. */
  get pending(): number {
    return (this.#catchUp?.goal ?? this.#path)?.pending ?? 0;
  }

  /** Whether going on means opening a declared file, and so there is very likely more. */
  get isBeforeDeclaredFile(): boolean {
    const frame = this.#path?.settle(this.#bookmark.found > 0);
    return frame !== undefined && frame.listing.nextChildRow(frame.row) === frame.row && this.pending > 0;
  }

  /** The consumer has no room for the last batch from `row` on. */
  giveBack(event: RowsEvent, row: number): void {
    this.#rowsPassed -= event.to - row;
    this.#path?.stepBack(row);
  }

  async *#events(): AsyncGenerator<WalkEvent> {
    const roots = await this.roots();
    await this.#resume(roots);
    for (let frame = await this.#nextFrame(); frame; frame = await this.#nextFrame()) {
      const childRow = frame.listing.nextChildRow(frame.row);
      const event = childRow > frame.row ? this.#takeRows(frame, childRow) : await this.#takeChild(frame, roots);
      if (!event || (this.#catchUp && event.kind !== "rows")) continue;
      yield event;
      this.visit.call.report({
        sitemapsRead: this.#bookmark.read,
        sitemapsPending: this.pending,
        urls: this.#rowsPassed,
      });
    }
  }

  /**
   * Hands each event to `take` until that returns false, and closes the walk. If `take` throws, as at the deadline,
   * it must have kept nothing of the event: the rows are given back.
   */
  async run(take: (event: WalkEvent) => Promise<boolean>): Promise<void> {
    let current: WalkEvent | undefined;
    try {
      for await (current of this.#events()) {
        const goesOn = await take(current);
        current = undefined;
        if (!goesOn) break;
      }
    } catch (error) {
      if (current?.kind === "rows") this.giveBack(current, current.from);
      this.interrupt(error);
    } finally {
      this.#close();
    }
  }

  /** Ends the walk early if the error is the deadline or throttling, and throws any other. */
  interrupt(error: unknown): void {
    if (!isDeadline(error) && ScoutError.from(error).code !== "RATE_LIMITED") throw error;
    const { host } = new URL(this.#path?.nextUrl ?? this.#plan.target.url, "file:");
    this.interruption = this.visit.services.client.hosts.causeOf(error, host) as ScoutError;
  }

  async #resume(roots: Roots): Promise<void> {
    const wanted = this.#bookmark.position;
    const known = this.memory.rewindTo(wanted);
    const pathTo = (position: typeof wanted): Promise<Path> =>
      Path.restore(position, roots, this.#plan, this.visit, this.#files);
    const goal = await pathTo(wanted);
    for (const warning of goal.changes) this.visit.call.warn(warning);
    if (goal.lostFile) this.ledger.noteFailure(goal.lostFile.child, goal.lostFile.error, roots);
    const isKnown = compareRows(known, wanted) === 0;
    this.#path = isKnown ? goal : await pathTo(known);
    if (!isKnown)
      this.#catchUp = new CatchUp(goal, this.#plan.removesDuplicates ?? false, this.#bookmark, this.visit.call);
    for (const { url } of goal.sitemaps) this.#noteOrigin(url);
    this.startsInIndex = goal.sitemaps[0]?.file.isIndex ?? false;
  }

  async #nextFrame(): Promise<Frame | undefined> {
    if (this.#isHalted) return undefined;
    await this.visit.call.giveWay();
    if (this.#catchUp) {
      const frame = this.#path?.settle(false);
      if (frame && this.#path?.isBefore(this.#catchUp.goal)) return frame;
      this.#path = this.#catchUp.finish(this.memory);
      this.#catchUp = undefined;
    }
    return this.#path?.settle(this.#bookmark.found > 0);
  }

  #takeRows(frame: Frame, end: number): RowsEvent | undefined {
    const isReplay = this.#catchUp !== undefined;
    const isWanted = frame.wantsRows && (this.#catchUp?.needsRows ?? true);
    const from = frame.row;
    const stop = (this.#catchUp && this.#path?.rowOfGoal(this.#catchUp.goal)) ?? end;
    frame.row = Math.min(end, stop, isWanted ? from + BATCH_ROWS : end);
    this.hasAdvanced = true;
    if (!isReplay) this.#rowsPassed += frame.row - from;
    const { sitemap } = frame.listing;
    return isWanted && sitemap ? { kind: "rows", ...sitemap, from, to: frame.row, isReplay } : undefined;
  }

  #interestIn(child: Child): Interest {
    return this.#catchUp?.mustOpen(child) === false ? "skip" : (this.#plan.interestIn?.(child) ?? "read");
  }

  async #open(frame: Frame, child: Child, depth: number): Promise<Opened | ScoutError> {
    const wanted = this.#catchUp ? undefined : this.#plan.filesAhead?.(this.#filesEntered);
    this.#opener.startAhead(frame.listing, frame.row, wanted ?? Infinity, (next) => this.#interestIn(next));
    // A site's only sitemap leaves nothing to return meanwhile, so its throttling is the call's error.
    const mustWait = child.certainty !== "guess" && (this.#bookmark.read > 0 || frame.listing.declaredFrom(0) > 1);
    const open = (): Promise<Opened | ScoutError> => this.#opener.open(child, this.#interestIn(child), depth, mustWait);
    const opened = await (this.#catchUp && child.certainty === "declared" ? openAgain(open) : open());
    if (opened instanceof ScoutError || !opened.isGlance || !wantsRowsOf(this.#plan, child, opened.url)) return opened;
    return this.#opener.open(child, "read", depth, mustWait);
  }

  async #takeChild(frame: Frame, roots: Roots): Promise<WalkEvent | undefined> {
    const path = this.#path as Path;
    const child = frame.listing.childAt(frame.row);
    if (this.memory.hasVisited(child.url)) return this.#passRepeat(frame, child, child.url);
    if (this.#interestIn(child) === "skip") {
      this.memory.markVisited(child.url);
      frame.row++;
      return undefined;
    }
    const opened = await this.#open(frame, child, path.depth);
    // A download that was started ahead may have followed a redirect to a file that has failed since.
    if (opened instanceof FileFailure && this.memory.hasVisited(opened.url))
      return this.#passRepeat(frame, child, opened.url);
    if (opened instanceof ScoutError) return this.#passFailure(frame, child, opened, roots);
    const { url, file } = opened;
    const isRepeat = !file || this.memory.hasVisited(url);
    this.#isHalted = !isRepeat && !this.#catchUp && this.#plan.hasRoom?.() === false;
    if (this.#isHalted) return undefined;
    if (url !== child.url) remember(this.#bookmark.junctions, shortHash(child.url));
    this.memory.markVisited(child.url);
    return isRepeat ? this.#passRepeat(frame, child, url) : this.#enter(path, child, { url, file });
  }

  #passRepeat(frame: Frame, child: Child, url: string): WalkEvent {
    this.#opener.forget(child);
    frame.row++;
    return { kind: "repeat", child, isCycle: this.#path?.sitemaps.some((sitemap) => sitemap.url === url) ?? false };
  }

  #passFailure(frame: Frame, child: Child, error: ScoutError, roots: Roots): WalkEvent | undefined {
    this.#catchUp?.noteFailure(child, error);
    const counts = !this.#catchUp && this.ledger.noteFailure(child, error, roots);
    if (child.certainty === "suspect") return this.#takeRows(frame, frame.row + 1);
    // An index may yet declare what was guessed in vain, and then its failure counts.
    if (counts || child.certainty === "declared") this.memory.markVisited(child.url);
    this.hasAdvanced ||= counts;
    frame.row++;
    return counts ? { kind: "failure", child, error } : undefined;
  }

  #enter(path: Path, child: Child, { url, file }: Sitemap): WalkEvent {
    const sitemap = { url, file };
    this.memory.markVisited(url);
    this.#noteOrigin(url);
    const frame = path.enter(child, sitemap);
    if (!child.parent) this.startsInIndex = file.isIndex;
    if (frame.wantsRows || file.isIndex) this.memory.trail = (this.memory.trail + file.version) >>> 0;
    if (frame.listing.declaredFrom(0) > 0) remember(this.#bookmark.junctions, shortHash(child.url));
    if (!file.isIndex) this.#filesEntered++;
    this.hasAdvanced ||= !file.isIndex;
    if (!this.#catchUp) {
      if (!child.isExtra) this.#bookmark.found = 1;
      this.ledger.noteRead(sitemap, frame.wantsRows || file.isIndex);
    }
    return { kind: "file", child, ...sitemap };
  }

  #noteOrigin(url: string): void {
    if (url.startsWith("http")) this.memory.origins.add(originOf(url));
  }

  #close(): void {
    if (!this.#path) return;
    if (!this.isDone) this.memory.save(this.#path.position);
    if (this.#catchUp) return;
    this.#bookmark.position = this.#path.position;
    this.#bookmark.trail = this.memory.trail;
  }

  get coverage(): Coverage {
    return this.ledger.coverage(this.isDone ? 0 : this.pending, this.interruption !== undefined);
  }

  /** The start of the warning that an interrupted answer carries. */
  get shortfall(): string {
    if (this.isDone)
      return this.interruption?.code === "RATE_LIMITED" ? this.interruption.message : "The deadline came first.";
    const unread = this.pending > 0 ? `, with ${counted(this.pending, "known sitemap file")} still unread` : "";
    if (this.interruption?.code !== "RATE_LIMITED") return `The deadline came${unread}.`;
    return `${this.interruption.message} Reading stopped at ${shortened(this.#path?.nextUrl ?? this.#plan.target.url)}${unread}.`;
  }
}
