import { expect, test } from "bun:test";
import { Call } from "../../src/base/call.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { listSitemapUrls } from "../../src/tools/list.ts";
import { temporaryFolder } from "../support/folders.ts";
import { type Json, openScout } from "../support/scout.ts";
import { serveSite, sitemapIndex, urlset } from "../support/site.ts";

test("a local index reads the files beside it, and says which it had to request", async () => {
  using site = await serveSite({ "/maps/a.xml": urlset(["/live"]), "/maps/b.xml": urlset(["/only-live"]) });
  using folder = temporaryFolder();
  const localFile = `${folder.path}/sitemap.xml`;
  await Bun.write(localFile, site.fill(sitemapIndex(["/maps/a.xml", "/maps/b.xml"])));
  await Bun.write(`${folder.path}/maps/a.xml`, site.fill(urlset(["/built"])));
  using scout = openScout();
  const context = { services: scout.services, call: new Call(), localFile };
  const { data, meta }: Json = await runTool(listSitemapUrls, { sitemap_url: localFile, recursive: true }, context);
  expect(site.pathsOf(data.urls.map(({ loc }: Json) => loc))).toEqual(["/built", "/only-live"]);
  expect([site.hits("/maps/a.xml"), meta.warnings]).toEqual([0, [expect.stringMatching(/b\.xml is not beside/)]]);
});
