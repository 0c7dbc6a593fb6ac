import { checkCount } from "../limits.ts";
import { Addresses, isWebAddress } from "../markup/addresses.ts";
import { decodeText, nameSet, type Tag } from "../markup/tag.ts";
import { type TokenReader, tokenize } from "../markup/tokenizer.ts";
import { addRefresh, refreshOf } from "./directives.ts";
import { Head } from "./head.ts";
import { problemWithAddress } from "./invalid-address.ts";
import { lineCounter } from "./lines.ts";
import { ResourceReader } from "./resources.ts";
import { caption, titleOf } from "./title.ts";
import type { InvalidAddress, PageFacts, PageLink, PageSignals, Wants } from "./types.ts";
import { VisibleText } from "./visible-text.ts";

const NEXT_PAGE = /(?:^|\s)next(?:\s|$)/i;
const NOFOLLOW = /\bnofollow\b/i;
const WORD_PARTS = nameSet("b i em strong wbr mark sub sup code");

interface FoundLink {
  element: string;
  start: number;
  isNofollow: boolean;
  href: string;
  text: string;
  /** For a link without text, the label of its picture. */
  spareLabel?: string;
}

function foundIn(tag: Tag, href: string, spareLabel?: string): FoundLink {
  const relations = tag.attribute("rel");
  const isNofollow = relations !== undefined && NOFOLLOW.test(relations);
  return { element: tag.name, start: tag.start, isNofollow, href, text: "", spareLabel };
}

function labelOf(tag: Tag): string | undefined {
  return tag.attribute("aria-label") || tag.attribute("title") || tag.attribute("alt");
}

/** Gathers a page's facts from its tokens, without a tree. */
export class FactsReader implements TokenReader {
  readonly head = new Head();
  readonly #html: string;
  readonly #url: string;
  readonly #wants: Wants;
  readonly #encoding: string | undefined;
  readonly #text: VisibleText;
  readonly #links: FoundLink[] = [];
  readonly #resources: ResourceReader | undefined;
  readonly #anchors = new Set<string>();
  #labelled: FoundLink | undefined;
  #addresses: Addresses | undefined;
  #isInFrame = false;

  constructor(html: string, url: string, wants: Wants, encoding?: string) {
    this.#encoding = encoding;
    this.#html = html;
    this.#url = url;
    this.#wants = wants;
    this.#resources = wants.resources ? new ResourceReader(html) : undefined;
    this.#text = new VisibleText(html, false);
  }

