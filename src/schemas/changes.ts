import * as z from "zod";

export const Change = z.lazy(() =>
  z.object({
    url: z.string(),
    change: z.enum(["added", "removed", "changed"]),
    last_modified: z.string().optional(),
    diff: z.string().optional().describe("A short unified diff of the page's main text."),
  }),
);
export type Change = z.infer<typeof Change>;

export const SnapshotLabel = z.lazy(() =>
  z.object({ id: z.string().describe("Give it as `since` to get every later change."), taken_at: z.string() }),
);
export type SnapshotLabel = z.infer<typeof SnapshotLabel>;

export const ChangesAnswer = z.lazy(() =>
  z.object({
    snapshot: SnapshotLabel.nullable().describe("Null with `against`, which stores nothing."),
    baseline: SnapshotLabel.nullable().describe("Null on the first call, and with `against`."),
    counts: z
      .object({ added: z.int(), removed: z.int(), changed: z.int(), unchanged: z.int() })
      .describe("Over all pages, of the URLs that pass the rules."),
    changes: z.array(Change),
  }),
);
export type ChangesAnswer = z.infer<typeof ChangesAnswer>;
