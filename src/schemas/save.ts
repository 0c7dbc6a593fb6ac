import * as z from "zod";

export const saveAnswer = z.lazy(() =>
  z.object({ folder: z.string(), pages: z.int(), written: z.int(), unchanged: z.int(), removed: z.int() }),
);
export type SaveAnswer = z.infer<typeof saveAnswer>;
