// The site that the stores in fixtures/ were made from. To add a release's: bun test/store/fixture.ts FILE
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { dated, page } from "../changes/tracking.ts";
import { runBinary } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import { serveSite } from "../support/site.ts";

/** A store knows a site by its port too, so this one is served through a proxy, and the port is never contacted. */
export const ORIGIN = "http://127.0.0.1:8123";
export const WITH_PASSWORD = ORIGIN.replace("//", "//ann:sesame@");

const EDITIONS = [
  { "/": "2025-01-01", "/fees": "2025-01-02", "/ferry": "2025-01-03" },
  { "/": "2025-01-01", "/fees": "2025-02-02", "/sluice": "2025-02-03" },
];

export async function serveHarbour(store: string) {
  const proxy = await serveSite();
  const pages: Record<string, ReturnType<typeof page>> = {};

  function publish(edition: number) {
    Object.assign(pages, {
      "/": page("Harbour", ["/fees"]),
      "/fees": page("Fees", [], `<p>A berth costs ${10 * (edition + 1)} pounds a night.</p>`),
      "/ferry": page("Ferry"),
      "/sluice": page(
        "Sluice",
        [],
        '<h2 id="hours">Hours</h2><p>The sluice opens at high tide. See <a href="/fees">the fees</a>.</p>',
      ),
    });
    const routes = { ...pages, "/sitemap.xml": dated(EDITIONS[edition]).replaceAll("{origin}", ORIGIN) };
    for (const [path, route] of Object.entries(routes)) proxy.routes[ORIGIN + path] = route;
  }

  const run = (...args: string[]) => runBinary([...args, "--store", store, "--proxy-url", proxy.origin]);
  return { pages, publish, run, [Symbol.dispose]: proxy.close };
}

if (import.meta.main) {
  using store = temporaryFolder();
  using harbour = await serveHarbour(store.path);
  harbour.publish(0);
  await harbour.run("changes", ORIGIN, "--content");
  await harbour.run("changes", ORIGIN, "--name", "weekly");
  await harbour.run("changes", WITH_PASSWORD);
  harbour.publish(1);
  await harbour.run("changes", ORIGIN, "--content");
  await harbour.run("ask", ORIGIN, "sluice");
  using db = new Database(join(store.path, "store.sqlite"));
  db.run("VACUUM INTO ?", [process.argv[2]]);
}
