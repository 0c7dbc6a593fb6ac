import * as z from "zod";

const storedSnapshot = z.lazy(() =>
  z.object({
    id: z.string(),
    name: z.string().optional(),
    taken_at: z.string(),
    urls: z.int(),
    bytes: z.int().describe("What it adds to the snapshots before it."),
    has_text: z.boolean(),
    delivered: z.boolean().describe("False if its command's output was lost, so that it is no baseline."),
  }),
);

export const storeSummary = z.lazy(() =>
  z.object({
    folder: z.string(),
    bytes: z.int(),
    limit_bytes: z.int(),
    sites: z.array(
      z.object({
        url: z.string(),
        bytes: z.int(),
        pages: z.object({ count: z.int(), bytes: z.int(), used_at: z.string() }).optional(),
        snapshots: z.array(storedSnapshot),
      }),
    ),
  }),
);
export type StoreSummary = z.infer<typeof storeSummary>;

export const forgotten = z.lazy(() => z.object({ url: z.string(), pages: z.int(), snapshots: z.int() }));
