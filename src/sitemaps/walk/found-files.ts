// Lists a site's sitemap files, and not their URLs.

import type { Call } from "../../base/call.ts";
import type { Target } from "../../net/target.ts";
import type { DiscoveredSitemap } from "../../schemas/discover.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { Batch, Position, Source } from "../../urls/source.ts";
import type { SitemapServices } from "./plan.ts";
import { SitemapSource } from "./source.ts";
import type { FileEvent } from "./walk.ts";

export interface FoundFiles extends Batch {
  found: DiscoveredSitemap[];
}

function describe({ url, file, child }: FileEvent): DiscoveredSitemap {
  const type = file.isIndex ? "sitemap_index" : "sitemap";
  return { url, type, discovered_from: child.from, ...(child.lastmod && { last_modified: child.lastmod }) };
}

export class SitemapFiles implements Source<FoundFiles> {
  /** Exposed for the walk's roots and failures. */
  readonly walker: SitemapSource;

  constructor(services: SitemapServices, target: Target, refresh?: boolean) {
    const plan = {
      target,
      refresh,
      level: "normalized",
      discovers: true,
      typesOnly: true,
      onChange: "report",
    } as const;
    this.walker = new SitemapSource(services, plan);
  }

  get bytes(): number {
    return this.walker.bytes;
  }

  async *batches(call: Call, from?: Position, room?: () => number): AsyncGenerator<FoundFiles> {
    for await (const step of this.walker.batches(call, from, room)) {
      const found = step.kind === "file" ? [describe(step)] : [];
      yield { ...step, found, length: found.length, isPreliminary: false };
    }
  }

  coverage(): Coverage {
    return this.walker.coverage();
  }
}
