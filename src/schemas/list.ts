import * as z from "zod";

/** Written by hand, because a type cannot be inferred from a recursive schema. */
export type ExtensionFields = { [name: string]: string | string[] | ExtensionFields };
export const ExtensionFields: z.ZodType<ExtensionFields> = z.lazy(() =>
  z.record(z.string(), z.union([z.string(), z.array(z.string()), ExtensionFields])),
);

export const Extensions = z.lazy(() =>
  z.object({
    images: z.array(ExtensionFields).optional(),
    videos: z.array(ExtensionFields).optional(),
    news: ExtensionFields.optional(),
    alternates: z.array(z.object({ hreflang: z.string(), href: z.string() })).optional(),
  }),
);
export type Extensions = z.infer<typeof Extensions>;

export const SitemapEntry = z.lazy(() =>
  z
    .object({
      loc: z.string(),
      lastmod: z.string().optional(),
      changefreq: z.string().optional(),
      priority: z.string().optional(),
      title: z.string().optional().describe("From a feed, a news entry or an llms.txt."),
      source_sitemap: z.string().optional().describe("The file that lists the entry, when indexes are followed."),
      ...Extensions.unwrap().shape,
    })
    .describe("An entry with its values as written."),
);
export type SitemapEntry = z.infer<typeof SitemapEntry>;

export const ListAnswer = z.lazy(() =>
  z.object({ sitemap_url: z.string(), is_index: z.boolean(), total_in_page: z.int(), urls: z.array(SitemapEntry) }),
);
