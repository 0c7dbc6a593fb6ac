// biome-ignore-all format: `make docs` writes this file from the schemas in src/schemas/ and src/tools/.
// <!-- generated:types -->
export interface AskAnswer {
  /** The directory that was searched. */
  scope: string;
  pages_indexed: number;
  /** The question's telling words that no page has. */
  unmatched_words?: string[];
  results: AskResult[];
  /** Further pages, best first. */
  more_pages: {
    url: string;
    title: string;
  }[];
}

export interface AskResult {
  /** It ends in the section's anchor, where the page has one. */
  url: string;
  title: string;
  /** The headings above the passage, outermost first. */
  heading: string;
  text: string;
  score: number;
  /** Its section or its code goes on. */
  continues?: true;
  /** It is from beside the page's main content, as a comment is. */
  outside_main?: true;
}

export interface AuditReport {
  /** `errors` and `warnings` add up the findings' counts. `urls` counts each URL once. */
  summary: {
    errors: number;
    warnings: number;
    sitemaps: number;
    urls: number;
  };
  /** Present if pages were asked for. */
  pages_checked?: number;
  findings: Finding[];
  /** Those of `code`, in place of the findings' examples. */
  occurrences?: Occurrence[];
}

export interface Example {
  sitemap: string;
  line?: number;
  column?: number;
  url?: string;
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

export interface Occurrence {
  sitemap: string;
  line?: number;
  column?: number;
  url?: string;
  detail: string;
  code: string;
  severity: Severity;
  sources?: Source[];
}

export interface Place {
  sitemap: string;
  line?: number;
  column?: number;
  url?: string;
}

export type Severity = "error" | "warning";

export interface Source {
  page: string;
  line?: number;
  text: string;
}

export interface Change {
  url: string;
  change: "added" | "removed" | "changed";
  last_modified?: string;
  /** A short unified diff of the page's main text. */
  diff?: string;
}

export interface ChangesAnswer {
  /** Null with `against`, which stores nothing. */
  snapshot: SnapshotLabel | null;
  /** Null on the first call, and with `against`. */
  baseline: SnapshotLabel | null;
  /** Over all pages, of the URLs that pass the rules. */
  counts: {
    added: number;
    removed: number;
    changed: number;
    unchanged: number;
  };
  changes: Change[];
}

export interface SnapshotLabel {
  /** Give it as `since` to get every later change. */
  id: string;
  taken_at: string;
}

export interface DiscoverAnswer {
  domain: string;
  robots_txt_found: boolean;
  sitemaps: DiscoveredSitemap[];
}

export type DiscoveredFrom = "robots_txt" | "standard_location" | "sitemap_index" | "page_link" | "input";

export interface DiscoveredSitemap {
  url: string;
  type: "sitemap" | "sitemap_index";
  discovered_from: DiscoveredFrom;
  last_modified?: string;
}

export interface FetchedPage {
  url: string;
  title?: string;
  content_type: string;
  /** True if it was read in a browser. */
  rendered?: boolean;
  /** The heading of the section that the URL's fragment names. */
  section?: string;
  /** The whole page's length, where content is taken from a part of it. */
  page_length?: number;
  total_length: number;
  /** A number while more follows, and then null. */
  next_start_index: number | null;
  /** With a first piece that is cut, and where a query has no match. */
  headings?: PageHeading[];
  content: string;
}

export interface PageHeading {
  title: string;
  /** 1 to 6, or 7 for a defined term, such as a function. */
  level: number;
  start_index: number;
  anchor?: string;
}

export interface FrontierAnswer {
  seed_url: string;
  /** In this page. */
  total_urls: number;
  sitemaps_processed: number;
  rules_applied: FrontierRules;
  /** What this page passed over, by reason. */
  skipped: { [name: string]: number };
  crawl_delay?: number;
  reached_max_urls?: boolean;
  frontier: FrontierEntry[];
}

export interface FrontierEntry {
  url: string;
  source_sitemap: string;
  last_modified?: string;
  priority?: string;
  title?: string;
  /** No sitemap lists the URL: a page links to it. */
  found_by?: "link";
  /** The URL is on a host that served no sitemap, so its robots.txt was not asked for. */
  robots?: "unchecked";
}

export type ExtensionFields = { [name: string]: string | string[] | ExtensionFields };

export interface Extensions {
  images?: ExtensionFields[];
  videos?: ExtensionFields[];
  news?: ExtensionFields;
  alternates?: {
    hreflang: string;
    href: string;
  }[];
}

export interface ListAnswer {
  sitemap_url: string;
  is_index: boolean;
  total_in_page: number;
  urls: SitemapEntry[];
}

/** An entry with its values as written. */
export interface SitemapEntry {
  loc: string;
  lastmod?: string;
  changefreq?: string;
  priority?: string;
  /** From a feed, a news entry or an llms.txt. */
  title?: string;
  /** The file that lists the entry, when indexes are followed. */
  source_sitemap?: string;
  images?: ExtensionFields[];
  videos?: ExtensionFields[];
  news?: ExtensionFields;
  alternates?: {
    hreflang: string;
    href: string;
  }[];
}

export interface Coverage {
  complete: boolean;
  sitemaps_read: number;
  sitemaps_failed: number;
  sitemaps_pending: number;
  pages_read?: number;
  pages_failed?: number;
  /** Pages that are still to be read. */
  pages_pending?: number;
  /** Pages that will not be read: past max_pages, or in a trap. */
  pages_left?: number;
  /** Pages that were read in a browser. */
  pages_rendered?: number;
  /** The files that failed or were cut short in this answer. */
  missing?: string[];
}

export type ErrorCode = "INVALID_INPUT" | "UPSTREAM_ERROR" | "RATE_LIMITED" | "TIMEOUT" | "PARSE_ERROR" | "INTERNAL_ERROR";

export interface Meta {
  source: string;
  retrieved_at: string;
  warnings: string[];
  pagination: {
    next_cursor: string | null;
  };
  coverage?: Coverage;
  /** The pages that were read in a browser, as many as fit. */
  rendered?: string[];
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

export interface Outline {
  path: string;
  total_urls: number;
  sections: Section[];
  other_urls: number;
  /** What `other_urls` holds: pages directly under `path`, and this many sections too small to be listed. */
  other?: {
    sections: number;
    template?: string;
    samples: string[];
  };
  freshness: Freshness;
  lastmod_trust: LastmodTrust;
  /** The commonest languages that URLs name. */
  languages: {
    code: string;
    urls: number;
  }[];
  /** The commonest hosts. */
  hosts: {
    host: string;
    urls: number;
  }[];
}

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
  subsections?: {
    path: string;
    urls: number;
  }[];
}

/** One passage of a page. */
export interface Chunk {
  /** Only with `changed`. */
  change?: "added" | "removed";
  /** It stays while the page's address and this text do. */
  id: string;
  /** With the anchor of its section. */
  url: string;
  page_url: string;
  title?: string;
  /** The headings above it, joined by " > ". */
  heading?: string;
  text: string;
}

/** One page. A field without a value is absent. */
export interface PageEntry {
  /** Only with `changed`. */
  change?: "added" | "changed" | "removed";
  url: string;
  /** What was asked for, if that differs. */
  requested_url?: string;
  /** Only a removed page has none. */
  outcome?: "ok" | "missing" | "blocked" | "forbidden" | "failed";
  status?: number;
  /** Why it is not ok, or why its text could not be read. */
  error?: string;
  title?: string;
  h1?: string;
  description?: string;
  language?: string;
  canonical?: string;
  noindex?: boolean;
  author?: string;
  /** In ISO 8601: a day, with a time if the page gives one. */
  published?: string;
  modified?: string;
  /** The parsed blocks of structured data. */
  json_ld?: unknown[];
  /** The main content. */
  markdown?: string;
  words?: number;
  /** Of the main content. */
  digest?: string;
  /** The page's distinct links, those of its menus too. */
  links?: string[];
  content_type?: string;
  found_by?: "sitemap" | "feed" | "link" | "folder" | "list";
  /** It was read in a browser. */
  rendered?: boolean;
  retrieved_at?: string;
}

/** The rules that choose URLs, with their defaults filled in. */
export interface FilterRules {
  /** Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*\/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes. */
  include?: string[];
  /** Drop URLs that match a pattern. Wins over include. */
  exclude?: string[];
  /** Keep entries dated at or after this: 2026-03-01 (UTC), yesterday, 36h, 7d. Drops undated ones. */
  modified_since?: string;
  /** Use only the sitemap files whose URL matches a pattern. Indexes are always followed. */
  sitemaps?: string[];
  trust_index_dates: boolean;
  same_site: boolean;
  respect_robots: boolean;
  robots_agent: string;
}

export interface FrontierRules {
  /** Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*\/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes. */
  include?: string[];
  /** Drop URLs that match a pattern. Wins over include. */
  exclude?: string[];
  /** Keep entries dated at or after this: 2026-03-01 (UTC), yesterday, 36h, 7d. Drops undated ones. */
  modified_since?: string;
  /** Use only the sitemap files whose URL matches a pattern. Indexes are always followed. */
  sitemaps?: string[];
  trust_index_dates: boolean;
  same_site: boolean;
  respect_robots: boolean;
  robots_agent: string;
  /** A cap over all pages. */
  max_urls?: number;
  order: "sitemap" | "newest" | "priority";
}

export interface SearchAnswer {
  total_matches: number;
  /** Where there are matches, the query's telling words that none of them has. */
  unmatched_words?: string[];
  results: SearchResult[];
}

export interface SearchResult {
  url: string;
  score: number;
  title?: string;
  last_modified?: string;
}

/** Each tool's arguments and data, for `callTool`. */
export interface Tools {
  ask_site: {
    args: {
      /** The site, a directory like example.com/docs/, or any page of a manual. */
      url: string;
      /** A question, some words or an identifier. */
      question: string;
      /** 3 to 8 words or phrases that the answering page probably uses: its title, identifiers, synonyms. */
      terms?: string[];
      /** Passages to return. */
      limit?: number;
      /** Which pages count. */
      rules?: {
        /** Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*\/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes. */
        include?: string[];
        /** Drop URLs that match a pattern. Wins over include. */
        exclude?: string[];
      };
      /** Follow links. never: read only listed pages. */
      crawl?: "auto" | "always" | "never";
      /** Pages to request at most. */
      max_pages?: number;
      /** Check with the site first. Pages are otherwise kept for 24 hours. */
      refresh?: boolean;
    };
    data: AskAnswer;
  };
  outline_site: {
    args: {
      /** The site: a domain, any page or directory of it, or one sitemap's URL. */
      url: string;
      /** Outline only what is under this path, like /docs/. By default the path of url. */
      path?: string;
      /** Follow links. auto: where no sitemap lists pages. */
      crawl?: "auto" | "always" | "never";
      /** Pages to request at most. */
      max_pages?: number;
      /** Check with the site first. Copies are otherwise kept for up to 60 s. */
      refresh?: boolean;
    };
    data: Outline;
  };
  search_site: {
    args: {
      /** The site: a domain, any page or directory of it, or one sitemap's URL. */
      url: string;
      /** What to look for, like "install on windows". */
      query: string;
      /** Results to return. */
      limit?: number;
      /** Which URLs to search. */
      rules?: {
        /** Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*\/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes. */
        include?: string[];
        /** Drop URLs that match a pattern. Wins over include. */
        exclude?: string[];
        /** Keep entries dated at or after this: 2026-03-01 (UTC), yesterday, 36h, 7d. Drops undated ones. */
        modified_since?: string;
        /** Use only the sitemap files whose URL matches a pattern. Indexes are always followed. */
        sitemaps?: string[];
        /** Skip files that their index dates before modified_since. Faster, but those dates often lie. */
        trust_index_dates?: boolean;
        /** Drop URLs outside the site's host, its www twin and its subdomains. */
        same_site?: boolean;
        /** Drop URLs that robots.txt forbids. */
        respect_robots?: boolean;
        /** The crawler name to judge robots.txt for, like Googlebot. By default our own. */
        robots_agent?: string;
      };
      /** Follow links. auto: where no sitemap lists pages. */
      crawl?: "auto" | "always" | "never";
      /** Pages to request at most. */
      max_pages?: number;
      /** Check with the site first. Copies are otherwise kept for up to 60 s. */
      refresh?: boolean;
    };
    data: SearchAnswer;
  };
  fetch: {
    args: {
      /** The page to read. With a #fragment, only that section. */
      url: string;
      /** Give only the passages that answer this question or have these words. */
      query?: string;
      /** Characters to return at most. */
      max_length?: number;
      /** Where to begin: next_start_index of the piece before. */
      start_index?: number;
      /** Leave out link addresses and images. */
      plain?: boolean;
      /** Give all the page's text, menus and comments too. */
      whole?: boolean;
      /** Give the body as it is, unconverted. */
      raw?: boolean;
      /** Give a list of all the page's links, navigation included, instead of its content. */
      links?: boolean;
      /** always: run its JavaScript in a browser, if text seems missing. */
      render?: "auto" | "always" | "never";
    };
    data: FetchedPage;
  };
  build_crawl_frontier: {
    args: {
      /** The site: a domain, any page or directory of it, or one sitemap's URL. */
      seed_url: string;
      /** Which URLs to keep, and in what order. */
      rules?: {
        /** Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*\/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes. */
        include?: string[];
        /** Drop URLs that match a pattern. Wins over include. */
        exclude?: string[];
        /** Keep entries dated at or after this: 2026-03-01 (UTC), yesterday, 36h, 7d. Drops undated ones. */
        modified_since?: string;
        /** Use only the sitemap files whose URL matches a pattern. Indexes are always followed. */
        sitemaps?: string[];
        /** Skip files that their index dates before modified_since. Faster, but those dates often lie. */
        trust_index_dates?: boolean;
        /** Drop URLs outside the site's host, its www twin and its subdomains. */
        same_site?: boolean;
        /** Drop URLs that robots.txt forbids. */
        respect_robots?: boolean;
        /** The crawler name to judge robots.txt for, like Googlebot. By default our own. */
        robots_agent?: string;
        /** A cap over all pages. */
        max_urls?: number;
        /** newest and priority read the whole site, and give its best max_urls. */
        order?: "sitemap" | "newest" | "priority";
      };
      /** Follow links. auto: where no sitemap lists pages. */
      crawl?: "auto" | "always" | "never";
      /** Pages to request at most. */
      max_pages?: number;
      /** Entries in a page, up to 10000. Best left out (100, within 40 KB): clients cut longer replies, and the cursor then skips what was cut. */
      limit?: number;
      /** meta.pagination.next_cursor of the page before. Keep the other arguments the same. */
      cursor?: string;
      /** Check with the site first. Copies are otherwise kept for up to 60 s. */
      refresh?: boolean;
    };
    data: FrontierAnswer;
  };
  track_changes: {
    args: {
      /** The site, a directory of it, or one sitemap. */
      url: string;
      /** The baseline: a snapshot.id, or a moment like 7d. By default the last snapshot. */
      since?: string;
      /** Compare main text, not dates, and give diffs. Reads every page. */
      content?: boolean;
      /** Another site or sitemap to compare with, by path. Stores nothing. */
      against?: string;
      /** Gives this job a baseline of its own. */
      name?: string;
      /** Other changes wait for a call that shows them. */
      rules?: {
        /** Patterns, like "/docs". */
        include?: string[];
        /** Drop URLs that match a pattern. */
        exclude?: string[];
      };
      /** Follow links. auto: where no sitemap lists pages. */
      crawl?: "auto" | "always" | "never";
      /** Pages to request at most. */
      max_pages?: number;
      /** Accept as news what seems to be an outage. */
      allow_shrink?: boolean;
      /** Changes in a page. Best left out. */
      limit?: number;
      /** next_cursor of the page before. */
      cursor?: string;
    };
    data: ChangesAnswer;
  };
  discover_sitemaps: {
    args: {
      /** The site: a domain, any page or directory of it, or one sitemap's URL. */
      url: string;
      /** Entries in a page, up to 10000. Best left out (100, within 40 KB): clients cut longer replies, and the cursor then skips what was cut. */
      limit?: number;
      /** meta.pagination.next_cursor of the page before. Keep the other arguments the same. */
      cursor?: string;
      /** Check with the site first. Copies are otherwise kept for up to 60 s. */
      refresh?: boolean;
    };
    data: DiscoverAnswer;
  };
  list_sitemap_urls: {
    args: {
      /** The URL of a sitemap, an index or a feed. */
      sitemap_url: string;
      /** For an index, list the pages of its children instead of the children. */
      recursive?: boolean;
      /** Add each entry's images, videos, news and hreflang alternates. */
      extensions?: boolean;
      /** Entries in a page, up to 10000. Best left out (100, within 40 KB): clients cut longer replies, and the cursor then skips what was cut. */
      limit?: number;
      /** meta.pagination.next_cursor of the page before. Keep the other arguments the same. */
      cursor?: string;
      /** Check with the site first. Copies are otherwise kept for up to 60 s. */
      refresh?: boolean;
    };
    data: ListAnswer;
  };
  audit_sitemaps: {
    args: {
      /** The site: a domain, any page or directory of it, or one sitemap's URL. */
      url: string;
      /** Also request this many listed pages, to find broken, redirected, noindex and non-canonical ones. */
      check_pages?: number;
      /** Read every page, to find also broken links and anchors, orphans and unlisted pages. */
      check_links?: boolean;
      /** Check links to other hosts too. */
      check_external?: boolean;
      /** Pages to request at most. */
      max_pages?: number;
      /** URL patterns. */
      rules?: {
        /** Links to follow even if they look like a trap. */
        include?: string[];
        /** Pages and links to leave unchecked. */
        exclude?: string[];
      };
      /** For a staging server: the production origin that its sitemaps name. */
      stands_for?: string;
      /** Codes to leave out. */
      ignore?: string[];
      /** Give every occurrence of this code. */
      code?: string;
      /** Occurrences in a page, by default 100. */
      limit?: number;
      /** meta.pagination.next_cursor of the page before. Keep the other arguments the same. */
      cursor?: string;
    };
    data: AuditReport;
  };
}
// <!-- /generated:types -->
