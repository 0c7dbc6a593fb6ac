/** Only what would otherwise be read as markup: needless backslashes cost a reader more than they save. */
const INLINE_MARKUP = /`|\*(?! )|(?<! )\*|\\(?=[!-/:-@[-`{-~])|<(?=[a-zA-Z/!])|\](?=\()|(?<![\p{L}\p{N}_])_+(?=\S)/gu;
const MAY_BE_MARKUP = /[`*\\<\]_]/;
const BLOCK_MARKUP = /^(?:#{1,6} |[-+*] |>|~~~|---|===)/;
/** A longer run of underscores is a line to write on. */
const MAX_ESCAPED_RUN = 8;
/** Millions of short strings take several times the memory of their text. */
export const PIECES_PER_CHUNK = 4096;

export function escapeText(text: string): string {
  if (!MAY_BE_MARKUP.test(text)) return text;
  // `replace` would hold all its matches at once, which may be millions.
  let [escaped, pieces, end] = ["", [] as string[], 0];
  for (const { 0: markup, index } of text.matchAll(INLINE_MARKUP)) {
    if (markup.length > MAX_ESCAPED_RUN) continue;
    pieces.push(text.slice(end, index), `\\${markup[0]}`.repeat(markup.length));
    end = index + markup.length;
    if (pieces.length >= PIECES_PER_CHUNK) [escaped, pieces] = [escaped + pieces.join(""), []];
  }
  return escaped + pieces.join("") + text.slice(end);
}

export function escapeLineStart(text: string): string {
  return BLOCK_MARKUP.test(text) ? `\\${text}` : text;
}

/** Makes Markdown safe between the square brackets of a link. Pairs of them are valid as they stand. */
export function escapeLabel(label: string): string {
  if (!/[[\]]/.test(label) || !/[[\]]/.test(label.replace(/\[[^[\]]*(?<!\\)\]/g, ""))) return label;
  return label.replace(/(?<!\\)[[\]]/g, "\\$&");
}

/** An address as it stands between the round brackets of a link. */
export function linkTarget(url: string): string {
  if (!/[() |]/.test(url)) return url;
  // One pair of round brackets is valid as it stands, and common in addresses.
  const unsafe = /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(url) ? /[ |]/g : /[() |]/g;
  return url.replace(unsafe, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A link, whose label is already Markdown. */
export function link(label: string, url: string): string {
  return `[${escapeLabel(label)}](${linkTarget(url)})`;
}

/** Backticks enough to enclose `code`. */
function fenceFor(code: string, shortest: number): string {
  let length = shortest;
  if (code.includes("`")) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

export function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

export function codeBlock(code: string, language: string): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}
