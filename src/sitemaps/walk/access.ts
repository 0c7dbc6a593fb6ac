import type { Call } from "../../base/call.ts";
import { type ContextOptions, RequestContext } from "../../net/http/request-context.ts";
import type { FileSource } from "./files.ts";
import type { SitemapServices, WalkPlan } from "./plan.ts";
import { SiteFiles } from "./site-files.ts";

/** What one call needs to open a site's files. */
export interface Access {
  context: RequestContext<SitemapServices>;
  files: FileSource;
}

export function accessTo(
  services: SitemapServices,
  plan: WalkPlan,
  call: Call,
  freshness: ContextOptions["freshness"],
): Access {
  const context = new RequestContext(services, call, {
    credentials: plan.target.credentials,
    reroute: plan.reroute,
    freshness,
  });
  const site = new SiteFiles(context, plan.level);
  return { context, files: plan.files?.(context, site) ?? site };
}
