import { expect, test } from "bun:test";
import { callerSecret, SiteHeaders } from "../../src/net/site-headers.ts";
import { parseTarget } from "../../src/net/target.ts";
import { openScout } from "../support/scout.ts";
import { redirectTo, serveSite } from "../support/site.ts";
import { pagesOf } from "./request-context.ts";

const parse = (lines: string[], targets?: string[]) => SiteHeaders.parse("--header", lines, targets);
const URLS = ["https://a.test/", "http://a.test/", "https://a.test:8443/", "https://www.a.test/", "http://[::1]:81/"];

test.each<[string, number[]]>([
  ["X-Pass: k=v: w", [0]],
  ["A.test=X-Pass:k=v: w", [0, 1, 2]],
  ["a.test:8443=X-Pass: k=v: w", [2]],
  ["https://a.test/=X-Pass: k=v: w", [0]],
  ["[::1]:81=X-Pass: k=v: w\r", [4]],
])("%j is sent only to its host", (line, meant) => {
  const headers = parse([line], ["a.test/docs"]);
  expect(URLS.map((url) => headers.for(url))).toEqual(
    URLS.map((_, at): Record<string, string> => (meant.includes(at) ? { "x-pass": "k=v: w" } : {})),
  );
});

test.each(["hush", "X Pass: hush", "Host: hush", "X-Pass: hush\r\nA: b", "X-Pass: hush…", "*=X-Pass: hush", "X-Pass:"])(
  "%j is refused, and not shown",
  (line) => expect(() => parse([line], [])).toThrow(/^--header (?!.*hush)/),
);

test("a server takes only headers that name their host", () => {
  expect(() => parse(["X-Pass: hush"])).toThrow(/^(?!.*hush).*must name the host/);
});

test("a header is dropped on the way to another origin, and joins a chain's cookies", async () => {
  using other = await serveSite({ "/b": "b" });
  using site = await serveSite({
    "/in": { status: 302, headers: { location: "/a", "set-cookie": "seen=1" } },
    "/a": redirectTo(`${other.origin}/b`),
  });
  using scout = openScout({ headers: parse(["Cookie: id=hush", "X-Pass: hush"], [site.origin]) });
  await pagesOf(scout)(`${site.origin}/in`);
  expect(site.requests.map(({ headers }) => headers.cookie)).toEqual(["id=hush", "id=hush", "id=hush; seen=1"]);
  expect([other.hits("/b"), JSON.stringify(other.requests).includes("hush")]).toEqual([1, false]);
});

test("callers are told apart only by the headers and credentials that they send", () => {
  const secret = (url: string, ...lines: string[]) => callerSecret(parseTarget(url), parse(lines, [url]));
  expect(secret("a.test", "b.test=A: 1")).toBe("");
  expect(secret("a.test", "A: 1", "B: 2")).toBe(secret("a.test/docs", "a.test=b: 2", "a: 1"));
  const others = [secret("a.test", "A: 1"), secret("a.test", "www.a.test=A: 2"), secret("ann:x@a.test"), ""];
  expect(new Set(others).size).toBe(4);
});
