// Reduces the different spellings of a page's address to one key.
import { pathEndOf, siteOf } from "../base/urls.ts";

export const INDEX_FILE = /\/(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm)$/i;
const TRACKING =
  /^(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|[gdy]clid|[gw]braid|gad_\w+|(?:fb|msc?|tw|tt)cl(?:k?id)|msclkid|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|mkt_tok)(?:=|$)/i;
const SESSION = /^(?:phpsessid|jsessionid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid)(?:=|$)/i;
/** These names are also used for story ids and conference sessions, so the value must look random too. */
const LIKELY_SESSION = /^(?:_?sid|_?sess(?:ion)?[_-]?(?:id|key|token)?|s(?==[\da-f]{32}$))=(.{10,})$/i;
const LONG_ID = /^(?:(?=.*\d)[a-z\d]{16,}|[a-z]{26,})$/i;
const RANDOM = /^(?:[\da-f-]{36}|(?=.*[a-f])[\da-f]{8,}|(?:[a-z]*\d+(?=[a-z])){2}[a-z\d]*|[a-z\d]{20,})$/i;
const MIN_TOKEN_LENGTH = 8;
/** Java's `;jsessionid=…`, and the `/(S(…))/` of ASP.NET. */
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/\((?:[a-z]\([\w-]+\))+\)(?=\/)/gi;
/** A second `#` begins an anchor within the route's page. */
const ROUTE = /^#(?:!\/?|\/)[^#/][^#]*/;

/** Whether a run of letters and digits, or a UUID, looks drawn at random. */
export function isToken(word: string): boolean {
  return word.length >= MIN_TOKEN_LENGTH && /\d/.test(word) && RANDOM.test(word);
}

function isSession(parameter: string): boolean {
  const value = LIKELY_SESSION.exec(parameter)?.[1];
  if (value === undefined) return SESSION.test(parameter);
  return LONG_ID.test(value) || isToken(value) || value.split(/[-_.]/).some(isToken);
}

function tellsPagesApart(parameter: string): boolean {
  return parameter !== "" && !TRACKING.test(parameter) && !isSession(parameter);
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 ? url : url.slice(0, hash);
}

/** The fragment by which a script chooses a page, such as `#/guide` or `#!guide`. It is "" for the app's home. */
export function routeOf(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 ? "" : (ROUTE.exec(url.slice(hash))?.[0] ?? "");
}

/** Removes an anchor, but keeps a fragment that is a route. */
export function withoutAnchor(url: string): string {
  return url.includes("#") ? withoutFragment(url) + routeOf(url) : url;
}

/**
 * Docsify finds a heading by a query in the route, as in `#/guide?id=start`. Its anchors are stored with the `?id=`.
 */
export function isRouteQuery(anchor: string): boolean {
  return anchor.startsWith("?id=");
}

export function withAnchor(url: string, anchor: string): string {
  const escaped = encodeURI(anchor.toWellFormed());
  if (!isRouteQuery(anchor)) return `${url}#${escaped}`;
  return routeOf(url) ? url + escaped : `${url}#/${escaped}`;
}

/** A URL in normal form without its anchor, session ids and tracking parameters. The rest stays as written. */
export function tidied(url: string): string {
  return withoutSessionAndTracking(withoutFragment(url)) + routeOf(url);
}

function withoutSessionAndTracking(address: string): string {
  const mark = address.indexOf("?");
  const path = (mark < 0 ? address : address.slice(0, mark)).replace(SESSION_IN_PATH, "");
  if (mark < 0) return path;
  const query = address
    .slice(mark + 1)
    .split("&")
    .filter(tellsPagesApart)
    .join("&");
  return query ? `${path}?${query}` : path;
}

/**
 * Normalises escapes, which generators write differently. An escaped delimiter has its own meaning, so it stays
 * escaped.
 */
export function withPlainEscapes(url: string): string {
  if (!url.includes("%")) return url;
  return url.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~!'()*@,:|[\]-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** The host and path, without the scheme, `www`, query, index file name or final slash. */
export function pathKeyOf(url: string): string {
  return withPlainEscapes(siteOf(url.slice(0, pathEndOf(url)).replace(INDEX_FILE, "/")).replace(/\/$/, ""));
}

/**
 * A key that is equal for all spellings of one page: its host and path, its meaningful query parameters, and its route.
 */
export function pageKeyOf(address: string): string {
  const url = tidied(address);
  return pathKeyOf(url) + withPlainEscapes(url.slice(pathEndOf(url)));
}
