import { expect, test } from "bun:test";
import { join } from "node:path";
import { auditCodes } from "../../scripts/docs/audit-codes.ts";
import { drawAudit } from "../../src/audit/formats/text.ts";
import { Call } from "../../src/base/call.ts";
import { auditSitemaps } from "../../src/tools/audit.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { type Json, openScout } from "../support/scout.ts";
import { countsOf } from "./audit.ts";

const BUILD = join(import.meta.dir, "../../fixtures/audit/build");

async function auditFile(name: string, args: object = {}): Promise<Json> {
  using scout = openScout({ allowPrivate: false });
  const localFile = join(BUILD, name);
  return await runTool(auditSitemaps, { url: localFile, ...args }, { ...scout, call: new Call(), localFile });
}

test("a build folder is read from its index, and printed as a compiler would", async () => {
  const text = drawAudit((await auditFile("sitemap.xml")).data).replaceAll(`${BUILD}/`, "");
  expect(text.match(/^\S+ (?:error|warning):/gm)).toEqual([
    "maps/pages.xml:8: error:",
    "sitemap.xml:4: error:",
    "maps/pages.xml:6: error:",
  ]);
  expect(text).toMatch(/3 errors and 0 warnings in 2 sitemaps with 3 URLs\. No page was asked for.*--check-links.*\n$/);
});

test("stands_for names a local file's host, and pages that were asked for are missed", async () => {
  const envelope = await auditFile("maps/pages.xml", { stands_for: "coffee.test", check_pages: 3 });
  expect(countsOf(envelope)).toEqual({ wrong_host: 2, invalid_lastmod: 1, other_host: 2 });
  expect(envelope.meta.coverage.complete).toBe(false);
  expect(envelope.meta.warnings).toEqual([expect.stringContaining("makes no request")]);
});

test("the docs list every code", async () => {
  expect(await Bun.file(join(import.meta.dir, "../../docs/audit-codes.md")).text()).toContain(auditCodes());
});
