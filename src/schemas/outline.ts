import * as z from "zod";

export const Freshness = z.lazy(() =>
  z
    .object({
      last_week: z.int(),
      last_month: z.int(),
      last_year: z.int(),
      older: z.int(),
      future: z.int(),
      undated: z.int(),
    })
    .describe("URLs by the age of their date. Each is counted once: `last_month` leaves out the last week."),
);
export type Freshness = z.infer<typeof Freshness>;

export const LastmodTrust = z.lazy(() => z.enum(["plausible", "uniform", "future", "absent"]));
export type LastmodTrust = z.infer<typeof LastmodTrust>;

export const Section = z.lazy(() =>
  z.object({
    path: z.string().describe("Decoded and in lower case, like `/blog/`."),
    urls: z.int(),
    pattern: z.string().describe("As a frontier's `include`, selects exactly this section."),
    template: z.string(),
    newest: z.string().optional(),
    samples: z.array(z.string()),
    subsections: z
      .array(z.object({ path: z.string(), urls: z.int() }))
      .optional()
      .describe("The largest directories directly inside."),
  }),
);
export type Section = z.infer<typeof Section>;

export const Outline = z.lazy(() =>
  z.object({
    path: z.string(),
    total_urls: z.int(),
    sections: z.array(Section),
    other_urls: z.int(),
    other: z
      .object({ sections: z.int(), template: z.string().optional(), samples: z.array(z.string()) })
      .optional()
      .describe("What `other_urls` holds: pages directly under `path`, and this many sections too small to be listed."),
    freshness: Freshness,
    lastmod_trust: LastmodTrust,
    languages: z
      .array(z.object({ code: z.string(), urls: z.int() }))
      .describe("The commonest languages that URLs name."),
    hosts: z.array(z.object({ host: z.string(), urls: z.int() })).describe("The commonest hosts."),
  }),
);
export type Outline = z.infer<typeof Outline>;
