import querystring from "node:querystring";

/** Decodes percent escapes. A malformed escape does not stop the others from being decoded. */
export function decoded(text: string): string {
  return text.includes("%") ? querystring.unescape(text).normalize() : text;
}

/** A copy that does not keep alive the large string that `slice` was cut from. */
export function detached(slice: string): string {
  return Buffer.from(slice).toString();
}
