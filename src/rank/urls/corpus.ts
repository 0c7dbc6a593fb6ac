import { DAY } from "../../base/dates/calendar.ts";
import { startOf } from "../../base/dates/dates.ts";
import { decoded } from "../../base/url-text.ts";
import { pathEndOf, pathStartOf } from "../../base/urls.ts";
import { Editions, FIELD_BITS, FIELD_MASK, Field, PathLayout, Prior } from "../words/editions.ts";
import { languageInHost, languageInQuery } from "../words/languages.ts";
import { signsIn } from "../words/signs.ts";
import { FILLER_WORDS } from "../words/word-lists.ts";
import { WordReader } from "../words/word-reader.ts";
import { withRoom } from "./columns.ts";
import { Vocabulary } from "./vocabulary.ts";

const LATER_PAGE = /[?&](?:page|paged|offset|start)=\d/i;
/** The part of a host that is no subdomain: all of an address, or the registered name. */
const DOMAIN = /^[\d.]+$|^[^.]*$|(?:^|\.)[^.]+\.(?:(?:com?|org|net|gov|ac|edu)\.)?[^.]+$/;

/** The bit of `segmentEnds` for a segment that ends after this many words of the path; 0 beyond their reach. */
export function segmentEndBit(words: number): number {
  return words > 0 && words <= 16 ? 1 << (words - 1) : 0;
}

/**
 * Every page as a run of tokens, with a few numbers beside it. There is no inverted index: one pass over the tokens
 * of a million pages takes a fraction of the time that building one would, and it sees the order of the words.
 */
export class Corpus {
  size = 0;
  readonly reader = new WordReader();
  readonly vocabulary = new Vocabulary();
  readonly editions = new Editions();
  /** Words with an id below this are fillers. */
  readonly fillers: number;
  tokens = new Uint32Array(1024);
  /** Page `id` has the tokens from `spans[2 * id]` up to `spans[2 * id + 1]`. */
  spans = new Uint32Array(256);
  editionIds = new Uint16Array(128);
  priors = new Uint8Array(128);
  /** Days since 1970, or 0. */
  days = new Uint16Array(128);
  /** Bit `n` is set if a segment of the page's path ends with its word number `n`, counted from 0. */
  segmentEnds = new Uint16Array(128);
  /** The words of the first page's registered name, without its ending. */
  siteName: string[] = [];
  private tokenCount = 0;
  private readonly layout = new PathLayout();
  private site = { prefix: "\0", subdomain: "", language: "" };

  constructor() {
    this.write(FILLER_WORDS, 0, FILLER_WORDS.length, Field.Name);
    this.fillers = this.vocabulary.size;
    this.vocabulary.resetCounts();
    this.tokenCount = 0;
  }

  get bytes(): number {
    const columns = [this.tokens, this.spans, this.editionIds, this.priors, this.days, this.segmentEnds];
    return columns.reduce((sum, column) => sum + column.byteLength, this.vocabulary.bytes);
  }

  add(url: string, date: string): void {
    const id = this.size++;
    if (id === this.priors.length) this.grow();
    if (!url.startsWith(this.site.prefix)) this.enterSite(url);
    const { site, layout } = this;
    const [pathStart, pathEnd] = [site.prefix.length - 1, pathEndOf(url)];
    const path = decoded(url.slice(pathStart, pathEnd));
    layout.read(path);
    this.spans[2 * id] = this.tokenCount;
    if (site.subdomain !== "") {
      this.write(site.subdomain, 0, site.language.length, Field.LanguageSubdomain);
      this.write(site.subdomain, site.language.length, site.subdomain.length, Field.Subdomain);
    }
    const firstWord = this.tokenCount;
    for (let i = 0; i < layout.count; i++) {
      this.write(path, layout.starts[i], layout.starts[i + 1] - 1, layout.fields[i]);
      this.segmentEnds[id] |= segmentEndBit(this.tokenCount - firstWord);
    }
    if (pathEnd < url.length) this.addQuery(url.slice(pathEnd));
    this.spans[2 * id + 1] = this.tokenCount;
    this.editionIds[id] = this.editions.idOf(layout, layout.language || site.language);
    this.priors[id] = layout.prior;
    this.days[id] = date === "" ? 0 : Math.min(Math.max(startOf(date) / DAY, 0), 0xffff);
  }

  /** Leaves the page without words, so that nothing matches it. */
  clear(id: number): void {
    this.spans[2 * id + 1] = this.spans[2 * id];
  }

  hasTitle(id: number): boolean {
    const end = this.spans[2 * id + 1];
    return end > this.spans[2 * id] && (this.tokens[end - 1] & FIELD_MASK) === Field.Title;
  }

  addTitle(id: number, title: string): void {
    const [start, end] = [this.spans[2 * id], this.spans[2 * id + 1]];
    // A page's tokens stay together, so those of an earlier page move to the end.
    if (end !== this.tokenCount) {
      this.tokens = withRoom(this.tokens, this.tokenCount + end - start);
      this.tokens.copyWithin(this.tokenCount, start, end);
      this.spans[2 * id] = this.tokenCount;
      this.tokenCount += end - start;
    }
    this.write(title, 0, title.length, Field.Title);
    for (const sign of signsIn(title)) this.writeSign(sign);
    this.spans[2 * id + 1] = this.tokenCount;
  }

  private addQuery(written: string): void {
    const query = decoded(written);
    const language = languageInQuery(query);
    const onlyNamesLanguage = language !== "" && this.layout.language === "" && !query.includes("&");
    this.layout.language ||= language;
    // On a site of #/routes or index.php?title=… the query is all the name there is.
    const field = query[0] === "#" || this.layout.count === 0 ? Field.Name : Field.Query;
    this.write(query, 0, query.length, onlyNamesLanguage ? Field.Edition : field);
    if (LATER_PAGE.test(query)) this.layout.prior = Prior.LaterPage;
  }

  private write(text: string, from: number, to: number, field: Field): void {
    const { reader, vocabulary } = this;
    if (this.tokenCount + to - from > this.tokens.length)
      this.tokens = withRoom(this.tokens, this.tokenCount + to - from);
    for (let at = from; at < to; ) {
      at = reader.read(text, at, to);
      if (reader.length === 0) return;
      this.tokens[this.tokenCount++] = (vocabulary.add(reader.units, reader.length) << FIELD_BITS) | field;
    }
  }

  private writeSign(sign: string): void {
    const units = Uint16Array.from(sign, (character) => character.charCodeAt(0));
    this.tokens = withRoom(this.tokens, this.tokenCount + 1);
    this.tokens[this.tokenCount++] = (this.vocabulary.add(units, units.length) << FIELD_BITS) | Field.Title;
  }

  private enterSite(url: string): void {
    const prefix = url.slice(0, pathStartOf(url) + 1);
    const host = prefix.slice(prefix.indexOf(":") + 3, -1);
    const name = host.replace(/^www\.|:\d+$/g, "");
    const subdomain = name.replace(DOMAIN, "");
    if (this.size === 1)
      this.siteName = this.reader.words(/[^.]*[a-z][^.]*/.exec(name.slice(subdomain.length))?.[0] ?? "");
    this.site = { prefix, subdomain, language: subdomain === "" ? "" : languageInHost(host) };
  }

  private grow(): void {
    this.priors = withRoom(this.priors, this.size);
    this.editionIds = withRoom(this.editionIds, this.priors.length);
    this.days = withRoom(this.days, this.priors.length);
    this.segmentEnds = withRoom(this.segmentEnds, this.priors.length);
    this.spans = withRoom(this.spans, 2 * this.priors.length);
  }
}
