import { HashSet, hashOf } from "../../base/hash-set.ts";
import { originOf } from "../../base/urls.ts";
import type { Roots } from "./roots.ts";

const BYTES_PER_ROOT = 256;

export class FileSet extends HashSet {
  hasFile(url: string): boolean {
    return this.idOf(...hashOf(url)) >= 0;
  }

  addFile(url: string): boolean {
    return this.add(...hashOf(url));
  }
}

/** What a process keeps of a walk between calls. It only saves time: the bookmark alone is enough to resume. */
export class WalkMemory {
  roots: Roots | undefined;
  /** Origins that have served the seed or a sitemap. */
  readonly origins = new Set<string>();
  readonly visited = new FileSet();
  /** Files that neither name other files nor redirect. */
  readonly leaves = new FileSet();

  get bytes(): number {
    const listed = (this.roots?.list.length ?? 0) + this.origins.size;
    return this.visited.bytes + this.leaves.bytes + BYTES_PER_ROOT * listed;
  }

  noteOrigin(url: string): void {
    if (url.startsWith("http")) this.origins.add(originOf(url));
  }
}
