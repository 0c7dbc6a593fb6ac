import * as z from "zod";
import { counted } from "../../base/counted.ts";
import { parseTarget } from "../../net/target.ts";
import { allowShrink, crawlForText, DEFAULT_MAX_PAGES, maxPages } from "../../schemas/crawl.ts";
import { filterRules } from "../../schemas/rules.ts";
import { saveAnswer } from "../../schemas/save.ts";
import { urlArgument } from "../arguments.ts";
import { defineCommand } from "../tool.ts";

export const saveSite = defineCommand({
  command: {
    name: "save",
    summary: "Keep a site's pages in a folder, as linked Markdown files",
    positionals: { url: "URL", folder: "DIR" },
    draw: ({ folder, pages, written, unchanged, removed }) =>
      pages > 0
        ? `${counted(pages, "page")} in ${folder}: ${written} written, ${unchanged} unchanged, ${removed} removed.\n`
        : "",
  },
  input: z.strictObject({
    url: urlArgument("The site, or the directory of it to save, like example.com/docs/."),
    folder: z.string().min(1, "give a folder").describe("Where the copy goes. Your own files in it are left alone."),
    rules: z.strictObject({ include: filterRules.include, exclude: filterRules.exclude }).optional(),
    crawl: crawlForText,
    max_pages: maxPages,
    allow_shrink: allowShrink,
  }),
  output: saveAnswer,

  async run({ url, folder, rules, crawl, allow_shrink, max_pages = DEFAULT_MAX_PAGES }, { services, call }) {
    const { save } = await import("./save.ts");
    const target = parseTarget(url);
    return {
      ...(await save(folder, services, call, {
        target,
        rules,
        crawl,
        allowsShrink: allow_shrink,
        maxPages: max_pages,
      })),
      source: target.url,
    };
  },
});
