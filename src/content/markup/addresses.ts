import { originOf, pathEndOf, pathStartOf } from "../../base/urls.ts";

/** Characters that a URL keeps as they are in its path, its query and its fragment. */
const PLAIN = /^[\w\-.~/?#&=+,;@!$*()%]*$/;
/** An origin that is in its normal form, and the slash after it. */
const PLAIN_ORIGIN = /^https?:\/\/(?:(?!xn--)[a-z\d-]{1,63}\.){1,9}[a-z]{2,63}\//;
/** Segments that step through the path, also when percent-encoded. */
const DOT_SEGMENT = /(?:^|\/)(?:\.|%2e)/i;
const FOLLOWABLE = /^(?:https?|mailto|tel|ftp):/;
/** The base is repeated in every link. */
const MAX_BASE_LENGTH = 2000;

function parsed(href: string, base?: string): string | undefined {
  const url = URL.parse(href, base);
  if (url?.username || url?.password) url.username = url.password = "";
  return url && FOLLOWABLE.test(url.protocol) ? url.href : undefined;
}

/** A browser sends a link's query in the encoding of the page. https://url.spec.whatwg.org/#query-state */
function withEncodedQuery(href: string, encoding: string): string {
  return href.replace(/^([^?#]*\?)([^#]*)/, (whole, path: string, query: string) => {
    if (!/\P{ASCII}/u.test(query)) return whole;
    // Few pages need the encoders, so they are loaded only now. The first module adds the Asian ones to the second.
    require("@exodus/bytes/encoding.js");
    return path + require("@exodus/bytes/whatwg.js").percentEncodeAfterEncoding(encoding, query.trim(), " \"#'<>");
  });
}

export function isWebAddress(url: string | undefined): url is string {
  return url?.startsWith("http") === true;
}

/** Resolves a page's addresses as `URL` does, which is too slow to call for each of them. */
export class Addresses {
  /** Without its fragment. */
  readonly base: string;
  readonly #origin: string;
  readonly #directory: string;
  readonly #legacyEncoding: string | undefined;

  /** `baseHref` is that of the page's `<base>`. */
  constructor(url: string, baseHref?: string, encoding = "utf-8") {
    this.#legacyEncoding = encoding.startsWith("utf-") ? undefined : encoding;
    const declared = baseHref === undefined ? undefined : parsed(baseHref, url);
    const base = isWebAddress(declared) && declared.length <= MAX_BASE_LENGTH ? declared : (parsed(url) ?? url);
    this.base = base.split("#", 1)[0];
    this.#origin = isWebAddress(this.base) ? originOf(this.base) : "";
    this.#directory = this.base.slice(0, this.base.lastIndexOf("/", pathEndOf(this.base) - 1) + 1);
  }

  /** The absolute form of an address that a reader could follow: never `javascript:` or `data:`, nor with credentials. */
  resolve(href: string): string | undefined {
    const joined = this.#origin && this.#joined(href);
    return joined || parsed(this.#legacyEncoding ? withEncodedQuery(href, this.#legacyEncoding) : href, this.base);
  }

  #joined(href: string): string | undefined {
    const origin = this.#origin;
    let start = this.#directory;
    let rest = href;
    if (href[0] === "#") start = this.base;
    else if (href[0] === "/" && href[1] !== "/") start = origin;
    else if (href[origin.length] === "/" && href.startsWith(origin))
      [start, rest] = [origin, href.slice(origin.length)];
    else if (PLAIN_ORIGIN.test(href)) {
      const pathStart = pathStartOf(href);
      [start, rest] = [href.slice(0, pathStart), href.slice(pathStart)];
    } else {
      for (; rest.startsWith("../"); rest = rest.slice(3)) {
        if (start.length - 1 > pathStartOf(start)) start = start.slice(0, start.lastIndexOf("/", start.length - 2) + 1);
      }
      if (!href || href[0] === "/" || href[0] === "?") return undefined;
    }
    return PLAIN.test(rest) && !DOT_SEGMENT.test(rest) ? start + rest : undefined;
  }
}
