import * as z from "zod";

export const Place = z.lazy(() =>
  z.object({ sitemap: z.string(), line: z.int().optional(), column: z.int().optional(), url: z.string().optional() }),
);
export type Place = z.infer<typeof Place>;

export const Severity = z.lazy(() => z.enum(["error", "warning"]));
export type Severity = z.infer<typeof Severity>;

export const Example = z.lazy(() => Place.unwrap().extend({ detail: z.string() }));
export type Example = z.infer<typeof Example>;

/** A page that holds a link, and the link's text. */
export const Source = z.lazy(() => z.object({ page: z.string(), line: z.int().optional(), text: z.string() }));
export type Source = z.infer<typeof Source>;

export const Occurrence = z.lazy(() =>
  Example.unwrap().extend({ code: z.string(), severity: Severity, sources: z.array(Source).optional() }),
);
export type Occurrence = z.infer<typeof Occurrence>;

export const Finding = z.lazy(() =>
  z.object({
    code: z.string(),
    severity: Severity,
    count: z.int(),
    message: z.string(),
    fix: z.string(),
    examples: z.array(Example),
  }),
);
export type Finding = z.infer<typeof Finding>;

export const AuditReport = z.lazy(() =>
  z.object({
    summary: z
      .object({ errors: z.int(), warnings: z.int(), sitemaps: z.int(), urls: z.int() })
      .describe("`errors` and `warnings` add up the findings' counts. `urls` counts each URL once."),
    pages_checked: z.int().optional().describe("Present if pages were asked for."),
    findings: z.array(Finding),
    occurrences: z.array(Occurrence).optional().describe("Those of `code`, in place of the findings' examples."),
  }),
);
export type AuditReport = z.infer<typeof AuditReport>;
