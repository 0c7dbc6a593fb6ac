// Which of a page's requests are made for it. Reading a page must change nothing on its site.

import { siteOf } from "../../base/urls.ts";
import { isAction } from "../../urls/unwanted.ts";
import type { PausedRequest } from "./tab.ts";

/** The others, such as images, media, fonts, beacons and prefetches, draw no text. */
const NEEDED_TYPES = new Set(["Document", "Script", "Stylesheet", "XHR", "Fetch", "Other"]);
const NEEDLESS_FILE = /\.(?:a?png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[to]tf|eot|mp[34]|m4[avs]|webm|og[gva]|wav|mov)$/i;
const TELEMETRY = /\/_?(?:cdn-cgi|analytics|telemetry|beacon|collect|track(?:ing)?|insights|vitals|rum)(?:[/.]|$)/i;
const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?$/i;
const MUTATION = /^\s*mutation\b[\w\s]*[({]/;
/** https://spec.graphql.org/October2021/#sec-Language.Source-Text */
const GRAPHQL_TOKEN = /"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n\r])*"|#[^\n\r]*|\w+|[^\s,]/gs;

/** The page's own host, with or without `www`, or one below it. */
export function isOfSite(url: URL, page: URL): boolean {
  return `.${siteOf(url.origin)}`.endsWith(`.${siteOf(page.origin)}`);
}

/** Whether every definition in a GraphQL document is a query or a fragment. */
function onlyReads(document: string): boolean {
  let [depth, isBetween, definitions] = [0, true, 0];
  for (const [token] of document.matchAll(GRAPHQL_TOKEN)) {
    if (token.startsWith("#")) continue;
    if (token === '"' || (isBetween && !/^(?:query|fragment|\{)$/.test(token))) return false;
    if (token === "{" || token === "(") depth++;
    else if ((token === "}" || token === ")") && --depth < 0) return false;
    isBetween = depth === 0 && token === "}";
    if (isBetween) definitions++;
  }
  return isBetween && definitions > 0;
}

/** One query, or a batch of them. One that is known only by its id may be a mutation. */
export function isGraphqlQuery(body: string, contentType: string): boolean {
  if (/^application\/graphql\s*(?:;|$)/i.test(contentType)) return onlyReads(body);
  // A server would read a form's fields out of what also parses as JSON.
  if (/form/i.test(contentType)) return false;
  try {
    const operations: { query?: unknown }[] = [JSON.parse(body)].flat();
    return operations.length > 0 && operations.every(({ query }) => typeof query === "string" && onlyReads(query));
  } catch {
    return false;
  }
}

/** A request that draws no text. It is dropped without a warning. */
export function isNeedless({ request, resourceType }: PausedRequest): boolean {
  const [headers, { pathname }] = [new Headers(request.headers), new URL(request.url)];
  // A service worker would stand between us and the site's next pages.
  if (headers.get("accept") === "text/event-stream" || headers.has("service-worker")) return true;
  if (request.method === "POST" && TELEMETRY.test(pathname)) return true;
  return !NEEDED_TYPES.has(resourceType) || NEEDLESS_FILE.test(pathname);
}

/** Why the request is not made, if it is not. The address guard and robots.txt have their say later. */
export function refusalOf({ request, resourceType }: PausedRequest, page: URL): string | undefined {
  const [url, headers, { method, postData = "" }] = [new URL(request.url), new Headers(request.headers), request];
  if (url.protocol !== "http:" && url.protocol !== "https:") return "Only http and https are read.";
  if (resourceType === "Document" && !isOfSite(url, page)) return "It is a frame of another site: read it by itself.";
  if (
    isAction(url.href) ||
    url.searchParams.has("_method") ||
    MUTATION.test(url.searchParams.get("query") ?? "") ||
    [...headers.keys()].some((name) => METHOD_OVERRIDE.test(name))
  )
    return "Such a request may change something on the site, and is never sent.";
  if (method === "GET" || (method === "POST" && isGraphqlQuery(postData, headers.get("content-type") ?? "")))
    return undefined;
  return `It is a ${method.slice(0, 20)} request, and only GET and GraphQL queries are sent.`;
}
