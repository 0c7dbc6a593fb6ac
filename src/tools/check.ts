import * as z from "zod";
import { drawCheckedUrl } from "../audit/check-line.ts";
import { counted } from "../base/counted.ts";
import { originOf } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { type CheckedUrl, checkAnswer } from "../schemas/check.ts";
import type { Sink } from "../urls/sink.ts";
import { urlArgument } from "./arguments.ts";
import { usageError } from "./settings.ts";
import { defineCommand } from "./tool.ts";

const input = z.strictObject({
  url: urlArgument("A site, a sitemap or a list of URLs."),
  against: urlArgument("Request each URL's path on this origin instead, to test a migration.").optional(),
});

export const checkUrls = defineCommand({
  command: {
    name: "check",
    summary: "Request every URL of a sitemap or list, and show where each ends",
    positionals: { url: "URL|FILE|-" },
    readsFiles: true,
    otherTargets: ["against"],
    flagHelp: { against: { value: "ORIGIN" } },
    entries: {
      columns: () => [
        "url",
        "status",
        "redirects",
        "final_url",
        "final_status",
        "canonical",
        "noindex",
        "title",
        "error",
        "outcome",
      ],
    },
    closingLine: ({ summary: { urls, redirected, failed, unchecked, noindex } }) =>
      `${counted(urls, "URL")}: ${failed} failed, ${redirected} redirected${noindex > 0 ? `, ${noindex} noindex` : ""}${unchecked > 0 ? `, ${unchecked} unchecked` : ""}.`,
    fails: ({ summary }) => summary.failed > 0,
  },
  input,
  output: checkAnswer,

  async run({ url, against: origin }, { services, call, localFile, otherFiles, sink }) {
    if (otherFiles?.against) throw usageError("--against takes an origin like https://new.example.com, not a file.");
    const target = localFile === undefined ? parseTarget(url) : { url: localFile };
    const against = origin ? parseTarget(origin) : undefined;
    if (against && new URL(against.url).pathname !== "/") {
      throw usageError(
        `--against takes an origin without a path, like ${originOf(against.url)}: each URL keeps its own path.`,
      );
    }
    const results: CheckedUrl[] = [];
    const take = (record: CheckedUrl): unknown =>
      (sink as Sink<CheckedUrl> | undefined)?.take(
        { length: 1, entries: () => [record], lines: () => drawCheckedUrl(record) },
        1,
      ) ?? results.push(record);
    const { checkAll } = await import("../audit/check.ts");
    const { summary, coverage } = await checkAll(
      { target, isLocal: localFile !== undefined, against, take },
      services,
      call,
    );
    return { data: { summary, results }, source: target.url, coverage };
  },
});
