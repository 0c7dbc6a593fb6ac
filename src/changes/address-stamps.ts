// The parts of an address that change without an edit: cache stamps, digests and tokens.

import { originOf, pathStartOf, siteOf } from "../base/urls.ts";
import { isWebAddress } from "../content/markup/addresses.ts";
import { tidied, withoutFragment } from "../urls/names.ts";

/** A token for one visit, or a time in seconds or milliseconds. These are stamps in any address. */
const VISIT_PARAMETER = /^(?:(?:_wp)?nonce=|_?csrf\w*=|(?:v|_|cb)=1\d{9}(?:\d{3})?$)/i;
/** These are stamps only in the address of a file. In that of a page they may choose the page. */
const CACHE_PARAMETER =
  /^(?:(?:v|ver|version|rev|t|ts|time(?:stamp)?|_|cb|cache\w*|hash|h|itok|expires|signature|key-pair-id|x-(?:amz|goog)-[\w-]+)=|[\da-f.]+$)/i;
const NAMES_A_FILE = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i;
/** The version of a download is the news, and no stamp. */
const NAMES_A_DOWNLOAD = /\.(?:exe|msi|dmg|pkg|deb|rpm|apk|jar|zip|gz|xz|iso)$/i;
const RELEASE_PARAMETER = /^(?:v|ver|version)=\d+\.\d/i;
/** Beside a name or as a folder. One that is all of a file's name may be all that tells it from another. */
const HEX_DIGEST =
  /[-_.#](?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?=[-_./]|$)|\/(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,}(?=\/.)/g;
/** One short digest in forty has no letter. It is told from a date, and from an id by the dot before it. */
const DIGEST_OF_DIGITS = /\.(?!(?:19|20)\d\d[01]\d)\d{8}(?=\.\w+$)/;
/** In the query of an image service: a file's name with a digest, or the id of a deployment. */
const DIGEST_IN_QUERY = /[-_.](?=\d*[a-f])[\da-f]{8,}(?=\.\w+(?:&|$))|(?<=(?:^|&)dpl=)[^&]*/g;
/** As Vite and its like write one. */
const BUNDLER_DIGEST =
  /(?<=\/(?:assets|_astro|_app|_nuxt|_next)\/.*)[-.](?=[\w-]{0,7}[A-Z])[\w-]{8}(?:_\w{5,8})?(?=\.\w+$)/;

function isStamp(parameter: string, path: string): boolean {
  if (VISIT_PARAMETER.test(parameter)) return true;
  if (NAMES_A_DOWNLOAD.test(path) && RELEASE_PARAMETER.test(parameter)) return false;
  return NAMES_A_FILE.test(path) && CACHE_PARAMETER.test(parameter);
}

/** An address without what only tells one build or one visit from another. On the page's own site, just its path. */
export function plainAddress(url: string, ownSites: string[]): string {
  const address = tidied(url);
  const fragment = url.slice(withoutFragment(url).length);
  if (!isWebAddress(address)) return url;
  const [path, query = ""] = address.slice(pathStartOf(address)).split(/\?(.*)/s);
  const kept = query
    .replace(DIGEST_IN_QUERY, "")
    .split("&")
    .filter((parameter) => parameter && !isStamp(parameter, path));
  const origin = ownSites.includes(siteOf(originOf(address))) ? "" : originOf(address);
  const name = path.replace(HEX_DIGEST, "").replace(DIGEST_OF_DIGITS, "").replace(BUNDLER_DIGEST, "");
  return origin + name + (kept.length > 0 ? `?${kept.join("&")}` : "") + fragment.replace(HEX_DIGEST, "");
}
