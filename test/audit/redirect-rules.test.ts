import { expect, test } from "bun:test";
import { linksTo } from "./audit.ts";
import { auditOf, site } from "./folder.ts";

const FILES = { "a/index.html": "A", "b.html": "B", "app.html": '<div id="root"></div><script>draw()</script>' };
const ignore = ["page_not_listed", "orphan_page"];

test.each<[string, string[], string[]]>([
  ["/* /index.html 200", ["/b"], ["/gone", "/a/gone.pdf"]],
  ["/docs/* /b.html 200\n/user/:name /b.html 200", ["/docs/", "/user/ann"], ["/docs/gone"]],
  ["/v1/* /:splat 200\n/x /gone.html 200\n/fn/* /.netlify/functions/fn 200", ["/v1/a/", "/fn/x"], ["/v1/gone", "/x"]],
  ["/a/ /gone 301!\n/b /gone", ["/b"], ["/a/"]],
  ["/b.html /b 301!", ["/b", "/b.html"], []],
  ["/v/*/x /a/\n/blog/*.php /b\n/p/:id.htm /b", ["/v/1/2/x", "/blog/a.php", "/p/7.htm"], ["/v/1/y", "/blog/a"]],
  ["{origin}/old /b\nhttps://cup.test/other /b", ["/old"], ["/other"]],
  ["http://tea.test/* {origin}/:splat 301!\n{origin}/* https://www.tea.test/:splat 301!", ["/b"], []],
  ["/shop id=:id /:id 301", ["/shop?id=b"], ["/shop?id=gone", "/shop"]],
  ["/b /gone 302! Country=nz\n/a/* 200! Role=admin\n/a/* /b 401!", ["/b", "/a/"], []],
  ["\ufeff# Moved\r/caf%C3%A9\t/a/#top # a note\r/x /b 410", ["/café"], ["/x"]],
])("with the rules %j, %j load and %j do not", async (_redirects, sound, dead) => {
  const files = site(["/"], { "index.html": linksTo([...sound, ...dead]), ...FILES, _redirects });
  const { found, meta } = await auditOf(files, { ignore });
  expect([found, meta.warnings]).toEqual([dead.map((path) => `link_broken ${path}`), []]);
});

test("a listed page that only a catch-all answers is an error page", async () => {
  const files = site(["/", "/gone"], {
    "index.html": '<a href="x/">Tea</a>',
    "x/index.html": "X",
    _redirects: "/* / 200",
  });
  expect((await auditOf(files, { ignore })).found).toEqual(["page_soft_404 /gone"]);
});

test("where scripts draw the catch-all, a page gets no verdict and an image is still broken", async () => {
  const files = {
    "index.html": '<a href="/route">On</a><img src="/cup.png">',
    ...FILES,
    _redirects: "/* /app.html 200",
  };
  const linked = await auditOf(site(["/"], files), { ignore });
  const listed = await auditOf(site(["/", "/route"], files), { ignore });
  expect([linked.found, linked.meta.coverage.complete]).toEqual([["link_broken /cup.png"], true]);
  expect([listed.found, listed.meta.coverage.complete]).toEqual([["link_broken /cup.png"], false]);
  expect(listed.meta.warnings).toEqual([expect.stringContaining("1 page got no verdict")]);
});

test("a forced catch-all does not hide its own file", async () => {
  const files = site(["/"], {
    "index.html": "Tea",
    "a/index.html": linksTo(["/dead"]),
    _redirects: "/a/* /a/index.html 200!",
  });
  expect((await auditOf(files, { ignore })).found).toEqual(["link_broken /dead"]);
});

test("a line that is no rule, and a slash that only some hosts forgive, get a warning", async () => {
  const files = site(["/"], { "index.html": linksTo(["/b/"]), ...FILES, _redirects: "\n/old -> /new" });
  const { found, meta } = await auditOf(files, { ignore });
  expect([found, meta.warnings]).toEqual([[], [expect.stringContaining("line 2"), expect.stringContaining("/b/")]]);
});
