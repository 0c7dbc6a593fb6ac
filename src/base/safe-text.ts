// Escapes a site's text so that it cannot control a terminal or run as a formula in a spreadsheet.

/** Control codes other than tabs and line breaks, and the marks that reorder what is shown. */
const UNSAFE = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
/** JSON escapes the other control codes by itself. */
const RAW_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const ONE_URL = /^https?:\/\/\S*$/;

export function safeText(text: string): string {
  return text.replace(UNSAFE, "\ufffd");
}

/** The first UTF-8 bytes of the non-ASCII characters in `UNSAFE`. */
const UNSAFE_PREFIXES = [[0xc2], [0xe2, 0x80], [0xe2, 0x81]].map((bytes) => Uint8Array.from(bytes));

/** Percent-encodes the unsafe characters in URLs, one a line. Input given as bytes must have no ASCII control codes. */
export function safeUrls(lines: string | Uint8Array): string | Uint8Array {
  if (typeof lines === "string") return lines.replace(UNSAFE, encodeURIComponent);
  const bytes = Buffer.from(lines.buffer, lines.byteOffset, lines.length);
  return UNSAFE_PREFIXES.some((lead) => bytes.includes(lead)) ? safeUrls(bytes.toString()) : lines;
}

export function safeLine(text: string): string {
  return safeText(text.replace(/[\t\r\n]+/g, " "));
}

/** Escapes the unsafe characters in JSON text, without changing its value. */
export function safeJson(json: string): string {
  return json.replace(RAW_IN_JSON, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** https://owasp.org/www-community/attacks/CSV_Injection */
export function csvCell(value: unknown): string {
  if (value === undefined) return "";
  const written = typeof value === "object" ? JSON.stringify(value) : String(value);
  const text = safeLine(ONE_URL.test(written) ? written.replace(UNSAFE, encodeURIComponent) : written);
  const inert = /^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(text) ? `'${text}` : text;
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
