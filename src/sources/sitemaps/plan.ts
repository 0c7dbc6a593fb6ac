import type { HttpServices, Visit } from "../../http/visit.ts";
import type { Target } from "../../net/target.ts";
import type { Level } from "../../sitemap/file.ts";
import type { SitemapReader } from "../../sitemap/reader.ts";
import type { Sessions } from "../../urls/sessions.ts";
import type { FileSource } from "./files.ts";
import type { Child, ChildOrder } from "./listing.ts";
import type { Interest } from "./opener.ts";
import type { RootOptions, Roots } from "./roots.ts";

/** What a consumer wants of the walk. */
export interface WalkPlan {
  /** The seed: where the walk begins. */
  target: Target;
  level: Level;
  /** Revalidate every cached copy first. */
  refresh?: boolean;
  /** Where to request a URL, if not at its own address. */
  reroute?(url: string): string;
  /** Another source than the site, which it may fall back on. */
  files?(visit: Visit<SiteServices>, site: FileSource): FileSource;
  /** How to find the sitemaps of the seed's site. Without it, the seed is the one sitemap. */
  discovery?: RootOptions;
  /** Give an index's own rows, instead of following them. */
  staysInSeed?: boolean;
  /** The consumer keeps `memory.urls`, so a process that missed earlier pages must show it their rows. */
  removesDuplicates?: boolean;
  /** Sees the roots before any is read, and may throw. */
  checkRoots?(roots: Roots): void;
  interestIn?(child: Child): Interest;
  /** Lower numbers are read first, within each list. */
  order?: ChildOrder;
  /** How many files it is worth having under way, given how many this call has read. */
  filesAhead?(filesRead: number): number;
  /** Without room, the walk goes on only through guesses that miss, and halts before the next file. */
  hasRoom?(): boolean;
}

/** A file may be wanted under the address that it is listed by, or under the one that this redirects to. */
export function wantsRowsOf({ interestIn }: WalkPlan, child: Child, finalUrl: string): boolean {
  return !interestIn || interestIn(child) === "read" || interestIn({ ...child, url: finalUrl }) === "read";
}

export interface SiteServices extends HttpServices {
  reader: SitemapReader;
  sessions: Sessions;
}
