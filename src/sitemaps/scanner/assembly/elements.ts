// Turns tags into rows, and decides what damage can be forgiven with certainty.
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
  isReading,
  lastByteOfValue,
  markAsChild,
  Rank,
  rankOfLoc,
  spoilValue,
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

/** Whether the next tag stands directly in an open urlset, and only its entries' fields are wanted. */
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
  else if (!opensWithTag()) beginValue(ScannedField.Loc, Rank.StandIn, depth);
}

function opensWithTag(): bool {
  const next = skipSpace(tag.end, tag.nameStart + LOOKAHEAD - 2);
  return byteAt(next) === LESS_THAN && byteAt(next + 1) !== BANG;
}

/** An extension may have a `url` of its own; that one holds text, while an entry holds elements. */
function startsEntry(): bool {
  if (!isEntryName(tag.name)) return false;
  if (!isInEntry) return hasOwnPrefix() || (!isFeed() && depth === 0);
  if (tag.prefix !== entryPrefix) return false;
  return depth === 1 || (!isFeed() && opensWithTag());
}

/**
 * A tag other than the value's own closing tag has come. Markup inside a title is passed over. A sitemap's own tag
 * shows that the closing tag was left out. Any other may have split the value, which is then not to be trusted.
 */
function interruptValue(isOpening: bool): void {
  const isTitle = field === ScannedField.Title || field === ScannedField.MediaTitle;
  const isForeign = tag.name === Name.Unknown || tag.name >= Name.Page;
  if (isTitle && isForeign) return;
  // Where a file was cut and spliced, the next entry or the end follows the half value without a break.
  const mayBeSplice = (isOpening && isEntryName(tag.name)) || isRootName(tag.name);
  if (isForeign || (mayBeSplice && !isSpace(lastByteOfValue()))) spoilValue();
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
    // The element around a stray location was closed after all, so the location was that element's.
    const wasContainer = isInEntry && level === 1 && (nameAt(1) === Name.Unknown || nameAt(1) === Name.News);
    if (wasContainer && !isFeed() && rankOfLoc() === Rank.Fallback) forgetLoc();
    popTo(level);
  }
}

export function skipLongTag(): void {
  if (isInEntry) markAsOversized();
}

/** An XML declaration: whatever came before it was not part of the document. */
export function declaration(): void {
  if (root.format === RootFormat.None) popTo(0);
}

/** An entry that the end of the file cuts short counts only if its location was whole. */
export function endOfFile(): void {
  abandonValue();
  if (isInEntry && rankOfLoc() === Rank.Proper) endEntry();
}
