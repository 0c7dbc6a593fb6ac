import * as z from "zod";

export const FetchedPage = z.lazy(() =>
  z.object({
    url: z.string(),
    title: z.string().optional(),
    content_type: z.string(),
    total_length: z.int(),
    next_start_index: z.int().nullable().describe("A number while more follows, and then null."),
    content: z.string(),
  }),
);
export type FetchedPage = z.infer<typeof FetchedPage>;
