// All that a page loads, and the faults of its markup. Only the audit asks for these.

import { checkCount } from "../limits.ts";
import { Addresses, isWebAddress } from "../markup/addresses.ts";
import type { Tag } from "../markup/tag.ts";
import { problemWithAddress } from "./invalid-address.ts";
import { lineCounter } from "./lines.ts";
import { addressesInStyles } from "./styles.ts";
import { caption } from "./title.ts";
import { factsWith, type InvalidAddress, type PageFacts, type Resource, type ResourceRole } from "./types.ts";

/** An address, which may hold commas, and its descriptor. https://html.spec.whatwg.org/#parsing-a-srcset-attribute */
const IMAGE_CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:\s[^,]*)?/g;
const PREVIEW_IMAGE = /^(?:og:image(?::url|:secure_url)?|twitter:image(?::src)?)$/i;
/** Where the common libraries for lazy loading keep an image's address. */
const LAZY_SOURCES = ["data-src", "data-lazy-src", "data-original", "data-poster", "data-srcset", "data-lazy-srcset"];
/** The same for a background. On elements other than media these names may hold anything, so it must name an image. */
const LAZY_BACKGROUNDS = ["data-src", "data-bg", "data-background", "data-background-image"];
const IMAGE_NAME = /^[^\s(]+\.(?:avif|gif|jpe?g|png|svg|webp)(?:\?\S*)?$/i;
/** A script may make the address of a lazy image from a pattern, or draw a placeholder. */
const MADE_BY_SCRIPT = /[{}]|^holder\.js\//;
const PRELOADED: Record<string, ResourceRole> = { script: "script", style: "style", image: "image", font: "file" };
const NAMES_HTTP = /^\s*http:/i;

interface Found {
  role: ResourceRole;
  href: string;
  start: number;
  label: string;
}

function candidatesIn(srcset = ""): string[] {
  return Array.from(srcset.matchAll(IMAGE_CANDIDATE), ([, href]) => href);
}

function roleOfLink(tag: Tag): ResourceRole | undefined {
  const relations = tag.attribute("rel")?.toLowerCase() ?? "";
  if (/\bstylesheet\b/.test(relations)) return "style";
  if (/\bicon\b/.test(relations)) return "image";
  if (/\bmanifest\b/.test(relations)) return "file";
  if (/\bmodulepreload\b/.test(relations)) return "script";
  if (/\bpreload\b/.test(relations)) return PRELOADED[tag.attribute("as") ?? ""] ?? "object";
  if (/\bcanonical\b/.test(relations)) return "canonical";
  return /\balternate\b/.test(relations) && tag.attribute("hreflang") ? "alternate" : undefined;
}

export class ResourceReader {
  readonly #source: string;
  readonly #found: Found[] = [];
  readonly #dataBlocks: Tag[] = [];
  #upgradesHttp = false;

  constructor(source: string) {
    this.#source = source;
  }

  open(tag: Tag): void {
    const style = tag.attribute("style");
    if (style) for (const { href } of addressesInStyles(style)) this.#add("file", tag, href);
    switch (tag.name) {
      case "amp-img":
      case "img":
      case "source":
      case "video":
        this.#addMedia(tag);
        break;
      case "div":
      case "figure":
      case "header":
      case "section":
        this.#addLazyBackground(tag);
        break;
      case "audio":
      case "track":
        this.#add("file", tag, tag.attribute("src"));
        break;
      case "embed":
      case "object":
        this.#add("object", tag, tag.attribute(tag.name === "object" ? "data" : "src"));
        break;
      case "frame":
      case "iframe":
        this.#add("frame", tag, tag.attribute("src"));
        break;
      case "image":
      case "feimage":
      case "use":
        this.#add("image", tag, tag.attribute("href") ?? tag.attribute("xlink:href"));
        break;
      case "input":
        if (tag.attribute("type")?.toLowerCase() === "image") this.#add("image", tag, tag.attribute("src"));
        break;
      case "script":
        if (/^\s*application\/ld\+json/i.test(tag.attribute("type") ?? "")) this.#dataBlocks.push(tag);
        this.#add("script", tag, tag.attribute("src"));
        break;
      case "style":
        this.addStyles(tag.rawText ?? "", this.#source.indexOf(">", tag.start) + 1);
        break;
      case "link":
        this.#add(roleOfLink(tag), tag, tag.attribute("href"));
        for (const href of candidatesIn(tag.attribute("imagesrcset"))) this.#add("image", tag, href);
        break;
      case "meta":
        this.#addMeta(tag);
    }
  }

  /** `offset` is where the CSS begins in the source. */
  addStyles(css: string, offset: number): void {
    for (const { href, start, isImport } of addressesInStyles(css))
      this.#add(isImport ? "style" : "file", { start: offset + start }, href);
  }

  #addMeta(tag: Tag): void {
    if (PREVIEW_IMAGE.test(tag.attribute("property") ?? tag.attribute("name") ?? ""))
      this.#add("image", tag, tag.attribute("content"));
    else if (tag.attribute("http-equiv")?.toLowerCase() === "content-security-policy")
      this.#upgradesHttp ||= /upgrade-insecure-requests/i.test(tag.attribute("content") ?? "");
  }

  #addMedia(tag: Tag): void {
    const [role, label] = [tag.name.endsWith("img") ? "image" : "file", tag.attribute("alt")] as const;
    const addAll = (name: string, value = ""): void => {
      for (const href of name.endsWith("srcset") ? candidatesIn(value) : [value]) this.#add(role, tag, href, label);
    };
    for (const name of ["src", "poster", "srcset"]) addAll(name, tag.attribute(name));
    for (const name of LAZY_SOURCES) {
      const value = tag.attribute(name);
      if (value && /[./]/.test(value) && !MADE_BY_SCRIPT.test(value)) addAll(name, value);
    }
  }

  #addLazyBackground(tag: Tag): void {
    for (const name of LAZY_BACKGROUNDS) {
      const value = tag.attribute(name);
      if (value && IMAGE_NAME.test(value) && !MADE_BY_SCRIPT.test(value)) this.#add("image", tag, value);
    }
  }

  #add(role: ResourceRole | undefined, { start }: { start: number }, href: string | undefined, label = ""): void {
    // A fragment alone names a part of the page itself.
    if (role && href && !/^\s*(?:data:|#|%23|$)/.test(href))
      checkCount(this.#found.push({ role, href, start, label }), "links");
  }

  /** `baseHref` is that of the page's `<base>`. */
  facts(addresses: Addresses, baseHref = ""): Required<Pick<PageFacts, "resources" | "markup">> {
    const resources: Resource[] = [];
    const invalidAddresses: InvalidAddress[] = [];
    const lineOf = lineCounter(this.#source);
    let length = 0;
    for (const found of this.#found) {
      const { role, href } = found;
      const [url, line, label] = [addresses.resolve(href), lineOf(found), found.label && caption(found.label)];
      length += (url ?? href).length;
      checkCount(length, "characters in its links' addresses");
      const problem = problemWithAddress(href, url);
      if (problem) invalidAddresses.push({ href, problem, line, label });
      else if (isWebAddress(url)) {
        const namesHttp = NAMES_HTTP.test(href) || (NAMES_HTTP.test(baseHref) && url.startsWith("http:"));
        resources.push({ url, role, line, label, isInsecure: namesHttp && !this.#upgradesHttp });
      }
    }
    const lineOfBlock = lineCounter(this.#source);
    const dataBlocks = this.#dataBlocks.map((tag) => ({ text: tag.rawText ?? "", line: lineOfBlock(tag) }));
    return { resources, markup: { invalidAddresses, dataBlocks, isDocument: /^\s*<(?!svg)/i.test(this.#source) } };
  }
}

export function styleSheetFacts(css: string, url: string): PageFacts {
  const reader = new ResourceReader(css);
  reader.addStyles(css, 0);
  return { ...factsWith(), ...reader.facts(new Addresses(url)) };
}
