import * as z from "zod";

export const OUTCOMES = ["ok", "missing", "blocked", "forbidden", "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Only the command returns this, so it is not among the library's types. */
export const checkAnswer = z.lazy(() =>
  z.object({
    summary: z.object({ urls: z.int(), redirected: z.int(), failed: z.int(), unchecked: z.int(), noindex: z.int() }),
    results: z.array(
      z.object({
        url: z.string(),
        outcome: z.enum(OUTCOMES),
        status: z.int().nullable(),
        redirects: z.array(z.object({ status: z.int(), url: z.string() })),
        final_url: z.string(),
        final_status: z.int().nullable(),
        canonical: z.string().optional(),
        noindex: z.boolean().optional(),
        title: z.string().optional(),
        error: z.string().optional(),
      }),
    ),
  }),
);
export type CheckAnswer = z.infer<typeof checkAnswer>;
export type CheckedUrl = CheckAnswer["results"][number];
