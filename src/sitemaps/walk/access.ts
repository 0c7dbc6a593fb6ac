import type { Call } from "../../base/call.ts";
import { Visit, type VisitOptions } from "../../net/http/visit.ts";
import type { FileSource } from "./files.ts";
import type { SitemapServices, WalkPlan } from "./plan.ts";
import { SiteFiles } from "./site-files.ts";

/** One call's way to a site's files. */
export interface Access {
  visit: Visit<SitemapServices>;
  files: FileSource;
}

export function accessTo(
  services: SitemapServices,
  plan: WalkPlan,
  call: Call,
  freshness: VisitOptions["freshness"],
): Access {
  const visit = new Visit(services, call, { credentials: plan.target.credentials, reroute: plan.reroute, freshness });
  const site = new SiteFiles(visit, plan.level);
  return { visit, files: plan.files?.(visit, site) ?? site };
}
