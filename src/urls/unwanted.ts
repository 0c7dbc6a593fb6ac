// Recognises, by its address alone, a link that a crawl must not request.

import { pathEndOf, pathStartOf } from "../base/urls.ts";

function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|")})`;
}

const ASSET_EXTENSION = new RegExp(
  `\\.${anyOf(`
    a?png jpe?g gif webp avif svgz? ico bmp tiff? heic psd eps
    css [mc]?js (?:css|js)\\.map wasm woff2? ttf otf eot
    mp[34g] m4[av] mpeg mov avi mkv webm wmv flv og[gva] opus wav flac aac swf
    zip tar t?gz t?bz2 t?xz zst 7z rar jar war whl deb rpm apk dmg msi exe iso`)}$`,
  "i",
);
/** Pages are named after libraries and files too: `/wiki/Node.js`, `/tags/vue.js`, `/wiki/File:Map.png`. */
const NAMED_AFTER_A_FILE = /\/(?:wiki|tags?|topics?|packages?|blob)\/(?:.*\/)?[^/]+\.js$|\/[a-z]+:[^/]+$/i;

const SIGN_OUT = "(?:log|sign)[-_]?(?:out|off)";
const ADD_TO = "(?:add|remove)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wish[-_]?list|compare|favou?rites)";
const CHANGE = anyOf(
  "delete remove destroy (?:up|down|un)?vote (?:un)?like (?:un)?follow (?:un)?subscribe flag cancel",
);
const CART = anyOf("cart basket bag wish[-_]?list compare");
const CART_ACTION = anyOf("add remove delete update change clear empty");
const PATH_END = "(?:\\.(?:php|aspx?|jsp|do|action|cgi))?/?";

const ACTION_PATH = new RegExp(
  [
    `/(?:${SIGN_OUT}|unsubscribe|sessions?/destroy)(?:/(?:confirm|all|[^/?]*\\d[^/?.]*))?${PATH_END}(?:\\?|$)`,
    `/${ADD_TO}(?:${PATH_END}$|/|(?:\\.\\w+)?\\?)`,
    `/${CART}/${CART_ACTION}(?:[-_]?(?:item|product))?(?:[/?.]|$)`,
    `/${CART}${PATH_END}\\?(?:.*&)?(?:${CART_ACTION}=|\\w+=${CART_ACTION}(?:&|$))`,
    // A bare verb is often the name of a manual's page, so the path must also have an id or a query.
    `/\\d+/${CHANGE}${PATH_END}(?:\\?|$)`,
    `/${CHANGE}(?:/\\d+/?(?:\\?|$)|${PATH_END}\\?)`,
    "[/=]special(?::|%3a)userlogout",
  ].join("|"),
  "i",
);
const ACTION_QUERY = new RegExp(
  [
    `[?&](?:${SIGN_OUT}|${ADD_TO}|remove[-_]item|delete|unsubscribe|_wpnonce)(?:[=&]|$)`,
    `[?&](?:action|act|do|op|cmd|mode|task|route)=(?:[\\w/.]*[/.])?(?:${SIGN_OUT}|${ADD_TO}|${CHANGE}|add|buy_now|(?:un)?watch|purge|rollback)(?:&|$)`,
  ].join("|"),
  "i",
);
/** In these directories, a path such as `logout` is the topic of a page and not an action. */
const MANUAL =
  /^[^?]*\/(?:docs?|documentation|reference|guides?|manual|tutorials?|learn|help|blog|wiki|commands)\/[^?:]*(?:\?|$)/i;

/** An image, a style sheet, a script, a font, a recording or an archive. */
export function isAsset(url: string): boolean {
  const path = url.slice(pathStartOf(url), pathEndOf(url));
  return ASSET_EXTENSION.test(path) && !NAMED_AFTER_A_FILE.test(path);
}

/** Requesting it may change something: log out, fill a cart, delete or vote. */
export function isAction(url: string): boolean {
  const path = url.slice(pathStartOf(url));
  return (ACTION_PATH.test(path) && !MANUAL.test(path)) || (path.includes("?") && ACTION_QUERY.test(path));
}
