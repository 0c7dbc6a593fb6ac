// Each tool's arguments and data, for `callTool`. `promise-kept.ts` has tsc hold them to the table.
import type {
  AuditReport,
  DiscoveredSitemap,
  FetchedPage,
  FilterRules,
  FrontierEntry,
  FrontierRules,
  Outline,
  SearchAnswer,
  SitemapEntry,
} from "../answers/shapes.ts";

type Paging = { limit?: number; cursor?: string; refresh?: boolean };

export interface Tools {
  outline_site: { args: { url: string; path?: string; refresh?: boolean }; data: Outline };
  search_site: {
    args: { url: string; query: string; limit?: number; rules?: Partial<FilterRules>; refresh?: boolean };
    data: SearchAnswer;
  };
  fetch: {
    args: { url: string; max_length?: number; start_index?: number; raw?: boolean; links?: boolean };
    data: FetchedPage;
  };
  build_crawl_frontier: {
    args: { seed_url: string; rules?: Partial<FrontierRules> } & Paging;
    data: {
      seed_url: string;
      total_urls: number;
      sitemaps_processed: number;
      rules_applied: FrontierRules;
      skipped: Record<string, number>;
      crawl_delay?: number;
      reached_max_urls?: boolean;
      frontier: FrontierEntry[];
    };
  };
  discover_sitemaps: {
    args: { url: string } & Paging;
    data: { domain: string; robots_txt_found: boolean; sitemaps: DiscoveredSitemap[] };
  };
  list_sitemap_urls: {
    args: { sitemap_url: string; recursive?: boolean; extensions?: boolean } & Paging;
    data: { sitemap_url: string; is_index: boolean; total_in_page: number; urls: SitemapEntry[] };
  };
  audit_sitemaps: { args: { url: string; check_pages?: number; stands_for?: string }; data: AuditReport };
}
