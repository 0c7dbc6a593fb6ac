// A page's structured data, and what it says of the page itself: https://www.w3.org/TR/json-ld11/#embedding-json-ld-in-html-documents

import { decodeText } from "../markup/tag.ts";
import { joinedNames, statedName } from "./names.ts";

/** Anything deeper could not be passed on or printed without running out of stack. */
const MAX_DEPTH = 100;
const ARTICLE = /article|posting|report|recipe|howto|blog|episode/i;
const OTHER_WORK = /page$|^(?:creativework|review|question|book|dataset|course)$/i;

type Thing = Record<string, unknown>;

function isThing(value: unknown): value is Thing {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isDeeper(value: unknown, depth: number): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    (depth === 0 || Object.values(value).some((inner) => isDeeper(inner, depth - 1)))
  );
}

/** Those at the top and those that they are about. A product's reviews and a post's comments have authors of their own. */
function thingsIn(value: unknown): Thing[] {
  if (Array.isArray(value)) return value.flatMap(thingsIn);
  return isThing(value)
    ? [value, ...thingsIn(value["@graph"]), ...(isThing(value.mainEntity) ? [value.mainEntity] : [])]
    : [];
}

function isOfType(thing: Thing, types: RegExp): boolean {
  return [thing["@type"]].flat().some((type) => typeof type === "string" && types.test(type));
}

export class StructuredData {
  readonly blocks: unknown[] = [];
  /** What is wrong with a block that was left out, as the end of a sentence. */
  fault: string | undefined;
  readonly #things: Thing[];
  /** What the page is, with an article before the web page around it. */
  readonly #works: Thing[];

  constructor(scripts: string[]) {
    for (const script of scripts) if (script.trim() !== "") this.#parse(script);
    this.#things = thingsIn(this.blocks);
    const [articles, others] = [ARTICLE, OTHER_WORK].map((types) => {
      const works = this.#things.filter((thing) => isOfType(thing, types));
      // A page that describes many works lists them, and is none of them.
      return new Set(works.map(({ headline }) => headline).filter(Boolean)).size > 2 ? [] : works;
    });
    const isAboutProduct = this.#things.some((thing) => isOfType(thing, /^product/i));
    this.#works = [...articles, ...others.filter((thing) => !(isAboutProduct && isOfType(thing, /^review$/i)))];
  }

  #parse(script: string): void {
    try {
      const block: unknown = JSON.parse(script);
      if (isDeeper(block, MAX_DEPTH)) this.fault = `is nested deeper than the limit of ${MAX_DEPTH}`;
      else this.blocks.push(block);
    } catch {
      this.fault = "is not valid JSON";
    }
  }

  values(property: string): unknown[] {
    return this.#works.map((work) => work[property]);
  }

  /** The names of the site, and of the firms that stand behind it. */
  get organizations(): string[] {
    const things = [...this.#things, ...thingsIn([this.values("author"), this.values("publisher")])];
    const firms = things.filter((thing) => isOfType(thing, /organization|^website$/i));
    return firms.flatMap(({ name }) => (typeof name === "string" ? name : []));
  }

  get author(): string | undefined {
    const named = new Map(this.#things.filter(({ name }) => name).map((thing) => [thing["@id"], thing.name]));
    const nameOf = (author: unknown): string | undefined => {
      const name = isThing(author) ? (author.name ?? (author["@id"] && named.get(author["@id"]))) : author;
      return typeof name === "string" ? statedName(decodeText(name)) : undefined;
    };
    return this.values("author")
      .map((authors) => joinedNames([authors].flat().map(nameOf)))
      .find(Boolean);
  }
}
