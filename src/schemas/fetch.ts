import * as z from "zod";

export const RENDER_MODES = ["auto", "always", "never"] as const;
export type RenderMode = (typeof RENDER_MODES)[number];

export const PageHeading = z.lazy(() =>
  z.object({
    title: z.string(),
    level: z.int().describe("1 to 6, or 7 for a defined term, such as a function."),
    start_index: z.int(),
    anchor: z.string().optional(),
  }),
);
export type PageHeading = z.infer<typeof PageHeading>;

export const FetchedPage = z.lazy(() =>
  z.object({
    url: z.string(),
    title: z.string().optional(),
    content_type: z.string(),
    rendered: z.boolean().optional().describe("True if it was read in a browser."),
    section: z.string().optional().describe("The heading of the section that the URL's fragment names."),
    page_length: z.int().optional().describe("The whole page's length, where content is taken from a part of it."),
    total_length: z.int(),
    next_start_index: z.int().nullable().describe("A number while more follows, and then null."),
    headings: z
      .array(PageHeading)
      .optional()
      .describe("With a first piece that is cut, and where a query has no match."),
    content: z.string(),
  }),
);
export type FetchedPage = z.infer<typeof FetchedPage>;
