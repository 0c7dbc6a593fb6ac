import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash-set.ts";
import { shortened } from "../../base/urls.ts";
import { type Bookmark, MAX_REMEMBERED } from "./bookmark.ts";
import type { Child } from "./listing.ts";
import type { WalkMemory } from "./memory.ts";
import type { Path } from "./path.ts";

/** A process that has not served a run's earlier pages walks them again, only to learn what they have seen. */
export class CatchUp {
  /** Where the earlier pages ended. */
  readonly goal: Path;
  /** Duplicate URLs must be known, and not only which files were visited. */
  readonly needsRows: boolean;
  readonly #bookmark: Bookmark;
  readonly #call: Call;

  constructor(goal: Path, needsRows: boolean, bookmark: Bookmark, call: Call) {
    this.goal = goal;
    this.needsRows = needsRows;
    this.#bookmark = bookmark;
    this.#call = call;
  }

  mustOpen(child: Child): boolean {
    if (this.goal.leadsThrough(child)) return true;
    const { missed, junctions } = this.#bookmark;
    const hash = shortHash(child.url);
    return !missed.includes(hash) && (this.needsRows || junctions.includes(hash) || junctions.length > MAX_REMEMBERED);
  }

  noteFailure(child: Child, error: ScoutError): void {
    if (child.certainty !== "declared") return;
    this.#call.warn(
      `${shortened(child.url)} could not be read again, so URLs from earlier pages may be repeated. ${error.message}`,
    );
  }

  finish(memory: WalkMemory): Path {
    if (this.needsRows && memory.trail !== this.#bookmark.trail) {
      const remedy = "Start again without the cursor for an exact list.";
      this.#call.warn(
        `Sitemaps that earlier pages came from have changed or failed since, so some URLs may be repeated or missing. ${remedy}`,
      );
    }
    for (const { url } of this.goal.sitemaps) memory.markVisited(url);
    return this.goal;
  }
}
