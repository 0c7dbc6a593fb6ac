import * as z from "zod";
import { momentOf } from "../base/dates/moments.ts";
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import { filterBy } from "../changes/request.ts";
import { isSnapshotId } from "../changes/snapshot-id.ts";
import { parseTarget, type Target } from "../net/target.ts";
import { type Change, ChangesAnswer } from "../schemas/changes.ts";
import { allowShrink, crawlArguments, crawlingOf } from "../schemas/crawl.ts";
import { filterRules } from "../schemas/rules.ts";
import { pagingArguments, urlArgument } from "./arguments.ts";
import { questionOf, ResultPage } from "./result-page.ts";
import { type Context, defineTool, READS_THE_WEB } from "./tool.ts";

const CRAWLER_FORMATS = ["crawlee", "scrapy-redis"];

const input = z.strictObject({
  url: urlArgument("The site, a directory of it, or one sitemap."),
  since: z
    .string()
    .refine(
      (text) => isSnapshotId(text) || !Number.isNaN(momentOf(text, Date.now())),
      "is neither a snapshot's id nor a moment; write it like snap-0123456789ab, 2026-03-01, yesterday or 7d",
    )
    .optional()
    .describe("The baseline: a snapshot.id, or a moment like 7d. By default the last snapshot."),
  content: z.boolean().optional().describe("Compare main text, not dates, and give diffs. Reads every page."),
  against: urlArgument("Another site or sitemap to compare with, by path. Stores nothing.").optional(),
  name: z.string().max(100).optional().describe("Gives this job a baseline of its own."),
  rules: z
    .strictObject({
      include: filterRules.include.describe('Patterns, like "/docs".'),
      exclude: filterRules.exclude.describe("Drop URLs that match a pattern."),
    })
    .optional()
    .describe("Other changes wait for a call that shows them."),
  ...crawlArguments,
  allow_shrink: allowShrink,
  limit: pagingArguments.limit.describe("Changes in a page. Best left out."),
  cursor: pagingArguments.cursor.describe("next_cursor of the page before."),
});

function badArgument(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message, { reason: "bad_argument" });
}

function checkSides({ against, since, name }: z.output<typeof input>, { localFile }: Context): void {
  if (against !== undefined && (since ?? name) !== undefined)
    throw badArgument(
      `${option(since ? "since" : "name")}: does not apply with ${option("against")}, which uses no snapshot. Leave one out.`,
    );
  if (localFile && against === undefined)
    throw badArgument(`${option("against")}: is required for a file. Give the site to compare it with.`);
}

function sideOf(typed: string, localFile: string | undefined): { target: Target; localFile?: string } {
  return { target: localFile ? { url: localFile } : parseTarget(typed), localFile };
}

function summaryOf({ snapshot, baseline, counts }: ChangesAnswer): string | undefined {
  if (snapshot && !baseline) return undefined;
  const all = Object.entries(counts).map(([kind, count]) => `${count} ${kind}`);
  return `${all.join(", ")}${baseline ? ` since ${baseline.taken_at} (${baseline.id})` : ""}.`;
}

export const trackChanges = defineTool({
  name: "track_changes",
  title: "Track a site's changes",
  description:
    "Tells which pages of a web site were added, removed or changed since an earlier call, by storing a snapshot each time. The first call has nothing to compare with. " +
    "Pass the last snapshot.id as since, and no change is lost. " +
    "With against it compares two sites instead, as after a migration. " +
    "For the latest pages of a site that was never tracked, use build_crawl_frontier.",
  annotations: { ...READS_THE_WEB, readOnlyHint: false, idempotentHint: false },
  command: {
    name: "changes",
    summary: "List what was added, removed and changed since the last run",
    positionals: { url: "URL" },
    readsFiles: true,
    otherTargets: ["against"],
    takesSites: true,
    flags: { diff: z.boolean().optional().describe("With --content, print each diff under its URL.") },
    flagHelp: {
      since: { value: "ID|MOMENT" },
      against: { value: "URL|FILE" },
      include: { description: filterRules.include.description },
      limit: { description: "Stop after this many changes. If there are more, the baseline stays as it is." },
    },
    entries: {
      columns: ({ content }) => ["url", "change", "last_modified", ...(content ? ["diff"] : [])],
      areCrawlable: true,
    },
    closingLine: summaryOf,
  },
  input,
  output: ChangesAnswer,

  async run(args, context) {
    checkSides(args, context);
    const { services, call, format } = context;
    const { since, name = "", rules = {}, content = args.diff ?? false } = args;
    const own = sideOf(args.url, context.localFile);
    const against = args.against === undefined ? undefined : sideOf(args.against, context.otherFiles?.against);
    const choices = { name, rules, content, allowsShrink: args.allow_shrink, ...crawlingOf(args) };
    // A caller who passes each snapshot's id on as `since` still carries on the same scan.
    const scan = questionOf("changes", own.target, { ...choices, against: against?.target.url });
    const key = `${scan.key} ${against?.target.credentials?.authorization ?? ""}`;
    const page = new ResultPage<Change>({ question: `${scan.question} ${since ?? ""}`, key }, args, context);
    const isForCrawler = CRAWLER_FORMATS.includes(format ?? "");
    const diffs =
      isForCrawler || (format === "text" && !args.diff) ? "none" : format === "text" ? "in lines" : "in entries";
    const { pageOfChanges } = await import("../changes/answer.ts");
    const { passes, hints } = filterBy(rules);
    const request = { ...own, ...choices, since, key, passes, against, page, diffs, isForCrawler } as const;
    const { snapshot, baseline, counts, coverage, hasMore, deliver } = await pageOfChanges(services, request, call);
    for (const hint of hints()) call.warn(hint);
    const keepsBaseline = format !== undefined && hasMore && snapshot;
    if (keepsBaseline) call.warn("There are more changes than --limit, so the next run starts from the same baseline.");
    return {
      data: { snapshot, baseline, counts, changes: page.entries },
      source: own.target.url,
      coverage,
      nextCursor: page.cursorIf(hasMore),
      commit: keepsBaseline ? undefined : () => deliver?.(call),
    };
  },
});
