import { HashSet, hashOf } from "../../base/hash-set.ts";
import { compareRows, type Position } from "./position.ts";
import type { Roots } from "./roots.ts";

const MAX_CHECKPOINTS = 256;
const BYTES_PER_CHECKPOINT = 256;
const BYTES_PER_ROOT = 256;

interface Checkpoint {
  position: Position;
  files: number;
  urls: number;
  trail: number;
}

const START: Checkpoint = { position: [], files: 0, urls: 0, trail: 0 };

/** What one run through a site has seen so far. It can be wound back to the end of any recent page. */
export class WalkMemory {
  roots: Roots | undefined;
  /** The URLs that the consumer has taken, if it removes duplicates. */
  readonly urls = new HashSet();
  /** Origins that have served the seed or a sitemap. */
  readonly origins = new Set<string>();
  /** A checksum of the files passed, which shows whether another replica saw the same ones. */
  trail = 0;
  readonly #files = new HashSet();
  #checkpoints: Checkpoint[] = [];

  get bytes(): number {
    const listed = (this.roots?.list.length ?? 0) + this.origins.size;
    return (
      this.urls.bytes + this.#files.bytes + BYTES_PER_CHECKPOINT * this.#checkpoints.length + BYTES_PER_ROOT * listed
    );
  }

  hasVisited(url: string): boolean {
    return this.#files.idOf(...hashOf(url)) >= 0;
  }

  markVisited(url: string): void {
    this.#files.add(...hashOf(url));
  }

  /** Notes that everything before `position` has been seen. */
  save(position: Position): void {
    this.#checkpoints.push({ position, files: this.#files.size, urls: this.urls.size, trail: this.trail });
    if (this.#checkpoints.length > MAX_CHECKPOINTS) this.#checkpoints.shift();
  }

  /** Forgets what was seen from the last checkpoint at or before `target` on, and gives that checkpoint's position. */
  rewindTo(target: Position): Position {
    const kept = this.#checkpoints.findLastIndex(({ position }) => compareRows(position, target) <= 0);
    this.#checkpoints.length = kept + 1;
    const checkpoint = this.#checkpoints[kept] ?? START;
    this.#files.truncate(checkpoint.files);
    this.urls.truncate(checkpoint.urls);
    this.trail = checkpoint.trail;
    return checkpoint.position;
  }
}
