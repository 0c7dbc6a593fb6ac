// Splits a window into text, references, tags and sections.
import { AMPERSAND, BANG, byteAt, isLetter, LESS_THAN, matchesAt, QUESTION_MARK, SLASH, UNDERSCORE } from "./bytes";
import { ScannedField } from "./column";
import { closeTag, isBetweenUrls, onXmlDeclaration, openTag, skipLongTag } from "./elements";
import { referenceEnd, referenceValue } from "./references";
import { RootFormat, root } from "./root";
import { enterSection, MarkupSection, readSection, section } from "./sections";
import { readName, readRestOfTag, tag } from "./tag";
import { readUsualEntries } from "./usual";
import { addCharacter, addText, field, invalidateValue, wantsText } from "./value";
import { LOOKAHEAD, nextAngle, nextMark } from "./window";

let declaresEntities: bool = false;

export function resetTokenizer(): void {
  declaresEntities = false;
  enterSection(MarkupSection.None);
}

/** A bare ampersand and an unknown entity stay as they are written. */
function readReference(at: usize): usize {
  if (!wantsText()) return at + 1;
  const end = referenceEnd(at);
  const codePoint = end === 0 ? 0 : referenceValue(at, end);
  if (codePoint !== 0) {
    addCharacter(codePoint);
    return end + 1;
  }
  // The DTD would change this location's text, and we never expand its entities.
  if (end !== 0 && declaresEntities && field === ScannedField.Loc) invalidateValue();
  addText(at, at + 1);
  return at + 1;
}

function startSection(kind: MarkupSection, contentStart: usize): usize {
  enterSection(kind);
  return contentStart;
}

function readBang(at: usize): usize {
  if (matchesAt(at, "<!--")) return startSection(MarkupSection.Comment, at + 4);
  if (matchesAt(at, "<![cdata[")) return startSection(MarkupSection.Cdata, at + 9);
  if (matchesAt(at, "<!entity")) declaresEntities = true;
  // Inside the document this can only be a damaged comment or CDATA section.
  invalidateValue();
  return root.format === RootFormat.None ? startSection(MarkupSection.Declaration, at + 2) : at + 2;
}

/** An XML declaration often lacks its closing `?`, so any `>` ends an instruction before the root. */
function readInstruction(at: usize): usize {
  const isDeclaration = matchesAt(at, "<?xml");
  if (isDeclaration) {
    onXmlDeclaration();
    invalidateValue();
  }
  const endsAtAnyClose = isDeclaration || root.format === RootFormat.None;
  return startSection(endsAtAnyClose ? MarkupSection.Declaration : MarkupSection.Instruction, at + 2);
}

function readMarkup(at: usize, end: usize): usize {
  const next = byteAt(at + 1);
  const isClosing = next === SLASH;
  if (!isClosing && !isLetter(next) && next !== UNDERSCORE && next < 0x80) {
    if (next === BANG) return readBang(at);
    if (next === QUESTION_MARK) return readInstruction(at);
    if (field === ScannedField.Loc) invalidateValue();
    addText(at, at + 1);
    return at + 1;
  }
  const angle = nextAngle(at + 1);
  const isWhole = angle < end && angle - at < LOOKAHEAD;
  if (!isWhole) {
    if (angle - at >= LOOKAHEAD) skipLongTag();
    invalidateValue();
    return at + 1;
  }
  readName(isClosing ? at + 2 : at + 1);
  readRestOfTag(angle);
  if (isClosing) closeTag();
  else openTag();
  return tag.end;
}

/** Reads the tokens that begin before `limit`, and returns where the last one ended. */
export function tokenize(from: usize, limit: usize, end: usize): usize {
  let at = from;
  while (at < limit) {
    if (section !== MarkupSection.None) {
      at = readSection(at, limit, end);
      continue;
    }
    const mark = min(nextMark(at), limit);
    if (wantsText()) addText(at, mark);
    if (mark === limit) return limit;
    const byte = byteAt(mark);
    if (byte === LESS_THAN) {
      at = isBetweenUrls() ? readUsualEntries(mark, limit) : mark;
      if (at === mark) at = readMarkup(mark, end);
    } else if (byte === AMPERSAND) {
      at = readReference(mark);
    } else {
      addText(mark, mark + 1);
      at = mark + 1;
    }
  }
  return at;
}
