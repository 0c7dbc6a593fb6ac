import picomatch from "picomatch";
import { type Glob, STAR, spellings } from "./syntax.ts";

/** Whether a glob matches `text` from `start` on. */
export type GlobMatcher = (text: string, start: number) => boolean;
/** Whether a match may stop at `end`. */
export type Ending = (text: string, end: number) => boolean;

/** What stands between two stars: one expression for each length that its choices have, shortest first. */
type Piece = { length: number; expression: RegExp }[];

/** Keeps a piece, once escaped, under picomatch's limit on the length of its input. */
const MOST_CHARACTERS = 8000;

/**
 * Matches the pieces between stars from left to right, each as early as it can end, so no star is ever tried twice.
 * `ending` judges a glob without stars. Undefined if a group holds a star, or a piece has too many choices.
 */
export function matchByPieces(glob: Glob, ending: Ending): GlobMatcher | undefined {
  const texts = splitAtStars(glob).map(spellings);
  if (!texts.every(isSmall)) return undefined;
  const head = compilePiece(texts[0], "iy");
  if (texts.length === 1) return (text, start) => matchesWhole(head, text, start, ending);

  const middle = texts.slice(1, -1).map((choices) => compilePiece(choices, "gi"));
  const tail = compilePiece(texts[texts.length - 1], "iy");
  return (text, start) => {
    let at = endOfHead(head, text, start);
    for (let index = 0; index < middle.length && at >= 0; index++) at = earliestEnd(middle[index], text, at);
    return at >= 0 && endsWith(tail, text, at);
  };
}

function isSmall(choices: string[] | undefined): choices is string[] {
  return choices !== undefined && choices.join().length <= MOST_CHARACTERS;
}

function splitAtStars(glob: Glob): Glob[] {
  const pieces: Glob[] = [[]];
  for (const part of glob) {
    if (part === STAR) pieces.push([]);
    else pieces[pieces.length - 1].push(part);
  }
  return pieces;
}

function compilePiece(choices: string[], flags: string): Piece {
  const byLength = Map.groupBy(new Set(choices), (choice) => choice.length);
  const piece = Array.from(byLength, ([length, texts]) => {
    const escaped = texts.map(escapeSyntax).join();
    const { output } = picomatch.parse(texts.length > 1 ? `{${escaped}}` : escaped);
    return { length, expression: new RegExp(output, flags) };
  });
  return piece.sort((a, b) => a.length - b.length);
}

/** picomatch drops or merges some backslash escapes, but hands `\uXXXX` on as it is. */
function escapeSyntax(text: string): string {
  return text.replace(/[^a-z\d]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function test(expression: RegExp, text: string, at: number): boolean {
  expression.lastIndex = at;
  return expression.test(text);
}

function matchesWhole(piece: Piece, text: string, start: number, ending: Ending): boolean {
  for (const { length, expression } of piece) {
    if (ending(text, start + length) && test(expression, text, start)) return true;
  }
  return false;
}

function endOfHead(piece: Piece, text: string, start: number): number {
  for (const { length, expression } of piece) {
    if (length === 0 || test(expression, text, start)) return start + length;
  }
  return -1;
}

function earliestEnd(piece: Piece, text: string, from: number): number {
  let end = -1;
  for (const { expression } of piece) {
    if (test(expression, text, from) && (end < 0 || expression.lastIndex < end)) end = expression.lastIndex;
  }
  return end;
}

function endsWith(piece: Piece, text: string, from: number): boolean {
  for (const { length, expression } of piece) {
    if (length === 0 || (text.length - length >= from && test(expression, text, text.length - length))) return true;
  }
  return false;
}
