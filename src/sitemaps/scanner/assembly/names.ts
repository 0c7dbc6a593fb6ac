// Element names, known by a 64-bit key that ignores letter case.
import { CASE_BIT } from "./bytes";

export enum Name {
  Unknown,
  Urlset,
  SitemapIndex,
  Rss,
  Rdf,
  Channel,
  Feed,
  Url,
  Sitemap,
  Item,
  Loc,
  Lastmod,
  Changefreq,
  Priority,
  Image,
  Video,
  News,
  Title,
  PublicationDate,
  Link,
  Guid,
  Updated,
  Published,
  /** `html` and `body`. */
  Page,
  /** HTML elements in which a sitemap's tags are only quoted. */
  Quotation,
  /** Elements that never hold anything, whether or not they are closed. */
  Void,
}

const TABLE_BITS: u64 = 8;
const SLOT_SIZE: usize = 16;
const TABLE: usize = memory.data(i32(SLOT_SIZE << usize(TABLE_BITS)), 16);
const SPELLING: usize = memory.data(32);
const CASE_BITS: u64 = (~u64(0) / 0xff) * CASE_BIT;

/** An odd constant with well-mixed bits. */
export const MIXER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Equal for names that agree in length and in their first and last eight letters. The empty name is 0. */
export function keyOf(from: usize, to: usize): u64 {
  const length = u64(to - from);
  const head = load<u64>(from) | CASE_BITS;
  if (length < 8) return head & ((u64(1) << (length << 3)) - 1);
  return head * MIXER + (load<u64>(to - 8) | CASE_BITS) + length;
}

function slotOf(key: u64): usize {
  return TABLE + usize((key * MIXER) >> (64 - TABLE_BITS)) * SLOT_SIZE;
}

function nextSlot(slot: usize): usize {
  return TABLE + ((slot - TABLE + SLOT_SIZE) & ((SLOT_SIZE << usize(TABLE_BITS)) - 1));
}

export function nameOf(key: u64): Name {
  let slot = slotOf(key);
  while (load<u64>(slot) !== key && load<u64>(slot) !== 0) slot = nextSlot(slot);
  return load<i32>(slot, 8);
}

function define(name: Name, spellings: StaticArray<string>): void {
  for (let i = 0; i < spellings.length; i++) {
    const spelling = spellings[i];
    for (let at = 0; at < spelling.length; at++) store<u8>(SPELLING + at, spelling.charCodeAt(at));
    const key = keyOf(SPELLING, SPELLING + spelling.length);
    let slot = slotOf(key);
    while (load<u64>(slot) !== 0) slot = nextSlot(slot);
    store<u64>(slot, key);
    store<i32>(slot, name, 8);
  }
}

define(Name.Url, ["url"]);
define(Name.Loc, ["loc"]);
define(Name.Lastmod, ["lastmod"]);
define(Name.Changefreq, ["changefreq"]);
define(Name.Priority, ["priority"]);
define(Name.Link, ["link"]);
define(Name.Image, ["image"]);
define(Name.Video, ["video"]);
define(Name.News, ["news"]);
define(Name.Title, ["title"]);
define(Name.PublicationDate, ["publication_date"]);
define(Name.Urlset, ["urlset"]);
define(Name.SitemapIndex, ["sitemapindex"]);
define(Name.Sitemap, ["sitemap"]);
define(Name.Rss, ["rss"]);
define(Name.Rdf, ["rdf"]);
define(Name.Channel, ["channel"]);
define(Name.Feed, ["feed"]);
define(Name.Item, ["item", "entry"]);
define(Name.Guid, ["guid"]);
define(Name.Updated, ["updated", "modified"]);
define(Name.Published, ["pubdate", "published", "issued", "date"]);
define(Name.Page, ["html", "body"]);
define(Name.Quotation, ["script", "style", "template", "textarea", "pre", "code", "xmp"]);
define(Name.Void, ["br", "hr", "img", "meta", "input", "mobile", "enclosure"]);
