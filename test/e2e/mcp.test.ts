// The compiled binary, with both client libraries over both transports.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { TOOLS } from "../../src/tools/table.ts";
import { connect, type Library, type Transport } from "../support/mcp.ts";
import { until } from "../support/network.ts";
import { type Json, urlsOf } from "../support/scout.ts";
import { htmlPage, type Site, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

/** Over 64 KB on the wire, so that a worker reads it. */
const PATHS = series("/garden/beans-", 4000);
const UNPORTABLE = ["$schema", "$ref", "format", "exclusiveMinimum", "exclusiveMaximum", "anyOf", "oneOf", "allOf"];

function* schemasIn(schema: Json): Generator<Json> {
  yield schema;
  for (const inner of [...Object.values(schema.properties ?? {}), schema.items]) if (inner) yield* schemasIn(inner);
}

function argumentsFor(name: string, url: string) {
  const [target, query] = Object.keys(TOOLS.find((tool) => tool.name === name)?.command.positionals ?? {});
  // Or it would ask for each of the thousands of pages, which are not there.
  const cap = name === "ask_site" && { max_pages: 20 };
  return { [target]: url, ...(query && { [query]: "beans" }), ...cap };
}

const serveGarden = () =>
  serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /shed",
    "/sitemap.xml": urlset(PATHS),
    "/index.xml": sitemapIndex(["/sitemap.xml", "/gone.xml"]),
    "/page": htmlPage("<main><h1>Beans</h1><h2>Sowing</h2><p>Sow in May.</p></main>", "<title>Beans</title>"),
    "/shed": "Spades",
  });

describe.each<[Library, Transport]>([
  ["sdk", "stdio"],
  ["sdk", "http"],
  ["client", "stdio"],
  ["client", "http"],
])("%s over %s", (library, transport) => {
  let site: Site;
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => {
    [site, mcp] = await Promise.all([serveGarden(), connect(library, transport)]);
  });
  afterAll(async () => {
    await mcp[Symbol.asyncDispose]();
    site.close();
  });

  test("every tool is annotated, described, and has portable schemas", async () => {
    const { tools } = await mcp.client.listTools();
    expect(tools.map(({ name }: Json) => name)).toEqual(TOOLS.map(({ name }) => name));
    for (const { name, annotations, description, inputSchema, outputSchema } of tools) {
      expect(annotations.readOnlyHint).toBe(name !== "track_changes");
      expect(description.length).toBeWithin(80, 2048);
      for (const schema of [...schemasIn(inputSchema), ...schemasIn(outputSchema)]) {
        expect(schema.type).toBeString();
        expect(schema).not.toContainAnyKeys(UNPORTABLE);
      }
      for (const argument of Object.values<Json>(inputSchema.properties)) expect(argument.description).toBeString();
    }
  });

  test("every tool's results and errors fit its output schema", async () => {
    for (const { name, outputSchema } of (await mcp.client.listTools()).tools) {
      const validate = new AjvJsonSchemaValidator().getValidator(outputSchema);
      const good = await mcp.call(name, argumentsFor(name, `${site.origin}/index.xml`));
      const bad = await mcp.call(name, { unknown: 1 });
      expect([name, good.isError, bad.isError, bad.structuredContent.error.code]).toEqual([
        name,
        false,
        true,
        "INVALID_INPUT",
      ]);
      for (const { structuredContent } of [good, bad]) expect(validate(structuredContent).errorMessage).toBeUndefined();
      expect(JSON.parse(bad.content[0].text)).toEqual(bad.structuredContent);
      if (name === "fetch") continue;
      expect(good.content[0].text).toStartWith('{"ok":true,"meta":');
      expect(JSON.parse(good.content[0].text)).toEqual(good.structuredContent);
    }
  });

  test("a large sitemap is paged through from one download", async () => {
    site.routes["/large.xml"] = urlset(PATHS);
    const args = { sitemap_url: `${site.origin}/large.xml`, limit: 2500 };
    const first = (await mcp.call("list_sitemap_urls", args)).structuredContent;
    const cursor = first.meta.pagination.next_cursor;
    const second = (await mcp.call("list_sitemap_urls", { ...args, cursor })).structuredContent;
    expect(site.pathsOf([first, second].flatMap(urlsOf))).toEqual(PATHS);
    expect([second.meta.pagination.next_cursor, site.hits("/large.xml")]).toEqual([null, 1]);
  });

  test("a page is converted, and is readable in the text block", async () => {
    const { content } = await mcp.call("fetch", { url: `${site.origin}/page` });
    expect(content[0].text).toStartWith("# Beans\n\n## Sowing\n\nSow in May.");
  });

  test("the prompt skips robots.txt, and reports a failure as text", async () => {
    const textFor = async (path: string) =>
      (await mcp.client.getPrompt({ name: "fetch", arguments: { url: site.origin + path } })).messages[0].content.text;
    expect((await mcp.client.listPrompts()).prompts).toMatchObject([{ name: "fetch" }]);
    expect([await textFor("/shed"), await textFor("/none")]).toEqual([
      expect.stringContaining("Spades"),
      expect.stringContaining("404"),
    ]);
    expect(await mcp.client.getPrompt({ name: "fetch" }).catch(({ code }: Json) => code)).toBe(-32602);
    expect(await mcp.call("no_such_tool", {}).catch(({ code }: Json) => code)).toBe(-32602);
  });

  test("progress rises while a call runs", async () => {
    const progress: number[] = [];
    site.routes["/slow.xml"] = sitemapIndex(["/one.xml", "/two.xml"]);
    site.routes["/one.xml"] = {
      body: urlset(["/1"]),
      after: () => until(() => progress.length).then(() => Bun.sleep(300)),
    };
    site.routes["/two.xml"] = { body: urlset(["/2"]), after: () => until(() => progress.length > 1) };
    const onprogress = (notice: Json) => progress.push(notice.progress);
    const { isError } = await mcp.call("build_crawl_frontier", { seed_url: `${site.origin}/slow.xml` }, { onprogress });
    expect([isError, progress.slice(0, 2)]).toEqual([false, [1, 2]]);
  });

  test("giving up a call stops its download", async () => {
    const [cancel, closed] = [new AbortController(), Promise.withResolvers<void>()];
    site.routes["/held.xml"] = (request) => {
      request.socket.on("close", closed.resolve);
      cancel.abort();
    };
    const call = mcp.call("list_sitemap_urls", { sitemap_url: `${site.origin}/held.xml` }, { signal: cancel.signal });
    expect(await call.catch(() => "cancelled")).toBe("cancelled");
    await closed.promise;
  });
});

test("unless told otherwise, every tool and the prompt refuse loopback", async () => {
  using site = await serveGarden();
  await using mcp = await connect("sdk", "stdio", []);
  for (const { name } of TOOLS) {
    const { error } = (await mcp.call(name, argumentsFor(name, site.origin))).structuredContent;
    expect([name, error?.code, error?.details.reason]).toEqual([name, "INVALID_INPUT", "private_address"]);
  }
  const { messages } = await mcp.client.getPrompt({ name: "fetch", arguments: { url: site.origin } });
  expect([messages[0].content.text, site.requests]).toEqual([expect.stringContaining("--allow-host"), []]);
});
