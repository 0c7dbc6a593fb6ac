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

/** How much of a file is wanted. Its `type` shows in its first bytes, so for that only an index is read whole. */
export type Interest = "rows" | "type" | "nothing";

/** What a consumer wants of the walk. */
export interface WalkPlan extends RootSearch, ListPlan {
  level: Level;
  /** Revalidate every cached copy first. */
  refresh?: boolean;
  /** Also revalidate a copy that an earlier call timed out on. */
  isStrict?: boolean;
  /** Skip a guessed file that only repeats another root, as `sitemap.xml.gz` usually does. */
  skipsCopies?: boolean;
  /**
   * Walk the site again if it may have changed between calls. `reread` yields all rows again, for a consumer that
   * removes duplicates. `report` marks the answer as incomplete if anything differs.
   */
  onChange?: "reread" | "report";
  /** Finding no sitemap is neither an error nor a warning, unless the consumer asks with `explainAbsence`. */
  allowsAbsence?: boolean;
  /** Where to request a URL, if not at its own address. */
  reroute?(url: string): string;
  /** Reads files from somewhere other than the site, which it gets as a fallback. */
  files?(context: RequestContext<SitemapServices>, site: FileSource): FileSource;
  interestIn?(child: Child): Interest;
}

export function interestIn(plan: WalkPlan, child: Child): Interest {
  return plan.typesOnly ? "type" : (plan.interestIn?.(child) ?? "rows");
}

/** A file may be wanted under its listed address, or under the address that it redirects to. */
export function wantsRowsOf(plan: WalkPlan, child: Child, finalUrl: string): boolean {
  return interestIn(plan, child) === "rows" || interestIn(plan, { ...child, url: finalUrl }) === "rows";
}
