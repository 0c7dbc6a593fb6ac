import * as z from "zod";
import { checkAnswer } from "../answers/check.ts";
import { counted } from "../base/counted.ts";
import { urlArgument } from "./arguments.ts";
import { defineCommand } from "./tool.ts";

const input = z.strictObject({
  url: urlArgument("A site, a sitemap or a list of URLs."),
  against: urlArgument("Request each URL's path on this origin instead, to test a migration.").optional(),
});

export type CheckArguments = z.output<typeof input>;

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
      ],
    },
    closingLine: ({ summary: { urls, redirected, failed, unchecked } }) =>
      `${counted(urls, "URL")}: ${failed} failed, ${redirected} redirected${unchecked > 0 ? `, ${unchecked} unchecked` : ""}.`,
    fails: ({ summary }) => summary.failed > 0,
  },
  input,
  output: checkAnswer,
  run: async (args, context) => (await import("./check-run.ts")).runCheck(args, context),
});
