// A site's sitemaps as a source of URLs.

import type { Call } from "../../base/call.ts";
import { endOf, startOf } from "../../base/dates/dates.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { FilterRules } from "../../schemas/rules.ts";
import { PatternRule } from "../../urls/pattern-rule.ts";
import type { Position, Site, UrlBatch, UrlSource } from "../../urls/source.ts";
import { linesOf, valuesOf } from "../parse/column.ts";
import { urlsOf } from "../parse/file.ts";
import { datesOf } from "../parse/row-objects.ts";
import { isFeed } from "./files.ts";
import type { Child } from "./lists.ts";
import type { WalkStep } from "./pass.ts";
import type { Interest, SitemapServices, WalkPlan } from "./plan.ts";
import { SitemapSource } from "./source.ts";

export interface SitemapUrlOptions
  extends Pick<WalkPlan, "target" | "refresh" | "isStrict" | "withLlmsTxt" | "allowsAbsence" | "files" | "reroute"> {
  /** The rules that choose among files. Those that choose among URLs are applied later, by `UrlFilter`. */
  rules?: Partial<Pick<FilterRules, "sitemaps" | "modified_since" | "trust_index_dates">>;
  /** No URL may be lost because the site changes between calls, even if it must then be read again. */
  isExact?: boolean;
  /** Read first the files that are likeliest to list new pages. */
  newestFirst?: boolean;
}

/** A file that the rules do not choose may still be an index, so its type is checked. */
function interestUnder(
  choice: PatternRule | undefined,
  rules: SitemapUrlOptions["rules"] = {},
): (child: Child) => Interest {
  const since = rules.trust_index_dates && rules.modified_since ? startOf(rules.modified_since) : Number.NaN;
  return ({ url, lastmod, certainty }) => {
    const isChosen = choice?.matches(url) ?? true;
    if (lastmod && certainty === "declared" && endOf(lastmod) < since) return "nothing";
    return isChosen ? "rows" : "type";
  };
}

/** News first, then the newest-dated files, so that an answer cut by the deadline has the likeliest entries. */
function rankByAge(url: string, lastmod: string): number {
  if (/^[^/]*\/\/[^/]*\/[^?]*news(?!letter)/i.test(url)) return -Number.MAX_SAFE_INTEGER;
  const time = startOf(lastmod);
  return Number.isNaN(time) ? Number.MAX_SAFE_INTEGER : -time;
}

function batchOf(step: WalkStep): UrlBatch {
  const { length, positionAt, promisesMore, isPreliminary, isRecheck } = step;
  const place = { length, positionAt, promisesMore, isPreliminary, isRecheck };
  if (step.kind !== "rows")
    return { ...place, urls: [], hashes: new Int32Array(), foundBy: "sitemap", column: () => [] };
  const { file, from, to, url } = step;
  const column = urlsOf(file);
  return {
    ...place,
    urls: valuesOf(column, from, to),
    hashes: (file.hashes as Int32Array).subarray(2 * from, 2 * to),
    asciiEscapes: file.asciiEscapes?.subarray(from, to),
    foundBy: isFeed(file) ? "feed" : "sitemap",
    lines: column && linesOf(column, from, to),
    column(name): string[] {
      if (name === "source") return new Array<string>(length).fill(url);
      return name === "date" ? datesOf(file.columns, from, to) : valuesOf(file.columns[name], from, to);
    },
  };
}

export class SitemapUrls implements UrlSource {
  /** Exposed for the walk's roots and failures. */
  readonly walker: SitemapSource;
  readonly #choice: PatternRule | undefined;

  constructor(services: SitemapServices, { rules, isExact, newestFirst, ...options }: SitemapUrlOptions) {
    this.#choice = rules?.sitemaps?.length ? new PatternRule("sitemaps", rules.sitemaps) : undefined;
    this.walker = new SitemapSource(services, {
      ...options,
      level: "normalized",
      discovers: !options.files,
      skipsCopies: true,
      onChange: isExact ? "reread" : undefined,
      interestIn: interestUnder(this.#choice, rules),
      rank: newestFirst ? rankByAge : undefined,
    });
  }

  get bytes(): number {
    return this.walker.bytes;
  }

  async *batches(call: Call, from?: Position, room?: () => number): AsyncGenerator<UrlBatch> {
    for await (const step of this.walker.batches(call, from, room)) yield batchOf(step);
    for (const hint of this.#choice?.hints(true) ?? []) call.warn(hint);
  }

  async *replay(call: Call, from: Position | undefined, upTo: Position): AsyncGenerator<UrlBatch> {
    for await (const step of this.walker.replay(call, from, upTo)) yield batchOf(step);
  }

  coverage(): Coverage {
    return this.walker.coverage();
  }

  site(call: Call): Promise<Site> {
    return this.walker.site(call);
  }
}
