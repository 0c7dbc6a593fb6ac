import type { Call } from "../../base/call.ts";
import { PageDownloader } from "../../net/http/pages.ts";
import type { HttpServices, RequestContext } from "../../net/http/request-context.ts";
import type { Target } from "../../net/target.ts";
import type { FilterRules } from "../../schemas/rules.ts";
import { compilePatterns, type UrlMatcher } from "../../urls/patterns.ts";
import { LinkUrls } from "../source/link-urls.ts";
import { Crawl } from "./crawl.ts";
import { DEFAULT_MAX_PAGES } from "./limits.ts";
import { mayBeHtml, SiteLoader } from "./loader.ts";
import type { CrawledPage, CrawlPlan, PageLoader } from "./types.ts";

interface LinksRequest
  extends Partial<Pick<CrawlPlan<CrawledPage>, "directory" | "isDirectory" | "loader" | "maxPages">> {
  services: HttpServices;
  target: Target;
  rules?: Pick<Partial<FilterRules>, "include" | "exclude">;
  context(call: Call): RequestContext;
  isListed(url: string): boolean;
}

function matcherOf(patterns: string[] | undefined): UrlMatcher | undefined {
  return patterns?.length ? compilePatterns(patterns) : undefined;
}

/** Through the cache, so that a frontier, an outline and a search share their downloads. */
function loaderOf({ services, context }: LinksRequest): PageLoader<CrawledPage> {
  const obeysRobots = !services.ignoreRobots;
  const options = { prefers: "html", obeysRobots, usesCache: true, wantsBody: mayBeHtml } as const;
  const robotsAgent = obeysRobots ? services.userAgent : undefined;
  return new SiteLoader((call) => new PageDownloader(context(call), options), { robotsAgent });
}

export function linksOf(request: LinksRequest): LinkUrls {
  const {
    services,
    target,
    rules,
    directory,
    isDirectory,
    maxPages = DEFAULT_MAX_PAGES,
    loader = loaderOf(request),
  } = request;
  const [include, exclude] = [matcherOf(rules?.include), matcherOf(rules?.exclude)];
  const plan = {
    start: target.url,
    directory,
    isDirectory,
    loader,
    maxPages,
    include,
    exclude,
    atOnce: services.concurrency,
  };
  return new LinkUrls(new Crawl(plan), request.isListed);
}
