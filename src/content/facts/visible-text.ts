import { visibleLength } from "../markup/element.ts";
import { decodeText, nameSet, type Tag } from "../markup/tag.ts";
import { MainPart } from "./main-part.ts";
import {
  blockerOf,
  type Evidence,
  isMount,
  isProgram,
  isShell,
  isStorybookFrame,
  MAX_STAND_IN_LENGTH,
  outageNoticeOf,
} from "./stand-ins.ts";
import { caption, withoutPermalinkSign } from "./title.ts";
import type { PageSignals } from "./types.ts";

const MAX_HEADINGS = 5;
/** More text in `noscript` than this is the page's content, and not a plea for scripts. */
export const MAX_PLEA_LENGTH = 400;
const HEADING = /^h[1-6]$/;
const ASIDE_IN_HEADING =
  /(?:^|\s)(?:headerlink|hash-link|sr-only|visually-?hidden|material-(?:icons|symbols)\S*)(?:\s|$)/;
/** React Router's own screen has the error under a heading, and then advice for developers. */
const ROUTER_ERROR = /^Unexpected Application Error!\n(.*)/;
/** Far more than a page that stands in for another has. */
const MAX_EVIDENCE_TAGS = 200;

/** A shorter run of text is as a rule a label or a link. */
const MIN_SENTENCE_LENGTH = 60;
const MARGINS = nameSet("nav footer aside dialog");

function hashWithoutDigits(seed: number, text: string, start: number, end: number): number {
  let hash = seed;
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index);
    if ((code ^ 0x30) > 9) hash = ((hash << 5) + (hash + code)) | 0;
  }
  return hash;
}

/** Follows the text that a visitor would see: its amount, its headings, and enough of its start to tell a stand-in. */
export class VisibleText {
  length = 0;
  proseLength = 0;
  fingerprint = 0;
  documentTitle = "";
  firstHeading: string | undefined;
  /** The first few `h1` texts, but for those that link elsewhere, as a site's logo does. */
  readonly ownHeadings: string[] = [];
  isInNoscript = false;
  readonly main = new MainPart();
  #hasScripts = false;
  readonly #html: string;
  readonly #wantsFingerprint: boolean;
  readonly #tags: Tag[] = [];
  #prose = "";
  #fallback = "";
  #isInLink = false;
  #drawings = 0;
  /** Open menus, footers and the like. The end of `main` counts as one that is never closed. */
  #margins = 0;
  #templates = 0;
  #heading: { text: string; isLogo: boolean; skipsUntil?: string } | undefined;
  /** A mount that has had no text so far, and how many elements of its name are open. */
  #mount: { name: string; depth: number } | undefined;
  #hasEmptyMount = false;

  constructor(html: string, wantsFingerprint: boolean) {
    this.#html = html;
    this.#wantsFingerprint = wantsFingerprint;
  }

  get isInTemplate(): boolean {
    return this.#templates > 0;
  }

