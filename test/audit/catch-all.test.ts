import { expect, test } from "bun:test";
import { runBinary } from "../support/binary.ts";
import { htmlPage, type Route, serveSite, urlset } from "../support/site.ts";
import { audit, linksTo } from "./audit.ts";

const moved = (status: number, location: string) => ({ status, headers: { location } });

async function deadAmong(links: string[], routes: Record<string, Route>) {
  const all = { "/sitemap.xml": urlset(["/"]), "/": htmlPage(linksTo(links)), ...routes };
  const { data, site } = await audit(all, { check_links: true, ignore: ["page_not_listed"], code: "link_broken" });
  return data.occurrences.map(({ url }: { url: string }) => url.replace(site.origin, ""));
}

test("where unknown addresses are sent home, a link that goes the same way is broken", async () => {
  const routes = { "*": moved(302, "/"), "/retired": moved(301, "/"), "/old": moved(301, "/gone") };
  const links = ["/dead", "/dead.png", "/old", "/retired", "/index.html", "/home", "/en/"];
  expect(await deadAmong(links, routes)).toEqual(["/dead", "/dead.png", "/old"]);
});

test("unknown addresses may be sent to an error page that does not say what is wrong", async () => {
  const routes = {
    "*": moved(302, "/Error.aspx"),
    "/Error.aspx": htmlPage("<p>Our kettle is puzzled."),
    "/tea": htmlPage("Tea"),
  };
  expect(await deadAmong(["/dead", "/tea"], routes)).toEqual(["/dead"]);
});

test("a catch-all may repeat the address and count its requests", async () => {
  let requests = 0;
  const echo: Route = (request, response) => {
    const path = decodeURIComponent(request.url ?? "");
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.end(`<title>${path}</title><p>We keep no tea at "${path}". Request ${requests++}.`);
  };
  const routes = { "*": echo, "/tea": htmlPage('<title>/tea</title><p>We keep green tea at "/tea". Request 1.') };
  expect(await deadAmong(["/a", "/tea", "/b/thé vert"], routes)).toEqual(["/a", "/b/th%C3%A9%20vert"]);
});

test("a page that differs from the catch-all only in numbers that stay is a page", async () => {
  const table = (year: number) =>
    htmlPage(`<title>Harvest</title><h1>Harvest</h1><p>In ${year} we picked ${year % 7} tons.`);
  expect(await deadAmong(["/2023", "/dead"], { "*": table(2024), "/2023": table(2023) })).toEqual(["/dead"]);
});

test("check fails a migration that sends inner pages home, and counts noindex pages", async () => {
  using site = await serveSite({
    "/": moved(302, "/en/welcome"),
    "/en/welcome": htmlPage("Tea"),
    "/index.php": moved(301, "/"),
    "/shop": moved(301, "/"),
    "/?p=12": moved(301, "/"),
    "/hidden": htmlPage("Tea", '<meta name="robots" content="noindex">'),
  });
  const input = ["/", "/index.php", "/shop", "/?p=12", "/hidden"].map((path) => `https://old.test${path}`).join("\n");
  const { status, stdout, stderr } = await runBinary(["check", "-", "--against", site.origin], { input });
  expect([status, stdout.match(/\S+(?= -> .*sent to the home page)/g)]).toEqual([
    1,
    ["https://old.test/shop", "https://old.test/?p=12"],
  ]);
  expect(stderr).toContain("5 URLs: 2 failed, 4 redirected, 1 noindex.");
});

test("check finds an address missing that is sent home like any unknown one", async () => {
  using site = await serveSite({ "/robots.txt": "", "/": htmlPage("Tea"), "*": moved(302, "/") });
  const { stdout } = await runBinary(["check", "-", "--against", site.origin, "--format", "ndjson"], {
    input: "https://old.test/a",
  });
  expect(JSON.parse(stdout)).toMatchObject({ outcome: "missing", status: 302, final_status: 200 });
});
