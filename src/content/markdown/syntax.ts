import { collectNowAndThen } from "../../base/memory.ts";

/** Only what would otherwise be read as markup: needless backslashes cost a reader more than they save. */
const INLINE_MARKUP = new RegExp(
  [
    /`|\*(?!\s)|(?<!\s)\*|(?<![\p{L}\p{N}\p{M}_])_+(?=[^\s_])|~(?=~)|(?<=~)~/u,
    // An escape or a line break, and the middle of a link.
    /\\(?=[!-/:-@[-`{-~\n])|\](?=\()/u,
    // A tag or an address. Without its link, what follows the text may begin with a letter too.
    /<(?=[a-zA-Z/!?]|\S$|[^\s<>@]{1,64}@)/u,
    /&(?=#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,31};)/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);
const MAY_BE_MARKUP = /[`*\\<\]_~&]/;
/** For each sign that works in pairs, where it could open and where it could close. */
const PAIRS = [
  ["`", /`[^`]/, /`/g],
  ["*", /\*[^\s*]/, /[^\s*]\*/g],
  // Before a word it always counts as paired, since simple readers of Markdown drop it there.
  ["_", /(?<![\p{L}\p{N}_])_+[^\s_]/u, /[^\s_]_+(?![\p{L}\p{N}_])|(?<=_)[\p{L}\p{N}]/gu],
] as const;
const MAY_START_BLOCK = /^[-#+*>`_=|:[\d]/;
const STARTS_BLOCK = /^(?:(?:#{1,6}|[-+*])(?: |$)|>|```|[-*_][-*_ ]+$)/;
/** It would make a heading or a table of the line before. */
const UNDERLINE = /^(?:=+$|[|: ]*-[-|: ]*$)/;
/** The label of a link's definition may go on in the next line. */
const DEFINITION = /^\[[^[\]]*(?:\]:|\]\(|\\|$)/;
const LIST_NUMBER = /^\d{1,9}(?=[.)](?: |$))/;
/** Millions of short strings take several times the memory of their text. */
export const PIECES_PER_CHUNK = 4096;

interface Surroundings {
  /** The characters beside the text. */
  before: string;
  after: string;
  /** The signs that need no escape here. */
  unpaired: string;
}

const IN_BRACKETS: Surroundings = { before: "[", after: "]", unpaired: "" };

export function mayBeMarkup(text: string): boolean {
  return MAY_BE_MARKUP.test(text);
}

/** The signs of which a paragraph has no pair, as in `*.txt`. */
export function unpairedSigns(paragraph: string): string {
  let signs = "";
  for (const [sign, opening, closing] of PAIRS) {
    const first = paragraph.includes(sign) ? paragraph.search(opening) : -1;
    closing.lastIndex = first + 1;
    if (first < 0 || !closing.test(paragraph)) signs += sign;
  }
  return signs;
}

export function escapeText(text: string, { before, after, unpaired }: Surroundings = IN_BRACKETS): string {
  if (!mayBeMarkup(text)) return text;
  // `replace` would hold all its matches at once, which may be millions.
  let [escaped, pieces, end] = ["", [] as string[], 0];
  for (const { 0: markup, index } of (before + text + after).matchAll(INLINE_MARKUP)) {
    const start = index - before.length;
    if (start < 0 || start >= text.length || unpaired.includes(markup[0])) continue;
    pieces.push(text.slice(end, start), `\\${markup[0]}`.repeat(markup.length));
    end = start + markup.length;
    collectNowAndThen();
    if (pieces.length >= PIECES_PER_CHUNK) [escaped, pieces] = [escaped + pieces.join(""), []];
  }
  return escaped + pieces.join("") + text.slice(end);
}

/** Keeps the first text of a line from starting a block. `wholeLine` gives the line without its escapes. */
export function escapeLineStart(text: string, wholeLine: () => string, isContinuation: boolean): string {
  if (!MAY_START_BLOCK.test(text)) return text;
  const line = wholeLine();
  const number = LIST_NUMBER.exec(line)?.[0];
  if (number) return isContinuation && Number(number) !== 1 ? text : `${number}\\${text.slice(number.length)}`;
  return STARTS_BLOCK.test(line) || (isContinuation ? UNDERLINE : DEFINITION).test(line) ? `\\${text}` : text;
}

/** Makes escaped text safe between the square brackets of a link. Pairs of them are valid as they stand. */
export function escapeLabel(label: string): string {
  if (!/[[\]]/.test(label) || !/[[\]]/.test(label.replace(/\\./g, "").replace(/\[[^[\]]*\]/g, ""))) return label;
  return label.replace(/\\.|[[\]]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** An address as it stands between the round brackets of a link. */
export function linkTarget(url: string): string {
  if (!/[() |\\;]/.test(url)) return url;
  // One pair of round brackets is valid as it stands, and common in addresses.
  const unsafe = /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(url) ? /[ |\\]/g : /[() |\\]/g;
  const encoded = url.replace(unsafe, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return encoded.replace(/&(?=#?\w+;)/g, "&amp;");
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
