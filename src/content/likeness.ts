// Tells the pages of a site that is down, which all say the same, from those of a site that is up.
import { decoded } from "../base/url-text.ts";
import { pathStartOf } from "../base/urls.ts";

/** A number, an id such as a request's, spaces, or a slash, which is the home page's own address. */
const IGNORED = /[\s/]+|\b[a-f]*\d[\da-f-]*\b|\d+/gi;
const LINK_ADDRESS = /\]\([^)\s]*/g;

/** Equal for two pages whose Markdown differs only in numbers, in the addresses of links, or in their own address. */
export function likenessOf(markdown: string, url: string): number {
  const path = url.slice(pathStartOf(url));
  let text = markdown.replace(LINK_ADDRESS, "").replaceAll("\\", "");
  for (const own of [url, path, decoded(path), decoded(path).slice(1)])
    if (own.length > 2) text = text.replaceAll(own, "");
  return Number(Bun.hash(text.replace(IGNORED, "")) >> 11n);
}
