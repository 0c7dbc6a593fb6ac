import { Call } from "../../src/base/call.ts";
import { PageDownloader, type PageOptions } from "../../src/net/http/pages.ts";
import { RequestContext } from "../../src/net/http/request-context.ts";
import type { Json, Scout } from "../support/scout.ts";

export const contextOf = ({ services }: Scout, call = new Call()) =>
  new RequestContext(services, call, { freshness: { since: call.startedAt, revalidate: false } });

export function pagesOf(scout: Scout, options: Partial<PageOptions> = {}, call?: Call) {
  const pages = new PageDownloader(contextOf(scout, call), { prefers: "html", obeysRobots: true, ...options });
  return (url: string, request?: Json): Promise<Json> => pages.download(url, request);
}

export const textOf = ({ bytes }: Json) => Buffer.from(bytes).toString();
