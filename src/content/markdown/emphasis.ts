// Keeps only the marks of emphasis that a renderer will read as such, and not show as stars.
// https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run

import type { Emphasis, Piece } from "./piece.ts";

/** Renderers differ on whether symbols are punctuation, so each test takes the less convenient view. */
const [ENDS_WITH_SIGN, STARTS_WITH_SIGN] = [/[\p{P}\p{S}]$/u, /^[\p{P}\p{S}]/u];
const NOT_OF_WORD = /[\s\p{P}$+<=>^`|~]/u;
const [LAST_SIGNS, FIRST_SIGNS] = [/(?<=[\p{L}\p{N}\p{M}])[\p{P}\p{S} ]+$/u, /^[\p{P}\p{S} ]+(?=[\p{L}\p{N}])/u];
const MAX_MOVED = 12;

type Mark = Piece & { emphasis: Emphasis };

function endsWord(piece: Piece | undefined): boolean {
  return piece !== undefined && !NOT_OF_WORD.test(piece.text.slice(-1));
}

function startsWord(piece: Piece | undefined): boolean {
  return piece !== undefined && !NOT_OF_WORD.test(piece.text[0]);
}

/** `**Note:**Text` is not bold, but `**Note**:Text` is. */
function moveSignsOut(marks: Mark[], before: Piece, after: Piece): void {
  if (marks.every(({ kind }) => kind === "close") && startsWord(after)) {
    const signs = LAST_SIGNS.exec(before.text.slice(-MAX_MOVED))?.[0] ?? "";
    [before.text, after.text] = [before.text.slice(0, before.text.length - signs.length), signs + after.text];
  } else if (marks.every(({ kind }) => kind === "open") && endsWord(before)) {
    const signs = FIRST_SIGNS.exec(after.text.slice(0, MAX_MOVED))?.[0] ?? "";
    [before.text, after.text] = [before.text + signs, after.text.slice(signs.length)];
  }
}

/** Judges marks that stand in a row. No verdict relies on another mark's staying, so one pass is enough. */
function judge(marks: Mark[], before: Piece | undefined, after: Piece | undefined, open: Set<Emphasis>): void {
  for (let index = 0; index < marks.length; index++) {
    const { kind, text, emphasis } = marks[index];
    const isAlike = (other: Mark): boolean => other.text[0] === text[0];
    if (kind === "close") {
      const followsSign = ENDS_WITH_SIGN.test(before?.text.slice(-2) ?? "") || !marks.slice(0, index).every(isAlike);
      emphasis.isDropped ||= followsSign && startsWord(after);
      open.delete(emphasis);
      continue;
    }
    const precedesSign = STARTS_WITH_SIGN.test(after?.text ?? "") || !marks.slice(index).every(isAlike);
    const touchesClose = marks.some((other) => other.kind === "close" && isAlike(other) && !other.emphasis.isDropped);
    const isSpaced = index === 0 && (before?.text.endsWith(" ") ?? true);
    const wouldClose = !isSpaced && text[0] === "*" && [...open].some(({ isInRunOfThree }) => isInRunOfThree);
    emphasis.isDropped = (precedesSign && endsWord(before)) || touchesClose || wouldClose;
    open.add(emphasis);
  }
  const stars = marks.filter(({ kind, text }) => kind === "open" && text[0] === "*");
  if (stars.length > 1) for (const { emphasis } of stars) emphasis.isInRunOfThree = true;
}

/** Nearly every mark stands alone, with a space or the line's end on its outer side. */
function isPlainlyRead(pieces: Piece[], index: number): boolean {
  const { kind } = pieces[index];
  if (kind === "open") return index === 0 || pieces[index - 1].text.endsWith(" ");
  return kind !== "close" || index === pieces.length - 1 || pieces[index + 1].text[0] === " ";
}

/** Sets `isDropped` on the emphasis that cannot be written. */
export function settleEmphasis(pieces: Piece[]): void {
  if (pieces.every((_, index) => isPlainlyRead(pieces, index))) return;
  const open = new Set<Emphasis>();
  for (let start = 0; start < pieces.length; start++) {
    if (!pieces[start].emphasis) continue;
    let end = start + 1;
    while (pieces.at(end)?.emphasis) end++;
    const [before, marks, after] = [
      start ? pieces[start - 1] : undefined,
      pieces.slice(start, end) as Mark[],
      pieces.at(end),
    ];
    if (before?.kind === "text" && after?.kind === "text") moveSignsOut(marks, before, after);
    judge(marks, before, after, open);
    start = end;
  }
}
