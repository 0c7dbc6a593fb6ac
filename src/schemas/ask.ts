import * as z from "zod";

export const AskResult = z.lazy(() =>
  z.object({
    url: z.string().describe("It ends in the section's anchor, where the page has one."),
    title: z.string(),
    heading: z.string().describe("The headings above the passage, outermost first."),
    text: z.string(),
    score: z.number(),
  }),
);
export type AskResult = z.infer<typeof AskResult>;

export const AskAnswer = z.lazy(() => z.object({ pages_indexed: z.int(), results: z.array(AskResult) }));
export type AskAnswer = z.infer<typeof AskAnswer>;
