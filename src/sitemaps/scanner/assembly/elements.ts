// Turns tags into rows, and repairs damage where the meaning is certain.
import { BANG, byteAt, isSpace, LESS_THAN, skipSpace } from "./bytes";
import { finishRow, markAsOversized, ScannedField } from "./column";
import { closeRecord, recordTag, wantsDetails } from "./details";
import { openFeedField, openSitemapField, takeBase } from "./fields";
import { Name } from "./names";
import { hasOwnPrefix, isFeed, isRootName, RootFormat, root, tryAsRoot } from "./root";
import { depth, levelOfTag, nameAt, popTo, pushTag } from "./stack";
import { findAttribute, tag } from "./tag";
import {
  abandonValue,
  beginValue,
  endValue,
  field,
  forgetLoc,
  invalidateValue,
  isReading,
  lastByteOfValue,
  markAsChild,
  Rank,
  rankOfLoc,
  valueDepth,
} from "./value";
import { LOOKAHEAD } from "./window";

let isInEntry: bool = false;
let entryHasChildren: bool = false;
let entryPrefix: u64 = 0;

export function resetElements(): void {
  abandonValue();
  isInEntry = false;
  popTo(0);
}

/** Whether the next tag is a direct child of an open urlset, and no details are wanted. The fast path needs both. */
export function isBetweenUrls(): bool {
  return depth === 0 && root.format === RootFormat.Urlset && !root.isClosed && !wantsDetails;
}

function isEntryName(name: Name): bool {
  return isFeed() ? name === Name.Item : name === Name.Url || name === Name.Sitemap;
}

function isVoid(): bool {
  return tag.isSelfClosing || tag.name === Name.Void || (tag.name === Name.Link && findAttribute("href"));
}

function endEntry(): void {
  if (isInEntry) finishRow();
  isInEntry = false;
  closeRecord();
  popTo(0);
}

function beginEntry(isChild: bool): void {
  // An entry's tag written twice is one entry.
  const isDoubled = isInEntry && !entryHasChildren && rankOfLoc() === Rank.None;
  if (isDoubled) popTo(0);
  else endEntry();
  isInEntry = true;
  entryHasChildren = false;
  entryPrefix = tag.prefix;
  root.isClosed = false;
  if (isChild) markAsChild();
  if (wantsDetails) recordTag(0);
  pushTag();
}

function openEntry(): void {
  beginEntry(tag.name === Name.Sitemap);
  if (tag.isSelfClosing) endEntry();
  else if (isFeed()) takeBase(Rank.Fallback);
  else if (!opensWithTag()) beginValue(ScannedField.Loc, Rank.Guess, depth);
}

function opensWithTag(): bool {
  const next = skipSpace(tag.end, tag.nameStart + LOOKAHEAD - 2);
  return byteAt(next) === LESS_THAN && byteAt(next + 1) !== BANG;
}

/** An extension may have its own `url` element. That holds text, while an entry holds elements. */
function startsEntry(): bool {
  if (!isEntryName(tag.name)) return false;
  if (!isInEntry) return hasOwnPrefix() || (!isFeed() && depth === 0);
  if (tag.prefix !== entryPrefix) return false;
  return depth === 1 || (!isFeed() && opensWithTag());
}

/**
 * Handles a tag inside a value, other than the value's closing tag. Markup inside a title is skipped. A sitemap tag
 * means that the closing tag was left out. Any other tag may have split the value, so the value is discarded.
 */
function interruptValue(isOpening: bool): void {
  const isTitle = field === ScannedField.Title || field === ScannedField.MediaTitle;
  const isForeign = tag.name === Name.Unknown || tag.name >= Name.Page;
  if (isTitle && isForeign) return;
  // In a file that was cut and spliced, the next entry or the root's end follows half a value with no space between.
  const mayBeSplice = (isOpening && isEntryName(tag.name)) || isRootName(tag.name);
  if (isForeign || (mayBeSplice && !isSpace(lastByteOfValue()))) invalidateValue();
  const isEntryText = valueDepth === 1;
  if (!isForeign && !isEntryText) popTo(valueDepth - 1);
  endValue(!isFeed());
}

export function openTag(): void {
  if (root.format === RootFormat.None) {
    if (!tryAsRoot()) {
      if (!isVoid()) pushTag();
      return;
    }
    popTo(0);
  }
  if (isReading) interruptValue(true);
  if (startsEntry()) {
    openEntry();
    return;
  }
  if (isRootName(tag.name) && depth <= 1) {
    endEntry();
    root.isClosed = tag.isSelfClosing;
    return;
  }
  if (!isInEntry && depth === 0 && tag.name === Name.Loc && !isFeed() && hasOwnPrefix()) {
    beginEntry(root.format === RootFormat.Index);
  }
  if (isInEntry) {
    entryHasChildren = true;
    if (wantsDetails) recordTag(depth);
    if (isFeed()) openFeedField();
    else openSitemapField(entryPrefix);
  }
  if (!isVoid()) pushTag();
}

export function closeTag(): void {
  closeRecord();
  if (isReading) {
    if (levelOfTag() === valueDepth - 1) endValue(!isFeed());
    else interruptValue(false);
  }
  const level = levelOfTag();
  if (isInEntry && level <= 0 && isEntryName(tag.name)) {
    endEntry();
  } else if (level < 0 && root.format !== RootFormat.None && isRootName(tag.name)) {
    endEntry();
    root.isClosed = true;
  } else if (level > 0 || (level === 0 && !isInEntry)) {
    // The element around a stray location was closed after all, so the location belonged to it and not to the page.
    const wasContainer = isInEntry && level === 1 && (nameAt(1) === Name.Unknown || nameAt(1) === Name.News);
    if (wasContainer && !isFeed() && rankOfLoc() === Rank.Fallback) forgetLoc();
    popTo(level);
  }
}

export function skipLongTag(): void {
  if (isInEntry) markAsOversized();
}

/** An XML declaration: whatever came before it was not part of the document. */
export function onXmlDeclaration(): void {
  if (root.format === RootFormat.None) popTo(0);
}

/** An entry that is cut off by the end of the file counts only if its location was complete. */
export function endOfFile(): void {
  abandonValue();
  if (isInEntry && rankOfLoc() === Rank.Primary) endEntry();
}
