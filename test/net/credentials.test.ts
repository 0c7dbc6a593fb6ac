import { expect, test } from "bun:test";
import { authorizationFor, parseTarget } from "../../src/net/target.ts";
import { TOOLS } from "../../src/tools/table.ts";
import { openScout } from "../support/scout.ts";
import { type Handler, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const BASIC = `Basic ${Buffer.from("ann:hush@é").toString("base64")}`;
const withLogin = (url: string) => url.replace("//", "//ann:hush%40%C3%A9@");
const guarded =
  (body: string): Handler =>
  ({ headers }, response) =>
    headers.authorization === BASIC
      ? response.end(body.replaceAll("{origin}", `http://${headers.host}`))
      : response.writeHead(401).end();

test.each([
  [" Site.test/a#b ", "https://site.test/a"],
  ["site.test:8443", "https://site.test:8443/"],
  ["//site.test", "https://site.test/"],
  ["localhost:3000/a", "http://localhost:3000/a"],
  ["[::1]:81", "http://[::1]:81/"],
  ["ann:hush@site.test", "https://site.test/"],
])("%p means %s", (typed, url) => {
  expect(parseTarget(typed).url).toBe(url);
});

test.each([
  "file:///a",
  "mailto:ann@site.test",
  "/a/b",
  "ftp://ann:hush@site.test",
  "http://ann:hush@",
  "https://ann:hush/x@a b",
])("%s is refused without its password", (typed) => {
  expect(() => parseTarget(typed)).toThrow(/^(?!.*hush).*Give an address/);
});

test("credentials belong to one scheme, host and port", () => {
  const { credentials } = parseTarget(withLogin("https://site.test/a"));
  const others = [
    "http://site.test/",
    "https://site.test:444/",
    "https://www.site.test/",
    "https://site.test.other.test/",
  ];
  expect(authorizationFor("https://site.test/b", credentials)).toBe(BASIC);
  expect(others.filter((url) => authorizationFor(url, credentials))).toEqual([]);
});

test("credentials do not follow a redirect or an index entry to another origin", async () => {
  using other = await serveSite({ "*": urlset(["/elsewhere"]) });
  using site = await serveSite({
    "/sitemap.xml": guarded(sitemapIndex(["/own.xml", "/go", `${other.origin}/child.xml`])),
    "/own.xml": guarded(urlset(["/a"])),
    "/go": redirectTo(`${other.origin}/moved.xml`),
  });
  using scout = openScout();
  expect((await scout.all("build_crawl_frontier", { seed_url: withLogin(site.origin) })).urls).toHaveLength(2);
  await scout.ok("fetch", { url: withLogin(`${site.origin}/go`) });
  expect(new Set(other.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
});

test.each(TOOLS.map((tool) => [tool.name, tool] as const))(
  "%s shows them to nobody, nor what they opened",
  async (name, tool) => {
    using site = await serveSite({
      "/sitemap.xml": guarded(urlset(series("/members/", 150))),
      "/members/0": guarded("For members only."),
    });
    using scout = openScout();
    const [target, query] = Object.keys(tool.command.positionals);
    const ask = (url: string, cursor?: string) =>
      scout.call(name, { [target]: url, cursor, ...(query && { [query]: "a members" }) });
    const url = `${site.origin}/sitemap.xml`;
    const [own, missing] = [await ask(withLogin(url)), await ask(withLogin(`${site.origin}/none.xml`))];
    const cursor = own.meta.pagination.next_cursor ?? undefined;
    const shown = JSON.stringify([own, missing]) + Buffer.from(cursor ?? "", "base64url").toString("latin1");
    for (const secret of ["hush", BASIC.slice(6)]) expect(shown).not.toContain(secret);

    const strangers = [await ask(url), await ask(url, cursor), await ask(url.replace("//", "//ann:wrong@"))];
    for (const { data } of strangers) {
      expect(data).not.toEqual(own.data);
      expect(JSON.stringify(data ?? {})).not.toContain("/members/");
    }
  },
);

test.each(["-", "url,name", ",,"])("%s is not a host, so no DNS look-up is made", (typed) => {
  expect(() => parseTarget(typed)).toThrow("is not a URL");
});
