import type { HttpServices, RequestContext } from "../../net/http/request-context.ts";
import type { Level } from "../parse/file.ts";
import type { SitemapReader } from "../parse/reader.ts";
import type { FileSource } from "./files.ts";
import type { Child, ListPlan } from "./lists.ts";
import type { RootSearch } from "./roots.ts";

export interface SitemapServices extends HttpServices {
  reader: SitemapReader;
  /** A server has other calls to answer meanwhile. */
  isServer: boolean;
}

/** How much of a file is wanted. Its `type` shows in its first bytes; only an index is then read whole. */
export type Interest = "rows" | "type" | "nothing";

/** What a consumer wants of the walk. */
export interface WalkPlan extends RootSearch, ListPlan {
  level: Level;
  /** Revalidate every cached copy first. */
  refresh?: boolean;
  /** Also those that an earlier call waited for when its deadline came. */
  isStrict?: boolean;
  /** Pass over a guessed file that only repeats another root, as `sitemap.xml.gz` mostly does. */
  skipsCopies?: boolean;
  /**
   * If the site may have changed between the calls of one walk, it is walked again. `reread` gives all rows anew, for a
   * consumer that removes duplicates. `report` makes the answer incomplete if anything differs.
   */
  onChange?: "reread" | "report";
  /** Finding no sitemap is neither an error nor a warning, unless the consumer asks with `explainAbsence`. */
  allowsAbsence?: boolean;
  /** Where to request a URL, if not at its own address. */
  reroute?(url: string): string;
  /** Another source of files than the site, which it may fall back on. */
  files?(context: RequestContext<SitemapServices>, site: FileSource): FileSource;
  interestIn?(child: Child): Interest;
}

export function interestIn(plan: WalkPlan, child: Child): Interest {
  return plan.typesOnly ? "type" : (plan.interestIn?.(child) ?? "rows");
}

/** A file may be wanted under the address that it is listed by, or under the one that this redirects to. */
export function wantsRowsOf(plan: WalkPlan, child: Child, finalUrl: string): boolean {
  return interestIn(plan, child) === "rows" || interestIn(plan, { ...child, url: finalUrl }) === "rows";
}
