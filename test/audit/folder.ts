import { Call } from "../../src/base/call.ts";
import { auditSitemaps } from "../../src/tools/audit.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { type Json, openScout } from "../support/scout.ts";
import { urlset } from "../support/site.ts";
import { builtSite, countsOf, ROBOTS, withoutTitles } from "./audit.ts";

export type Files = Parameters<typeof builtSite>[0];

export const stub = (to: string) => `<meta http-equiv="refresh" content="0; url=${to}">`;
export const site = (listed: string[], files: Files): Files => ({
  "robots.txt": ROBOTS,
  "sitemap.xml": urlset(listed),
  ...files,
});

export async function auditAt(path: string, args: Json = {}) {
  using scout = openScout();
  const envelope: Json = await runTool(
    auditSitemaps,
    { url: path, ...withoutTitles(args) },
    { ...scout, call: new Call(), localFile: path },
  );
  const examples: Json[] = envelope.data.findings.flatMap(({ code, examples }: Json) =>
    examples.map((each: Json) => ({ code, ...each })),
  );
  const found = examples.map(({ code, url }) => `${code} ${url?.replace("https://tea.test", "") ?? ""}`.trim());
  return { ...envelope, examples, found, counts: countsOf(envelope) };
}

export async function auditOf(files: Files, args: Json = {}) {
  using folder = builtSite(files);
  return { ...(await auditAt(folder.path, args)), folder: folder.path };
}
