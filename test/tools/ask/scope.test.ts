import { expect, test } from "bun:test";
import { join } from "node:path";
import { manualOf } from "../../../src/rank/manual.ts";
import { parentOf } from "../../../src/urls/scope.ts";
import { BINARY } from "../../support/binary.ts";
import { firing, home, open, QUESTION } from "./site.ts";

const ORIGIN = "https://example.org";

test.each([
  ["/docs/guide/start", ["/", "/docs/api/a", "/docs/api/b", "/docs/guide/next"], "/docs/"],
  ["/docs/guide/start/", ["/docs/api/a/", "/docs/api/b/"], "/docs/"],
  ["/docs/guide/start", ["/docs/api/a", "/docs/guide/a", "/docs/guide/b"], "/docs/guide/"],
  [
    "/docs/guide/start",
    ["/docs/guide/a", "/b#1", "/b#2", "/docs/guide/c", "/logo.png", "//other.org/x"],
    "/docs/guide/",
  ],
  ["/docs/guide/start", [], "/docs/guide/"],
  ["/docs/guide/start", ["/shop", "/blog"], "/"],
  ["/docs/guide/index.html", ["/shop", "/blog"], "/docs/guide/"],
  ["/docs/v2/guide/start", ["/docs/v1/a", "/docs/v3/a", "/"], "/docs/v2/"],
  ["/en/stable/guide/start", ["/en/4.2/a", "/de/stable/a"], "/en/stable/"],
  ["/3/library/os.html", ["/2/", "/3.9/", "/3/"], "/3/"],
  ["/help/kilns/de/guide/start", ["/help/kilns/fr/", "/help/kilns/en/"], "/help/kilns/de/"],
])("%s with links to %j stands for %s", (path, links, directory) => {
  const urls = links.map((link) => new URL(link, ORIGIN).href);
  expect(manualOf(ORIGIN + path, parentOf(ORIGIN + path), urls)).toBe(ORIGIN + directory);
});

const MANUAL = {
  "/": home(["/docs/", "/blog"]),
  "/blog": firing("We watched the kiln cool."),
  "/docs/": home(["/docs/guide/", "/docs/kilns/firing"]),
  "/docs/guide/": home(["start", "/docs/kilns/firing"]),
  "/docs/guide/start": home(["/docs/", "/docs/kilns/firing"]),
  "/docs/kilns/firing": firing(),
};

test.each(["nothing", "the whole site", "a copy of the page's directory"])(
  "with %s in the store, a page stands for its manual and a directory for itself",
  async (stored) => {
    using web = await open(MANUAL);
    const { origin } = web.site;
    if (stored === "the whole site") await web.ask();
    else if (stored !== "nothing") {
      const { store } = web.scout.services;
      const copy = ["save", `${origin}/docs/guide/start`, join(store.folder, "copy"), "--store", store.folder];
      expect(
        await Bun.spawn([BINARY, ...copy, "--allow-private"], { env: {}, stdout: "ignore", stderr: "ignore" }).exited,
      ).toBe(0);
    }
    const found = async (path: string) => {
      const { scope, results } = (await web.ask(QUESTION, { url: origin + path })).data;
      return [scope, results.length];
    };
    expect(await found("/docs/guide/start")).toEqual([`${origin}/docs/`, 1]);
    expect(await found("/docs/guide/")).toEqual([`${origin}/docs/guide/`, 0]);
  },
);

test("a word that only pages out of scope have is missing", async () => {
  using web = await open(MANUAL);
  expect((await web.ask("watched kiln")).data.unmatched_words).toBeUndefined();
  expect((await web.ask("watched kiln", { url: `${web.site.origin}/docs/` })).data.unmatched_words).toEqual([
    "watched",
  ]);
});
