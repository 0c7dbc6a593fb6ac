// What every answer carries. Each file here holds schemas, which are lazy so that start-up does not pay for them,
// and the types that follow from them. `make docs` writes the library's declarations from the same schemas.
import * as z from "zod";
import { ERROR_CODES } from "../base/errors.ts";

export const ErrorCode = z.lazy(() => z.enum(ERROR_CODES));

export const Coverage = z.lazy(() =>
  z.object({
    complete: z.boolean(),
    sitemaps_read: z.int(),
    sitemaps_failed: z.int(),
    sitemaps_pending: z.int(),
    pages_read: z.int().optional(),
    pages_failed: z.int().optional(),
    pages_pending: z.int().optional().describe("Pages that are still to be read."),
    pages_left: z.int().optional().describe("Pages that will not be read: past max_pages, or in a trap."),
    pages_rendered: z.int().optional().describe("Pages that were read in a browser."),
    missing: z.array(z.string()).optional().describe("The files that failed or were cut short in this answer."),
  }),
);
export type Coverage = z.infer<typeof Coverage>;

export const NO_SITEMAPS: Coverage = { complete: true, sitemaps_read: 0, sitemaps_failed: 0, sitemaps_pending: 0 };

export const Meta = z.lazy(() =>
  z.object({
    source: z.string(),
    retrieved_at: z.string(),
    warnings: z.array(z.string()),
    pagination: z.object({ next_cursor: z.string().nullable() }),
    coverage: Coverage.optional(),
    rendered: z.array(z.string()).optional().describe("The pages that were read in a browser, as many as fit."),
  }),
);
export type Meta = z.infer<typeof Meta>;
