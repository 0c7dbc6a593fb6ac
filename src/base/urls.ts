// Small facts about URLs that several folders need.

/** Accepts any text, because it also cleans invalid URLs for error messages. */
export function withoutCredentials(url: string): string {
  return url.replace(/^((?:[a-z][a-z\d+.-]*:)?\/\/)[^/?#\\]*@/i, "$1");
}

/** The address to request: in normal form, without credentials or a fragment. */
export function addressOf(url: string | URL): string {
  const address = new URL(url);
  address.username = address.password = address.hash = "";
  return address.href;
}

/** Where the path of a URL in normal form begins. */
export function pathStartOf(url: string): number {
  return url.indexOf("/", "https://".length);
}

/** Where the path of a URL in normal form ends: at its query, its route fragment or its end. */
export function pathEndOf(url: string): number {
  const query = url.indexOf("?");
  const fragment = url.indexOf("#");
  return Math.min(query < 0 ? url.length : query, fragment < 0 ? url.length : fragment);
}

/** The origin of a URL that is in normal form, without parsing it. */
export function originOf(url: string): string {
  return url.slice(0, pathStartOf(url));
}

/**
 * The host without `www`. An origin shares this with its twins: the same host with or without `www`, over http or
 * https.
 */
export function siteOf(origin: string): string {
  return origin.replace(/^https?:\/\/(?:www\.)?/, "");
}

/** Returns a function that moves URLs from the site of `from`, on any of its twins, to the origin of `to`. */
export function originRewriter(from: string, to: string): (url: string) => string {
  const site = siteOf(originOf(from));
  const origin = originOf(to);
  return (url) => (siteOf(originOf(url)) === site ? origin + url.slice(originOf(url).length) : url);
}

/** Truncates a URL for use in a message. */
export function shortened(url: string, length = 200): string {
  return url.length > length ? `${url.slice(0, length).toWellFormed()}…` : url;
}
