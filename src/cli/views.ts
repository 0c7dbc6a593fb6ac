// The `text` format of the commands whose answer is not a list of URLs.
import type { AuditReport, FetchedPage, SearchAnswer } from "../answers/shapes.ts";
import { titled } from "../tools/fetch.ts";
import { drawAudit } from "./draw-audit.ts";
import { drawOutline } from "./draw-outline.ts";
import { safeLine } from "./safe-text.ts";

export interface View {
  draw(data: never, columns: number): string;
  /** The entries, for the formats that print them. */
  entries?(data: never): object[];
  /** Whether the answer itself is bad news. */
  fails?(data: never): boolean;
}

export const VIEWS: Record<string, View> = {
  audit: { draw: drawAudit, fails: ({ summary }: AuditReport) => summary.errors > 0 },
  outline: { draw: drawOutline },
  fetch: { draw: (page: FetchedPage) => titled(page).replace(/[^\n]$/, "$&\n") },
  search: {
    draw: ({ results }: SearchAnswer) =>
      results.map(({ url, title }) => (title ? `${url}\t${safeLine(title)}\n` : `${url}\n`)).join(""),
    entries: ({ results }: SearchAnswer) => results,
  },
};
