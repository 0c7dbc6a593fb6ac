// The files that CSS names. https://www.w3.org/TR/css-syntax-3/#tokenization

export interface StyleAddress {
  href: string;
  start: number;
  /** It names another style sheet. */
  isImport: boolean;
}

const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?`;
/** An escape, a comment, and rules and properties whose addresses no browser of today requests. */
const INERT = String.raw`\\[^]|/\*[^]*?(?:\*/|$)|@(?:namespace|supports|(?:-moz-)?document)\b[^;{]*|behavior\s*:[^;{}]*`;
/** What gives the next value its meaning: an import, a custom property, or a place in `image-set()`. */
const LEAD = String.raw`@import\s*|(?<![\w-])--[\w-]+\s*:\s*|image-set\(\s*|\dx\s*,\s*`;
const BARE_URL = String.raw`[^\s)\\]*(?:\\[^][^\s)\\]*)*`;
const TOKEN = new RegExp(String.raw`${INERT}|(${LEAD})?(?:\burl\(\s*(${STRING}|${BARE_URL})|(${STRING}))`, "gi");
const MAY_NAME_A_FILE = /url\(|@import|image-set\(/i;
/** Fonts for Internet Explorer and for the first iPhones, which old style sheets still name. */
const RETIRED_FONT = /^[^?#]*\.eot(?:[?#]|$)/i;
const SVG_FONT_FORMAT = /^\s*\)\s*format\(\s*["']?svg/i;

function unescaped(value: string): string {
  const text = /^["']/.test(value) ? value.slice(1, -1) : value;
  return text.replace(/\\(?:([\da-f]{1,6})\s?|\n|(.))/gi, (_, hex, character = "") =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : character,
  );
}

export function addressesInStyles(css: string): StyleAddress[] {
  if (!MAY_NAME_A_FILE.test(css)) return [];
  const addresses: StyleAddress[] = [];
  for (const { 0: token, 1: lead = "", 2: url, 3: string, index: start } of css.matchAll(TOKEN)) {
    const isCustom = lead.startsWith("--");
    const value = url ?? (lead && !isCustom ? string : undefined);
    if (!value || /^["']?data:/i.test(value)) continue;
    const [href, end] = [unescaped(value).trim(), start + token.length];
    // A relative address in a custom property is resolved wherever that is used.
    if (isCustom && !/^(?:\/|https?:)/i.test(href)) continue;
    if (RETIRED_FONT.test(href) || SVG_FONT_FORMAT.test(css.slice(end, end + 40))) continue;
    addresses.push({ href, start, isImport: lead.startsWith("@") });
  }
  return addresses;
}
