// What the tools answer. The library publishes these types, so this file imports nothing: a consumer's compiler reads
// it under its own settings.

export type ErrorCode =
  "INVALID_INPUT" | "UPSTREAM_ERROR" | "RATE_LIMITED" | "TIMEOUT" | "PARSE_ERROR" | "INTERNAL_ERROR";

export interface ErrorDetails {
  /** Like `private_address`, `robots_disallowed`, `too_large` or `cut_short`. */
  reason?: string;
  /** The HTTP status that the site answered with. */
  status?: number;
  /** Seconds until the site is willing to answer again. */
  retry_after?: number;
  [name: string]: unknown;
}

export interface Coverage {
  complete: boolean;
  sitemaps_read: number;
  sitemaps_failed: number;
  sitemaps_pending: number;
  /** The files that failed or were cut short in this answer. */
  missing?: string[];
}

export interface Meta {
  source: string;
  retrieved_at: string;
  warnings: string[];
  pagination: { next_cursor: string | null };
  coverage?: Coverage;
}

export type DiscoveredFrom = "robots_txt" | "standard_location" | "sitemap_index" | "page_link" | "input";

export interface DiscoveredSitemap {
  url: string;
  type: "sitemap" | "sitemap_index";
  discovered_from: DiscoveredFrom;
  last_modified?: string;
}

export type ExtensionFields = { [name: string]: string | string[] | ExtensionFields };

export interface Extensions {
  images?: ExtensionFields[];
  videos?: ExtensionFields[];
  news?: ExtensionFields;
  alternates?: { hreflang: string; href: string }[];
}

/** An entry with its values as written. */
export interface SitemapEntry extends Extensions {
  loc: string;
  lastmod?: string;
  changefreq?: string;
  priority?: string;
  /** From a feed, a news entry or an llms.txt. */
  title?: string;
  /** The file that lists the entry, when indexes are followed. */
  source_sitemap?: string;
}

/** The rules that choose URLs, with their defaults filled in. */
export interface FilterRules {
  include?: string[];
  exclude?: string[];
  modified_since?: string;
  sitemaps?: string[];
  trust_index_dates: boolean;
  same_site: boolean;
  respect_robots: boolean;
  robots_agent: string;
}

export interface FrontierRules extends FilterRules {
  max_urls?: number;
  order: "sitemap" | "newest" | "priority";
}

export interface FrontierEntry {
  url: string;
  source_sitemap: string;
  last_modified?: string;
  priority?: string;
  title?: string;
  /** The URL is on a host that served no sitemap, so its robots.txt was not asked for. */
  robots?: "unchecked";
}

export interface FetchedPage {
  url: string;
  title?: string;
  content_type: string;
  total_length: number;
  next_start_index: number | null;
  content: string;
}

/** URLs by the age of their date. Each is counted once: `last_month` leaves out the last week. */
export interface Freshness {
  last_week: number;
  last_month: number;
  last_year: number;
  older: number;
  future: number;
  undated: number;
}

export type LastmodTrust = "plausible" | "uniform" | "future" | "absent";

export interface Section {
  /** Decoded and in lower case, like `/blog/`. */
  path: string;
  urls: number;
  /** As a frontier's `include`, selects exactly this section. */
  pattern: string;
  template: string;
  newest?: string;
  samples: string[];
  /** The largest directories directly inside. */
  subsections?: { path: string; urls: number }[];
}

export interface Outline {
  path: string;
  total_urls: number;
  sections: Section[];
  other_urls: number;
  /** What `other_urls` holds: pages directly under `path`, and this many sections too small to be listed. */
  other?: { sections: number; template?: string; samples: string[] };
  freshness: Freshness;
  lastmod_trust: LastmodTrust;
  /** The commonest languages that URLs name. */
  languages: { code: string; urls: number }[];
  /** The commonest hosts. */
  hosts: { host: string; urls: number }[];
}

export interface SearchResult {
  url: string;
  score: number;
  title?: string;
  last_modified?: string;
}

export interface SearchAnswer {
  total_matches: number;
  /** Where there are matches, the query's telling words that none of them has. */
  unmatched_words?: string[];
  results: SearchResult[];
}

export interface Place {
  sitemap: string;
  line?: number;
  column?: number;
  url?: string;
}

export type Severity = "error" | "warning";

export interface Example extends Place {
  detail: string;
}

export interface Finding {
  code: string;
  severity: Severity;
  count: number;
  message: string;
  fix: string;
  examples: Example[];
}

export interface AuditReport {
  /** `errors` and `warnings` add up the findings' counts. `urls` counts each URL once. */
  summary: { errors: number; warnings: number; sitemaps: number; urls: number };
  /** Present if pages were asked for. */
  pages_checked?: number;
  findings: Finding[];
}
