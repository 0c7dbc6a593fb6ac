import { expect, test } from "bun:test";
import { Occurrences } from "../../src/audit/occurrences.ts";
import { type Json, openScout } from "../support/scout.ts";
import { series, serveSite, urlset } from "../support/site.ts";
import { audit, ROBOTS } from "./audit.ts";

const faulty = (count: number) => urlset([...series("/p", count).map((path) => ({ path, priority: "7" })), "/p0"]);
const linesOf = (pages: Json[]): number[] =>
  pages.flatMap(({ data }) => data.occurrences.map(({ line }: Json) => line));

test("many occurrences take little room, and any stretch of them can be had", () => {
  const occurrences = new Occurrences();
  for (let line = 0; line < 50_000; line++) {
    occurrences.add({ sitemap: "https://tea.test/sitemap.xml", line, url: `https://tea.test/${line}`, detail: "Bad" });
  }
  expect(occurrences.bytes).toBeLessThan(50_000 * 10);
  for (const start of [0, 1023, 1024, 49_998]) {
    expect([...occurrences.from(start).take(2)].map(({ line }) => line)).toEqual([start, start + 1]);
  }
});

test("code pages through every occurrence from one reading, and on another replica too", async () => {
  using site = await serveSite({ "/robots.txt": ROBOTS, "/sitemap.xml": faulty(2500) });
  using scout = openScout();
  using replica = openScout();
  const args = { url: site.origin, code: "invalid_priority" };
  const after = (page: Json) => ({ ...args, limit: 1500, cursor: page.meta.pagination.next_cursor });
  const first = await scout.ok("audit_sitemaps", args);
  const second = await scout.ok("audit_sitemaps", after(first));
  expect([first.data.occurrences.length, site.hits("/sitemap.xml")]).toEqual([100, 1]);
  const last = await replica.ok("audit_sitemaps", after(second));
  expect(linesOf([first, second, last])).toEqual(Array.from({ length: 2500 }, (_, i) => i + 3));
  expect([last.meta.pagination.next_cursor, last.meta.coverage.complete]).toEqual([null, true]);
});

test("a cursor does not go on through other findings than it began with", async () => {
  using site = await serveSite({ "/robots.txt": ROBOTS, "/sitemap.xml": [faulty(150), faulty(140)] });
  using scout = openScout();
  using replica = openScout();
  const args = { url: site.origin, code: "invalid_priority" };
  const cursor = (await scout.ok("audit_sitemaps", args)).meta.pagination.next_cursor;
  const { data, meta } = await replica.ok("audit_sitemaps", { ...args, cursor });
  expect([data.occurrences, meta.coverage.complete]).toEqual([[], false]);
  expect(meta.warnings.join()).toContain("Start again");
});

test("every bad location is an occurrence", async () => {
  const { data } = await audit(
    { "/sitemap.xml": urlset(["/a", ...series("ftp://tea.test/", 20)]) },
    { code: "invalid_url" },
  );
  expect(data.occurrences).toHaveLength(20);
});

test("ignore drops a code from the findings and the totals, and an unknown code is refused", async () => {
  const { counts, data } = await audit({ "/sitemap.xml": faulty(2) }, { ignore: ["invalid_priority"] });
  expect([counts, data.summary.errors]).toEqual([{ duplicate_url: 1 }, 0]);
  using scout = openScout();
  for (const args of [{ ignore: ["priority"] }, { code: "priority" }]) {
    const { code, message } = await scout.error("audit_sitemaps", { url: "http://127.0.0.1:1", ...args });
    expect([code, message]).toEqual(["INVALID_INPUT", expect.stringContaining("invalid_priority")]);
  }
});
