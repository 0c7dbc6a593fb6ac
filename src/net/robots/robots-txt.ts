// Downloads robots.txt, and decides what each kind of failure means.

import { firstBytes } from "../../base/bytes/chunks.ts";
import { decoderFor } from "../../base/bytes/decode.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_ROBOTS_BYTES, MAX_SITEMAP_BYTES, tooLarge } from "../../base/limits.ts";
import { advice, robotsOverride } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { SiteResponse } from "../client.ts";
import { isTransientStatus } from "../failures.ts";
import { botCheckIn } from "../http/bot-check.ts";
import type { Cacheable } from "../http/cache.ts";
import type { RequestContext } from "../http/request-context.ts";
import { followRedirects, type Hop } from "../redirects.ts";
import { parseRobots, type RobotsFile } from "./rules.ts";

/** Parsed rules take several times the room of their text. */
const BYTES_PER_CHARACTER = 12;

interface Found {
  /** Empty if the site has no robots.txt, or if the download failed. */
  file: RobotsFile;
  isFound: boolean;
  /** The file is longer than the limit, so its last rules and sitemaps are unknown. */
  isCut?: boolean;
  /** Why there is no file. */
  failure?: ScoutError;
}

export interface RobotsTxt extends Found {
  url: string;
  /** The rules are unknown, so nothing may be taken as allowed. */
  isUnavailable: boolean;
}

function absent(url: string, failure: ScoutError): Found {
  return { file: parseRobots("", url), isFound: false, failure };
}

/** https://www.rfc-editor.org/rfc/rfc9309#section-2.3.1 */
function meansNoRules({ details: { status, reason } }: ScoutError): boolean {
  return reason === "redirect" || (status !== undefined && status < 500 && !isTransientStatus(status));
}

async function read(response: SiteResponse, url: string): Promise<Cacheable<Hop<Found>>> {
  const { headers, body, redirect, failure } = response;
  if (failure) throw (await botCheckIn(response, url)) ?? failure;
  if (redirect) return { value: { redirect }, bytes: 0 };
  const limitError = (): Error => tooLarge("robots.txt", MAX_SITEMAP_BYTES, "The site must shorten it.");
  const content = new Unpacked(body, headers.get("content-encoding") ?? undefined, MAX_SITEMAP_BYTES, limitError);
  const bytes = await firstBytes(content, MAX_ROBOTS_BYTES + 1);
  if (content.isCut) throw new ScoutError("UPSTREAM_ERROR", "The file arrived cut short. Try again later.");
  // Drop a line that the limit cuts, since half a rule would match other URLs than the whole one.
  const lastLineEnd = Math.max(bytes.lastIndexOf("\n"), bytes.lastIndexOf("\r"));
  const isCut = bytes.length > MAX_ROBOTS_BYTES;
  const whole = isCut ? bytes.subarray(0, lastLineEnd + 1) : bytes;
  const text = decoderFor(whole, undefined, "xml").decode(whole);
  const isFound = !/^\s*</.test(text) || /^[ \t]*(?:user-agent|sitemap)[ \t]*:/im.test(text);
  const arrived = { file: parseRobots(text, url), isFound, isCut: isCut && isFound };
  return { value: { arrived }, bytes: BYTES_PER_CHARACTER * text.length };
}

async function download(origin: string, context: RequestContext, maxWaitMs?: number): Promise<RobotsTxt> {
  const url = context.reroute(`${origin}/robots.txt`);
  let lastHop = url;
  const found = await followRedirects(url, async (hop, chain) => {
    lastHop = hop;
    const copy = await context.download<Hop<Found>>({
      kind: "robots",
      url: hop,
      chain,
      maxWaitMs,
      accept: "text/plain, */*;q=0.5",
      // A 403 means that there are no rules, whatever its page says.
      readsFailure: (status) => status === 503,
      read: (response) => read(response, hop),
      recover: (error) =>
        error instanceof ScoutError && meansNoRules(error) ? { arrived: absent(hop, error) } : undefined,
    });
    context.use(copy);
    return "redirect" in copy.value ? { redirect: context.reroute(copy.value.redirect) } : copy.value;
  }).catch((error: unknown) => {
    context.call.signal.throwIfAborted();
    const failure = ScoutError.from(error);
    if (failure.details.reason === "private_address" && lastHop === url) throw failure;
    return absent(url, failure);
  });
  return { ...found, url, isUnavailable: found.failure !== undefined && !meansNoRules(found.failure) };
}

/** Remembers each origin's file for one call, so that discovery and the crawl share one result. */
const BY_CONTEXT = new WeakMap<RequestContext, Map<string, Promise<RobotsTxt>>>();

/** Downloads once for each context. It rejects only if the call is cancelled or the origin may not be contacted. */
export function robotsTxtOf(origin: string, context: RequestContext, maxWaitMs?: number): Promise<RobotsTxt> {
  const ofContext = BY_CONTEXT.getOrInsertComputed(context, () => new Map());
  return ofContext.getOrInsertComputed(origin, () => download(origin, context, maxWaitMs));
}

export function robotsUnavailable({ url, failure }: RobotsTxt, remedy: string): ScoutError {
  if (failure?.details.reason === "blocked") return failure;
  const message = `${failure?.marked} Without ${url} it is unknown what may be crawled. ${remedy}`;
  const { reason: cause, ...details } = failure?.details ?? {};
  return new ScoutError("UPSTREAM_ERROR", message, {
    ...details,
    reason: "robots_unavailable",
    cause,
    robots_url: url,
  });
}

/** Throws if robots.txt forbids the page, and otherwise gives the milliseconds to keep between pages. */
export function permitPage(url: string, robots: RobotsTxt, userAgent: string): number {
  if (robots.isUnavailable) throw robotsUnavailable(robots, "The page was not requested.");
  const rules = robots.file.forAgent(userAgent);
  const refused = rules.refusal(url);
  if (!refused) return (rules.crawlDelay ?? 0) * 1000;
  const rule = shortened(refused.rule);
  const message = `${robots.url} forbids ${shortened(url)} by "${rule}" on line ${refused.line}. Choose another page. ${advice(`A person can still ask for this one with ${robotsOverride()}.`)}`;
  throw new ScoutError("UPSTREAM_ERROR", message, {
    reason: "robots_disallowed",
    rule,
    line: refused.line,
    robots_url: robots.url,
  });
}
