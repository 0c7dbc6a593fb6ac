import { expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSites } from "../../../src/frontends/cli/sites-file.ts";

async function sitesIn(text: string) {
  const folder = mkdtempSync(join(tmpdir(), "sites-"));
  await Bun.write(join(folder, "sites"), text);
  return readSites(join(folder, "sites")).finally(() => rmSync(folder, { recursive: true }));
}

test.each([
  ["a second column", 'Name,Website\r\n"Tea, Ltd",a.test\r\nNone,\r\nCups,b.test\r\n'],
  ["a title above a table", "Our clients;\n;\nDomain name;Owner\na.test;Ann\nb.test;Bo\n;\n"],
  ["a title above one column", "Our clients\n\nSite URL\na.test\nb.test\n"],
  ["a row that looks like a heading", "kind,url\nShop,a.test\nWebsite,b.test\n"],
  ["a code fence", "```text\na.test\nb.test\n```\n"],
  ["tabs", "host\tnote\na.test\tnew\nb.test\t\n"],
  ["empty cells", "a.test,\n,,\nb.test;\n"],
  ["a comment that looks like a heading", "# sites, by age\na.test\nb.test\n"],
])("sites are found in a file with %s", async (_, text) => {
  expect(await sitesIn(text)).toEqual(["a.test", "b.test"]);
});

test("without a heading a table has a column of URLs, and a comma in a URL is no table", async () => {
  const urls = ["https://a.test/x,y", "https://b.test/"];
  expect(await sitesIn(urls.join("\n"))).toEqual(urls);
  expect(await sitesIn(urls.map((url) => `Shop\t${url}\n`).join(""))).toEqual(urls);
});
