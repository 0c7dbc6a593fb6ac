// Follows a page's main part for as long as it is short, to tell whether its text is missing or still to come.

import { decodeText, nameSet, type Tag } from "../markup/tag.ts";

/** Characters. A longer main part is whole, whatever else it waits for. */
const MAX_UNFINISHED = 500;
const FEW_WORDS = 150;

const MARGINS = nameSet("nav header footer aside dialog");
const HEADINGS = nameSet("h1 h2 h3");
/** In these, a bare "Loading" is a subject and no state. */
const NAMING = nameSet("h1 h2 h3 h4 a li td th dt code pre button option");
const SLOTS = nameSet("div section article ul ol tbody");
const MEDIA = nameSet("img video audio canvas iframe embed object form");
const LOADING_WORD =
  "(?:loading|fetching|please wait|one moment|chargement|cargando|carregando|caricamento|(?:wird )?geladen|lädt|laden|загрузка|読み込み中|加载中|로딩 ?중)";
const BARE_LOADING = new RegExp(`^${LOADING_WORD}(?:,? please wait)?[.!]?$`, "i");
export const LOADING_LINE = new RegExp(`^(?:\\S+ )?${LOADING_WORD}.{0,40}(?:\\.\\.\\.|…)$`, "i");
const PLACEHOLDER_CLASS = /(?:^|[\s_-])(?:spinner|skeleton|shimmer|loader|loading)(?:$|[\s_-])/i;
const HIDDEN_CLASS = /(?:^|\s)(?:hidden|hide|d-none|is-hidden|htmx-indicator)(?:\s|$)/;
const TEMPLATE_FIELD = /\{\{[^{}]{1,80}\}\}/g;
const LOADS_AT_ONCE = /(?:^|,)\s*load\b/;

function isHidden(tag: Tag): boolean {
  return (
    tag.attribute("hidden") !== undefined ||
    /display\s*:\s*none/.test(tag.attribute("style") ?? "") ||
    HIDDEN_CLASS.test(tag.attribute("class") ?? "")
  );
}

/** An element that is open, and how many of its name are. */
interface Within {
  name: string;
  depth: number;
}

/** It is `main`, or on a page without that, all but the menus, the header and the footer. */
export class MainPart {
  length = 0;
  /** Its first runs of text, one a line. */
  opening = "";
  /** Pictures and forms make a page without text whole. */
  hasMedia = false;
  #headingLength = 0;
  #templateLength = 0;
  #hasLoadingLine = false;
  #hasPlaceholder = false;
  #hasEmptySlot = false;
  #asksForPart = false;
  #hasHeaderProse = false;
  #main: Within | undefined;
  #hasMain = false;
  /** A margin, or what is hidden. */
  #skipped: Within | undefined;
  #naming: string | undefined;
  /** The last tag, if it opened an element that a script could fill, and no text has come since. */
  #slot: string | undefined;

  get #isFollowed(): boolean {
    return this.isShort && (!this.#hasMain || this.#main !== undefined);
  }

  get #hasBody(): boolean {
    return this.length > this.#headingLength;
  }

  get isShort(): boolean {
    return this.length <= MAX_UNFINISHED;
  }

  get isEmpty(): boolean {
    // Some small apps put all that they have into a header.
    return (this.length === 0 && (this.#hasMain || !this.#hasHeaderProse)) || this.isUnfilled;
  }

  get hasFewWords(): boolean {
    return this.length < FEW_WORDS;
  }

  get saysLoading(): boolean {
    return (this.#hasLoadingLine && this.isShort) || (this.#hasPlaceholder && !this.#hasBody);
  }

  /** It has a heading at most, and a place for the rest. */
  get isUnfilled(): boolean {
    return !this.#hasBody && this.#hasEmptySlot && !this.hasMedia;
  }

  /** Much of its text is fields such as `{{ title }}`, which a script is to fill in. */
  get isTemplate(): boolean {
    return this.#templateLength > this.length / 3;
  }

  /** By htmx, as soon as the page has loaded. */
  get asksForPart(): boolean {
    return this.#asksForPart;
  }

  /** A heading and some text, and no place for more. */
  get looksWhole(): boolean {
    return this.#headingLength > 0 && this.#hasBody && !this.#hasEmptySlot && !this.#hasPlaceholder;
  }

  open(tag: Tag): void {
    const { name } = tag;
    if (name === "main" && !this.#hasMain) this.#beginMain(name);
    else if (!this.#isFollowed) return;
    else if (!this.#hasMain && name !== "a" && tag.attribute("role") === "main") this.#beginMain(name);
    else if (name === this.#main?.name) this.#main.depth++;
    if (this.#skipped) {
      if (name === this.#skipped.name) this.#skipped.depth++;
      this.#hasHeaderProse ||= name === "p" && this.#skipped.name === "header";
    } else if (MARGINS.has(name) && !(name === "header" && this.#main)) this.#skipped = { name, depth: 1 };
    else this.#enter(tag);
  }

  #beginMain(name: string): void {
    this.#main = { name, depth: 1 };
    this.#hasMain = true;
    this.length = this.#headingLength = this.#templateLength = 0;
    this.hasMedia = this.#hasLoadingLine = this.#hasPlaceholder = this.#hasEmptySlot = this.#asksForPart = false;
    this.#skipped = this.#naming = undefined;
    this.opening = "";
  }

  #enter(tag: Tag): void {
    const { name } = tag;
    if (NAMING.has(name) && !HEADINGS.has(this.#naming ?? "")) this.#naming = name;
    this.hasMedia ||= MEDIA.has(name);
    const isBox = SLOTS.has(name) || name === "p" || name === "span" || name.includes("-");
    const isSlot = name.includes("-") || name === "main" || (SLOTS.has(name) && tag.attribute("id") !== undefined);
    this.#slot = isSlot ? name : undefined;
    if (!isBox || !tag.hasAttributes) return;
    this.#asksForPart ||= LOADS_AT_ONCE.test(tag.attribute("hx-trigger") ?? tag.attribute("data-hx-trigger") ?? "");
    const isPlaceholder = tag.attribute("aria-busy") === "true" || PLACEHOLDER_CLASS.test(tag.attribute("class") ?? "");
    if (isHidden(tag) && name !== "p") this.#skipped = { name, depth: 1 };
    else this.#hasPlaceholder ||= isPlaceholder;
  }

  /** `start` is at the first character that is no space. */
  add(html: string, start: number, end: number): void {
    if (this.#skipped || !this.#isFollowed) return;
    const text = html.slice(start, end).trimEnd();
    this.#slot = undefined;
    this.length += text.length;
    this.opening += `${text.slice(0, MAX_UNFINISHED)}\n`;
    if (HEADINGS.has(this.#naming ?? "")) this.#headingLength += text.length;
    if (text.length > 80 || this.#naming === "code" || this.#naming === "pre" || this.#naming === "button") return;
    if (text.includes("{{")) this.#templateLength += text.match(TEMPLATE_FIELD)?.join("").length ?? 0;
    const line = decodeText(text);
    this.#hasLoadingLine ||= LOADING_LINE.test(line) || (!this.#naming && BARE_LOADING.test(line));
  }

  close(name: string): void {
    if (!this.#isFollowed) return;
    this.#hasEmptySlot ||= name === this.#slot && !this.#skipped;
    if (name === this.#naming) this.#naming = undefined;
    if (name === this.#skipped?.name && --this.#skipped.depth === 0) this.#skipped = undefined;
    if (name === this.#main?.name && --this.#main.depth === 0) this.#main = undefined;
  }
}
