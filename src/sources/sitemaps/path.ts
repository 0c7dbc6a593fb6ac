// The lists that the walk is inside, from the roots down, with its row in each.
import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import type { Visit } from "../../http/visit.ts";
import { type FileSource, isMiss, openAgain } from "./files.ts";
import { type Child, type Listing, listingOfIndex, listingOfPages, listingOfRoots, type Sitemap } from "./listing.ts";
import { type WalkPlan, wantsRowsOf } from "./plan.ts";
import { compareRows, type Position, relocate, stepAt } from "./position.ts";
import type { Roots } from "./roots.ts";

export interface Frame {
  listing: Listing;
  /** The next row to take or, in a frame that has another below it, the row of that one's file. */
  row: number;
  /** The address under which the file was listed. */
  listedAs?: string;
  wantsRows: boolean;
}

export class Path {
  /** Warnings about what had changed when the path was restored. */
  readonly changes: string[] = [];
  /** The file that the position was in, if it could not be opened again. */
  lostFile: { child: Child; error: ScoutError } | undefined;
  readonly #plan: WalkPlan;
  readonly #frames: Frame[];

  private constructor(roots: Roots, plan: WalkPlan) {
    this.#plan = plan;
    this.#frames = [{ listing: listingOfRoots(roots.list, plan.order), row: 0, wantsRows: false }];
  }

  /** Opens the files that a position leads through, in the versions that it was taken in if they are still held. */
  static async restore(
    position: Position,
    roots: Roots,
    plan: WalkPlan,
    visit: Visit,
    files: FileSource,
  ): Promise<Path> {
    const path = new Path(roots, plan);
    for (const [level, step] of position.entries()) {
      const frame = path.#frames[level];
      const inner = position[level + 1];
      const { row, outcome } = relocate(frame.listing, step, inner !== undefined);
      frame.row = row;
      if (outcome !== "same") path.#noteChange(frame, outcome === "lost");
      const isChild = row < frame.listing.length && frame.listing.nextChildRow(row) === row;
      if (!inner || !isChild || outcome === "gone" || outcome === "lost") break;

      const child = frame.listing.childAt(row);
      const options = { glance: false, isGuess: false, version: inner.version };
      const opened = await openAgain(async () => {
        const outcome = await visit.call.wait(files.open(child.url, options).catch(ScoutError.from));
        if (!(outcome instanceof ScoutError)) files.release(outcome.url);
        return outcome;
      }, inner.version);
      if (opened instanceof ScoutError) {
        // Passing over an index for a passing fault would lose all that is under it, while the cursor can be used again.
        const isWorthRetrying = !isMiss(opened) && (level + 2 < position.length || opened.code === "RATE_LIMITED");
        if (isWorthRetrying || level === 0) throw opened;
        path.lostFile = { child, error: opened };
        frame.row++;
        break;
      }
      path.enter(child, opened as Sitemap);
    }
    return path;
  }

  #noteChange(frame: Frame, isPlaceLost: boolean): void {
    const { sitemap } = frame.listing;
    const name = sitemap ? shortened(sitemap.url) : "The site's list of sitemaps";
    if (sitemap?.file.isCut) {
      const error = new ScoutError(
        "UPSTREAM_ERROR",
        "The file is now cut short, so its rest is missing. Try again later.",
      );
      this.lostFile = { child: { url: sitemap.url, from: "sitemap_index", certainty: "declared" }, error };
      if (isPlaceLost) frame.row = frame.listing.length;
    } else if (isPlaceLost) {
      this.changes.push(
        `${name} changed between pages, and the last entry returned is gone. It is listed again from its start, so entries may be repeated.`,
      );
    } else {
      this.changes.push(
        `${name} changed between pages. Paging goes on after the last entry returned; to see entries added before it, start again without the cursor.`,
      );
    }
  }

  enter(child: Child, { url, file }: Sitemap): Frame {
    const { staysInSeed, order, discovery } = this.#plan;
    const sitemap = { url, file };
    const followsNested = !staysInSeed && (!discovery?.glance || file.format === "sitemapindex");
    const listing =
      file.isIndex && !staysInSeed ? listingOfIndex(sitemap, order) : listingOfPages(sitemap, followsNested);
    const frame = { listing, row: 0, listedAs: child.url, wantsRows: wantsRowsOf(this.#plan, child, url) };
    // A file of which nothing is wanted is left at once, so that no position lies inside a mere glance at it.
    if (!frame.wantsRows) frame.row = listing.nextChildRow(0);
    this.#frames.push(frame);
    return frame;
  }

  /** Leaves the lists that are finished, and gives the one to go on in, if any. */
  settle(hasFound: boolean): Frame | undefined {
    let frame = this.#innermost;
    while (frame.row >= frame.listing.length && this.#frames.length > 1) {
      this.#frames.pop();
      frame = this.#innermost;
      frame.row++;
    }
    const { listing, row } = frame;
    if (row >= listing.length) return undefined;
    return hasFound && row > 0 && listing.stageAt(row) !== listing.stageAt(row - 1) ? undefined : frame;
  }

  get #innermost(): Frame {
    return this.#frames[this.#frames.length - 1];
  }

  stepBack(row: number): void {
    this.#innermost.row = row;
  }

  get depth(): number {
    return this.#frames.length;
  }

  get position(): Position {
    return this.#frames.map(({ listing, row }) => stepAt(listing, row));
  }

  get sitemaps(): Sitemap[] {
    return this.#frames.flatMap(({ listing }) => listing.sitemap ?? []);
  }

  get nextUrl(): string | undefined {
    const { listing, row } = this.#innermost;
    return row < listing.length ? listing.urlAt(row) : undefined;
  }

  get pending(): number {
    const last = this.#frames.length - 1;
    return this.#frames.reduce(
      (sum, { listing, row }, level) => sum + listing.declaredFrom(level < last ? row + 1 : row),
      0,
    );
  }

  isBefore(other: Path): boolean {
    return compareRows(this.#frames, other.#frames) < 0;
  }

  leadsThrough(child: Child): boolean {
    return this.#frames.some(({ listedAs }) => listedAs === child.url);
  }

  /** The goal's row in the list that this path is in, if the goal leads through it. */
  rowOfGoal(goal: Path): number | undefined {
    const level = this.#frames.length - 1;
    const isSameList = compareRows(this.#frames.slice(0, level), goal.#frames.slice(0, level)) === 0;
    return isSameList ? goal.#frames[level]?.row : undefined;
  }
}
