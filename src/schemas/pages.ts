import * as z from "zod";
import { OUTCOMES } from "./check.ts";

export const PageEntry = z.lazy(() =>
  z
    .object({
      change: z.enum(["added", "changed", "removed"]).optional().describe("Only with `changed`."),
      url: z.string(),
      requested_url: z.string().optional().describe("What was asked for, if that differs."),
      outcome: z.enum(OUTCOMES).optional().describe("Only a removed page has none."),
      status: z.int().optional(),
      error: z.string().optional().describe("Why it is not ok, or why its text could not be read."),
      title: z.string().optional(),
      h1: z.string().optional(),
      description: z.string().optional(),
      language: z.string().optional(),
      canonical: z.string().optional(),
      noindex: z.boolean().optional(),
      author: z.string().optional(),
      published: z.string().optional().describe("In ISO 8601: a day, with a time if the page gives one."),
      modified: z.string().optional(),
      json_ld: z.array(z.unknown()).optional().describe("The parsed blocks of structured data."),
      markdown: z.string().optional().describe("The main content."),
      words: z.int().optional(),
      digest: z.string().optional().describe("Of the main content."),
      links: z.array(z.string()).optional().describe("The page's distinct links, those of its menus too."),
      content_type: z.string().optional(),
      found_by: z.enum(["sitemap", "feed", "link", "folder", "list"]).optional(),
      rendered: z.boolean().optional().describe("It was read in a browser."),
      retrieved_at: z.string().optional(),
    })
    .describe("One page. A field without a value is absent."),
);
export type PageEntry = z.infer<typeof PageEntry>;

export const Chunk = z.lazy(() =>
  z
    .object({
      change: z.enum(["added", "removed"]).optional().describe("Only with `changed`."),
      id: z.string().describe("It stays while the page's address and this text do."),
      url: z.string().describe("With the anchor of its section."),
      page_url: z.string(),
      title: z.string().optional(),
      heading: z.string().optional().describe('The headings above it, joined by " > ".'),
      text: z.string(),
    })
    .describe("One passage of a page."),
);
export type Chunk = z.infer<typeof Chunk>;

/** Only the command returns all records at once, so this is not among the library's types. */
export const pagesAnswer = z.lazy(() => z.object({ records: z.array(z.union([PageEntry, Chunk])) }));
