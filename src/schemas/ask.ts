import * as z from "zod";

export const AskResult = z.lazy(() =>
  z.object({
    url: z.string().describe("It ends in the section's anchor, where the page has one."),
    title: z.string(),
    heading: z.string().describe("The headings above the passage, outermost first."),
    text: z.string(),
    score: z.number(),
    continues: z.literal(true).optional().describe("Its section or its code goes on."),
    outside_main: z.literal(true).optional().describe("It is from beside the page's main content, as a comment is."),
  }),
);
export type AskResult = z.infer<typeof AskResult>;

export const AskAnswer = z.lazy(() =>
  z.object({
    scope: z.string().describe("The directory that was searched."),
    pages_indexed: z.int(),
    unmatched_words: z.array(z.string()).optional().describe("The question's telling words that no page has."),
    results: z.array(AskResult),
    more_pages: z.array(z.object({ url: z.string(), title: z.string() })).describe("Further pages, best first."),
  }),
);
export type AskAnswer = z.infer<typeof AskAnswer>;
