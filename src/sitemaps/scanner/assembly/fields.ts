// Which element inside an entry fills which field.
import { contains, matchesAt } from "./bytes";
import { ScannedField } from "./column";
import { Name } from "./names";
import { hasOwnPrefix } from "./root";
import { depth, isInside, nameAt } from "./stack";
import { attribute, findAttribute, tag } from "./tag";
import { beginValue, Rank, takeAttribute } from "./value";

/** The entry itself is the only open element. */
const IN_ENTRY: i32 = 1;

function read(field: ScannedField, rank: Rank): void {
  if (!tag.isSelfClosing) beginValue(field, rank, depth + 1);
}

function openExtensionField(): void {
  const parent = nameAt(depth - 1);
  if (tag.name === Name.Title) {
    if (parent === Name.News) read(ScannedField.Title, Rank.Primary);
    else if (parent === Name.Video) read(ScannedField.MediaTitle, Rank.Primary);
    else if (parent === Name.Image) read(ScannedField.MediaTitle, Rank.Fallback);
  } else if (tag.name === Name.PublicationDate && parent === Name.News) {
    read(ScannedField.Published, Rank.Primary);
  } else if (tag.name === Name.Loc && hasOwnPrefix() && !isInside(Name.Image) && !isInside(Name.Video)) {
    // This is the page's own location, if the element around it turns out never to be closed.
    read(ScannedField.Loc, Rank.Fallback);
  }
}

export function openSitemapField(entryPrefix: u64): void {
  if (depth > IN_ENTRY) {
    openExtensionField();
  } else if (tag.prefix === entryPrefix || hasOwnPrefix()) {
    if (tag.name === Name.Loc) read(ScannedField.Loc, Rank.Primary);
    else if (tag.name === Name.Lastmod) read(ScannedField.Lastmod, Rank.Primary);
    else if (tag.name === Name.Changefreq) read(ScannedField.Changefreq, Rank.Primary);
    else if (tag.name === Name.Priority) read(ScannedField.Priority, Rank.Primary);
  }
}

export function takeBase(rank: Rank): void {
  if (findAttribute("xml:base")) takeAttribute(ScannedField.Base, rank);
}

/** https://www.rfc-editor.org/rfc/rfc4287#section-4.2.7 */
function openAtomLink(): void {
  if (findAttribute("rel") && !matchesAt(attribute.valueStart, "alternate")) return;
  const isPage = !findAttribute("type") || contains(attribute.valueStart, attribute.valueEnd, "html");
  takeBase(Rank.Primary);
  if (findAttribute("href")) takeAttribute(ScannedField.Loc, isPage && hasOwnPrefix() ? Rank.Primary : Rank.Fallback);
}

function isPermalink(): bool {
  return !(findAttribute("ispermalink") && matchesAt(attribute.valueStart, "false"));
}

export function openFeedField(): void {
  if (depth > IN_ENTRY) return;
  if (tag.name === Name.Link && findAttribute("href")) openAtomLink();
  else if (tag.name === Name.Link) read(ScannedField.Loc, hasOwnPrefix() ? Rank.Primary : Rank.Guess);
  else if (tag.name === Name.Guid && isPermalink()) read(ScannedField.Loc, Rank.Guess);
  else if (tag.name === Name.Title) read(ScannedField.Title, hasOwnPrefix() ? Rank.Primary : Rank.Fallback);
  else if (tag.name === Name.Updated) read(ScannedField.Lastmod, Rank.Primary);
  else if (tag.name === Name.Published) read(ScannedField.Lastmod, Rank.Fallback);
}