  open(tag: Tag): void {
    this.#text.open(tag);
    if (this.#labelled) {
      this.#labelled.spareLabel ||= labelOf(tag);
      if (!WORD_PARTS.has(tag.name)) this.#labelled.text += " ";
    }
    if (tag.name === "body") this.head.end = Math.min(this.head.end, tag.start);
    if (this.#resources && !this.#text.isInTemplate) this.#resources.open(tag);
    if (!tag.hasAttributes) return;
    if (this.#wants.anchors) this.#addAnchors(tag);
    // A template's addresses are as a rule blanks for a script to fill.
    if (!this.#text.isInTemplate) this.#addAddresses(tag);
  }

  text(start: number, end: number): void {
    this.#text.add(start, end);
    if (this.#labelled) this.#labelled.text += this.#html.slice(start, end);
  }

  close(name: string): void {
    this.#text.close(name);
    if (name === "a") this.#labelled = undefined;
  }

  #addAnchors(tag: Tag): void {
    const [id, name] = [tag.attribute("id"), tag.name === "a" && tag.attribute("name")];
    if (id) this.#anchors.add(id);
    if (name) this.#anchors.add(name);
  }

  #addAddresses(tag: Tag): void {
    switch (tag.name) {
      case "a":
      case "area":
        this.#addLink(tag, tag.href);
        break;
      case "frame":
      case "iframe":
        this.#addLink(tag, tag.attribute("src") || undefined);
        this.#readFrame(tag);
        break;
      case "meta":
        this.head.addMeta(tag, this.#text.isInNoscript);
        break;
      case "link":
        if (tag.attribute("rel")) this.head.links.push(tag);
        if (NEXT_PAGE.test(tag.attribute("rel") ?? "")) this.#addLink(tag, tag.attribute("href") || undefined);
        break;
      case "base":
        this.head.baseHref ??= tag.attribute("href");
        break;
      case "html":
        this.head.language ||= (tag.attribute("lang") ?? tag.attribute("xml:lang"))?.trim() || undefined;
    }
  }

  /** The text and links of a frame's own document count as the page's. */
  #readFrame({ frameSource, start }: Tag): void {
    if (frameSource === undefined || this.#isInFrame) return;
    const frame = new FactsReader(frameSource, this.#url, this.#wants);
    frame.#isInFrame = true;
    tokenize(frameSource, frame);
    for (const link of frame.#links) this.#links.push({ ...link, start });
    this.#text.length += frame.#text.length;
  }

  #addLink(tag: Tag, href: string | undefined): void {
    if (href === undefined || !this.#wants.links) return;
    const link = foundIn(tag, href, this.#wants.labels ? labelOf(tag) : undefined);
    checkCount(this.#links.push(link), "links");
    if (this.#wants.labels && tag.name === "a") this.#labelled = tag.isSelfClosing ? undefined : link;
  }

  /** Only once the page is read, since `<base>` also governs the links before it. */
  get addresses(): Addresses {
    this.#addresses ??= new Addresses(this.#url, this.head.baseHref, this.#encoding);
    return this.#addresses;
  }

  /** Gives the lines of tags that are asked for in the order of the page. */
  #lineCounter(): (tag: { start: number }) => number {
    return this.#wants.lines ? lineCounter(this.#html) : () => 0;
  }

  /** Where `invalid` is given, it takes the addresses that can lead nowhere. */
  #resolved(isKept: (url: string | undefined) => url is string, invalid?: InvalidAddress[]): PageLink[] {
    const links: PageLink[] = [];
    const lineOf = this.#lineCounter();
    let length = 0;
    for (const link of this.#links) {
      const { element, isNofollow, href, text, spareLabel } = link;
      const url = this.addresses.resolve(href);
      const problem = invalid && problemWithAddress(href, url);
      if (!problem && !isKept(url)) continue;
      length += (url ?? href).length;
      checkCount(length, "characters in its links' addresses");
      const label = this.#wants.labels ? caption(decodeText(text)) || caption(spareLabel ?? "") : "";
      if (problem) invalid.push({ href, problem, label, line: lineOf(link) });
      else links.push({ url: url as string, element, isNofollow, label, line: lineOf(link) });
    }
    return links;
  }

  /** The links that a person could follow: those to mail addresses and telephones too. */
  linksOfAnyScheme(): PageLink[] {
    return this.#resolved((url) => url !== undefined);
  }

  facts(): PageFacts {
    const text = this.#text;
    const signals: PageSignals = Object.assign(this.head.declared(this.addresses, this.#lineCounter()), {
      title: titleOf(text.documentTitle, text.ownHeadings, this.head.meta),
      documentTitle: text.documentTitle || undefined,
      heading: text.firstHeading,
      textLength: text.length,
      proseLength: text.proseLength,
      ...text.standIn(this.#url),
    });
    const { resources = [], markup } = this.#resources?.facts(this.addresses, this.head.baseHref) ?? {};
    const facts = {
      links: this.#resolved(isWebAddress, markup?.invalidAddresses),
      resources,
      markup,
      anchors: this.#anchors,
      signals,
    };
    const { content, isFallback } = this.head.refresh ?? {};
    const refresh = content ? refreshOf(content, this.#url, this.addresses) : undefined;
    if (isFallback) signals.refresh = refresh;
    else addRefresh(facts, refresh);
    return facts;
  }
}
