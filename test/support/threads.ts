// Starting a thread costs more than most tests do, so each test hands its threads on to the next.
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PageConverter } from "../../src/content/converter.ts";
import { Scheduler } from "../../src/net/scheduler.ts";
import { SitemapReader } from "../../src/sitemaps/parse/reader.ts";
import { Store } from "../../src/store/store.ts";
import type { Services } from "../../src/tools/services.ts";
import { DEFAULTS } from "../../src/tools/settings.ts";

const STORE_JOBS: PropertyKey[] = ["read", "peek", "write"];

class Threads {
  /** The store makes it at first use, so a test that stores nothing leaves nothing behind. */
  readonly folder = join(tmpdir(), `sitemap-scout-${crypto.randomUUID()}`);
  /** That of whoever has borrowed them. */
  scheduler = new Scheduler();
  readonly reader = new SitemapReader();
  readonly converter = new PageConverter({ withRoomFor: (...all) => this.scheduler.withRoomFor(...all) });
  readonly store = new Store({ ...DEFAULTS, store: join(this.folder, "store") });
}

const spare: Threads[] = [];

/** Use with `using`. No one else has them meanwhile, and their store is empty. It is `store` in `folder`. */
export function borrowThreads() {
  const threads = spare.pop() ?? new Threads();
  const { folder, reader, converter } = threads;
  let [isReturned, unfinishedJobs] = [false, 0];

  // Work that outlives its test must not reach the next one's store.
  const store = new Proxy(threads.store, {
    get(target, name) {
      const member = Reflect.get(target, name);
      if (!STORE_JOBS.includes(name)) return member;
      return async (...all: unknown[]) => {
        if (isReturned) throw new Error("the test has ended");
        unfinishedJobs++;
        const result = await member.apply(target, all);
        unfinishedJobs--;
        return result;
      };
    },
  });

  return {
    folder,
    storeFolder: store.folder,
    /** Services with another store, or another limit for it, keep their own. */
    lendTo(services: Services): Services {
      threads.scheduler = services.scheduler;
      const isSameStore = services.store.folder === store.folder && services.store.limitMb === store.limitMb;
      return { ...services, reader, converter, ...(isSameStore && { store }) };
    },
    [Symbol.dispose]() {
      if (isReturned) return;
      isReturned = true;
      // A write that was cancelled may still be made.
      if (unfinishedJobs > 0) threads.store.close();
      rmSync(folder, { recursive: true, force: true });
      if (unfinishedJobs === 0) spare.push(threads);
    },
  };
}