  get #mayBeStandIn(): boolean {
    return this.#prose.length <= MAX_STAND_IN_LENGTH;
  }

  open(tag: Tag): void {
    const { name } = tag;
    if (this.#heading) this.#openInHeading(tag);
    this.#hasScripts ||= isProgram(tag);
    if (!this.#templates && !this.#drawings) this.main.open(tag);
    if (name === "a") this.#isInLink = tag.hasAttributes;
    else if (name === "title" && !this.#drawings) this.documentTitle ||= caption(decodeText(tag.rawText ?? ""));
    else if (this.#mayBeStandIn) this.#addEvidence(tag);
    if (tag.isSelfClosing) return;
    if (name === "h1" && this.ownHeadings.length < MAX_HEADINGS) this.#heading = { text: "", isLogo: false };
    else if (name === "svg") this.#drawings++;
    else if (MARGINS.has(name)) this.#margins++;
    else if (name === "noscript") this.isInNoscript = true;
    else if (name === "template" && (this.#templates || !tag.attribute("shadowrootmode"))) this.#templates++;
  }

  #addEvidence(tag: Tag): void {
    const { name } = tag;
    if (isMount(tag)) this.#mount = { name, depth: 1 };
    else if (name === this.#mount?.name) this.#mount.depth++;
    const isTelling = name === "script" || name === "input" || name === "iframe" || tag.attribute("id");
    if (isTelling && this.#tags.length < MAX_EVIDENCE_TAGS) this.#tags.push(tag);
  }

  #openInHeading(tag: Tag): void {
    const heading = this.#heading;
    if (!heading || heading.skipsUntil) return;
    if (HEADING.test(tag.name)) this.#endHeading();
    else if (tag.name === "br") heading.text += " ";
    else if (tag.name === "button" || ASIDE_IN_HEADING.test(tag.attribute("class") ?? ""))
      heading.skipsUntil = tag.name;
    else if (tag.name === "a") heading.isLogo ||= tag.attribute("href")?.includes("#") === false;
  }

  #endHeading(): void {
    const text = withoutPermalinkSign(caption(decodeText(this.#heading?.text ?? "")));
    if (text) this.firstHeading ??= text;
    if (text && !this.#heading?.isLogo) this.ownHeadings.push(text);
    this.#heading = undefined;
  }

  add(start: number, end: number): void {
    if (this.#templates || this.#drawings) return;
    const html = this.#html;
    if (this.isInNoscript) {
      const words = this.#fallback.length < MAX_PLEA_LENGTH ? html.slice(start, end).trim() : undefined;
      if (words) this.#fallback += ` ${words}`;
      if (words !== undefined) return;
    }
    if (this.#heading && !this.#heading.skipsUntil) this.#heading.text += html.slice(start, end);
    let first = start;
    while (first < end && html.charCodeAt(first) <= 32) first++;
    if (first === end) return;
    if (this.#wantsFingerprint) this.fingerprint = hashWithoutDigits(this.fingerprint, html, first, end);
    this.#mount = undefined;
    this.main.add(html, first, end);
    if (end - first >= MIN_SENTENCE_LENGTH && !this.#margins && this.firstHeading) this.proseLength += end - first;
    // Past the length of a stand-in, an estimate will do.
    this.length += this.length > MAX_STAND_IN_LENGTH ? end - first : visibleLength(html, first, end);
    if (!this.#isInLink && this.#mayBeStandIn) this.#prose += `${html.slice(first, end).trimEnd()} `;
  }

  close(name: string): void {
    if (!this.#templates && !this.#drawings) this.main.close(name);
    if (name === "a") this.#isInLink = false;
    else if (name === "svg") this.#drawings &&= this.#drawings - 1;
    else if (name === "main") this.#margins++;
    else if (MARGINS.has(name)) this.#margins &&= this.#margins - 1;
    else if (name === "template") this.#templates &&= this.#templates - 1;
    else if (name === "noscript") this.isInNoscript = false;
    if (name === this.#mount?.name && --this.#mount.depth === 0) {
      this.#hasEmptyMount = true;
      this.#mount = undefined;
    }
    if (!this.#heading) return;
    if (HEADING.test(name)) this.#endHeading();
    else if (name === this.#heading.skipsUntil) this.#heading.skipsUntil = undefined;
  }

  standIn(
    url: string,
  ): Pick<PageSignals, "needsScripts" | "mayNeedScripts" | "onlyWords" | "blocker" | "outageNotice"> {
    const { main } = this;
    // React streams the parts that are late further down the page, and they take their places without its scripts.
    const mayBeUnfinished = this.#hasScripts && main.isShort && !this.#html.includes('<div hidden id="S:');
    const isUnfinished =
      mayBeUnfinished && (main.saysLoading || main.isUnfilled || main.isTemplate || main.asksForPart);
    const mayNeedScripts = (mayBeUnfinished && main.hasFewWords && !main.looksWhole) || undefined;
    // On a long page, a main part that is quite empty is not where the text belongs.
    if (!this.#mayBeStandIn)
      return main.length > 0 ? { needsScripts: isUnfinished, mayNeedScripts } : { needsScripts: false };
    const routerError = ROUTER_ERROR.exec(main.opening)?.[1];
    const evidence: Evidence = {
      url,
      captions: [this.documentTitle, this.firstHeading ?? ""],
      prose: decodeText(this.#prose).replace(/\s+/g, " "),
      fallback: decodeText(this.#fallback).replace(/\s+/g, " "),
      textLength: this.length,
      tags: this.#tags,
      hasEmptyMount: this.#hasEmptyMount,
    };
    return {
      needsScripts:
        isUnfinished ||
        (this.#hasScripts && isStorybookFrame(evidence)) ||
        (!main.looksWhole && isShell(evidence, this.#hasScripts)),
      mayNeedScripts,
      onlyWords: main.hasFewWords && !routerError ? decodeText(main.opening) : routerError,
      blocker: blockerOf(evidence),
      outageNotice: outageNoticeOf(evidence),
    };
  }
}
