import * as z from "zod";

export const DiscoveredFrom = z.lazy(() =>
  z.enum(["robots_txt", "standard_location", "sitemap_index", "page_link", "input"]),
);
export type DiscoveredFrom = z.infer<typeof DiscoveredFrom>;

export const DiscoveredSitemap = z.lazy(() =>
  z.object({
    url: z.string(),
    type: z.enum(["sitemap", "sitemap_index"]),
    discovered_from: DiscoveredFrom,
    last_modified: z.string().optional(),
  }),
);
export type DiscoveredSitemap = z.infer<typeof DiscoveredSitemap>;

export const DiscoverAnswer = z.lazy(() =>
  z.object({ domain: z.string(), robots_txt_found: z.boolean(), sitemaps: z.array(DiscoveredSitemap) }),
);
