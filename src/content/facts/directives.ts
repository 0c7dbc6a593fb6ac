// What a page can declare in its headers as well as in its markup: robots rules, a canonical address and a refresh.
import { Addresses, isWebAddress } from "../markup/addresses.ts";
import type { PageFacts, PageSignals } from "./types.ts";

/** Before a colon, any other word names a crawler. */
const RULE_WITH_VALUE = /^(?:max-[\w-]+|unavailable_after)$/;
/** https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps */
const REFRESH = /^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))/is;

/**
 * Whether the value of a robots meta tag or an `X-Robots-Tag` header has this rule for every crawler, or for Google's.
 * https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag
 */
export function forbids(rules: string, wanted: "noindex" | "nofollow"): boolean {
  let crawler = "googlebot";
  return rules
    .toLowerCase()
    .split(",")
    .some((part) => {
      const [, label, rule] = /^\s*(?:([a-z][\w-]*)\s*:)?(.*)/s.exec(part) as RegExpExecArray;
      if (RULE_WITH_VALUE.test(label ?? "")) return false;
      crawler = label ?? crawler;
      return crawler === "googlebot" && (rule.split(/[\s;]/).includes(wanted) || rule.trim() === "none");
    });
}

/** A refresh that leads to another page than `url`. */
export function refreshOf(content: string, url: string, addresses: Addresses): PageSignals["refresh"] {
  const [, delay, ...quoted] = REFRESH.exec(content) ?? [];
  const href = quoted.find(Boolean);
  const target = href && addresses.resolve(href);
  const isElsewhere = isWebAddress(target) && target.split("#", 1)[0] !== url.split("#", 1)[0];
  return isElsewhere ? { url: target, seconds: Number.parseFloat(delay as string) || 0 } : undefined;
}

/** A refresh without delay is a redirect. Any other is a link. */
export function addRefresh({ signals, links }: PageFacts, refresh: PageSignals["refresh"]): void {
  if (!refresh) return;
  signals.refresh = refresh;
  if (refresh.seconds < 1) signals.redirectsTo = refresh.url;
  else links.push({ url: refresh.url, element: "meta", isNofollow: false, label: "", line: 0 });
}

/** Headers arrive as Latin-1, while servers write addresses in UTF-8. */
function asUtf8(header: string): string {
  return Buffer.from(header, "latin1").toString();
}

/** https://www.rfc-editor.org/rfc/rfc8288#section-3 */
function canonicalsIn(link: string, addresses: Addresses): string[] {
  const isCanonical = (parameters: string): boolean =>
    /;\s*rel\s*=\s*(?:"[^"]*)?\bcanonical\b/i.test(parameters) && !/;\s*hreflang\s*=/i.test(parameters);
  return [...link.matchAll(/<([^<>]*)>([^<]*)/g)]
    .filter(([, , parameters]) => isCanonical(parameters))
    .map(([, href]) => addresses.resolve(asUtf8(href)))
    .filter(isWebAddress);
}

/** The facts with what the answer's headers add to them. */
export function withHeaders(facts: PageFacts, headers: Headers, url: string): PageFacts {
  const [link, robots, refresh] = [headers.get("link"), headers.get("x-robots-tag"), headers.get("refresh")];
  if (!link && !robots && !refresh) return facts;
  const [signals, addresses] = [{ ...facts.signals }, new Addresses(url)];
  const whole = { ...facts, links: [...facts.links], signals };
  if (link) signals.canonicals = [...signals.canonicals, ...canonicalsIn(link, addresses)];
  if (robots && forbids(robots, "noindex")) signals.noindexBy = "header";
  if (robots && forbids(robots, "nofollow")) signals.isNofollow = true;
  if (refresh) addRefresh(whole, refreshOf(asUtf8(refresh), url, addresses));
  return whole;
}
