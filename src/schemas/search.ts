import * as z from "zod";

export const SearchResult = z.lazy(() =>
  z.object({ url: z.string(), score: z.number(), title: z.string().optional(), last_modified: z.string().optional() }),
);
export type SearchResult = z.infer<typeof SearchResult>;

export const SearchAnswer = z.lazy(() =>
  z.object({
    total_matches: z.int(),
    unmatched_words: z
      .array(z.string())
      .optional()
      .describe("Where there are matches, the query's telling words that none of them has."),
    results: z.array(SearchResult),
  }),
);
export type SearchAnswer = z.infer<typeof SearchAnswer>;
