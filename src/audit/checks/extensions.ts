// Google's image, video and news extensions. https://developers.google.com/search/docs/crawling-indexing/sitemaps

import type { DetailElement } from "../../sitemaps/parse/details.ts";
import { COUNTRIES, LANGUAGES } from "../language-tags.ts";
import { EXTENSIONS } from "../namespaces.ts";
import type { Checks } from "../subjects.ts";
import { isAbsoluteUrl, isDecimalWithin, w3cTime } from "../values.ts";
import { type Fault, faultsOf, quoted } from "./faults.ts";

interface Shape {
  /** What the element's content must be, and the test of it. */
  value?: [wanted: string, holds: (text: string, element: DetailElement) => boolean];
  /** Children that it needs. Of several in one list, any will do. */
  needs?: string[][];
  children?: Record<string, Shape>;
  /** How often it may stand in its parent. A field without a number may stand once, or it is `repeated_field`. */
  most?: number;
}

const valued = (...value: NonNullable<Shape["value"]>): Shape => ({ value });
const relating = (wanted: string, allowed: ReadonlySet<string>): Shape =>
  valued(
    `${wanted}, with relationship="allow" or "deny"`,
    (text, { attributes }) =>
      (text.toLowerCase().match(/\S+/g) ?? []).every((word) => allowed.has(word)) &&
      /^(?:allow|deny)$/.test(attributes.get("relationship") ?? ""),
  );

const TEXT = valued("some text", (text, { children }) => text !== "" || children.length > 0);
const ADDRESS = valued("an absolute URL", isAbsoluteUrl);
const DATE = valued("a W3C date with a day", (text) => text.length >= 10 && !Number.isNaN(w3cTime(text)));
const YES_OR_NO = valued("yes or no", (text) => /^(?:yes|no)$/i.test(text));

const IMAGE: Shape = { most: 1000, needs: [["loc"]], children: { loc: { ...ADDRESS, most: 1 } } };

const VIDEO: Shape = {
  needs: [["thumbnail_loc"], ["title"], ["description"], ["content_loc", "player_loc"]],
  children: {
    thumbnail_loc: ADDRESS,
    title: TEXT,
    description: valued("1 to 2048 characters", (text) => text !== "" && [...text].length <= 2048),
    content_loc: valued("an absolute URL", (text) => isAbsoluteUrl(text.replace(/^ftp:/i, "http:"))),
    player_loc: ADDRESS,
    duration: valued("1 to 28800 seconds", (text) => /^\d+$/.test(text) && isDecimalWithin(text, 1, 28_800)),
    rating: valued("a number from 0 to 5", (text) => isDecimalWithin(text, 0, 5)),
    view_count: valued("a whole number", (text) => /^\d+$/.test(text)),
    publication_date: DATE,
    expiration_date: DATE,
    family_friendly: YES_OR_NO,
    requires_subscription: YES_OR_NO,
    live: YES_OR_NO,
    restriction: relating("ISO 3166 country codes between spaces", COUNTRIES),
    platform: relating("web, mobile or tv between spaces", new Set(["web", "mobile", "tv"])),
    tag: { most: 32 },
  },
};

const NEWS: Shape = {
  most: 1,
  needs: [["publication"], ["publication_date"], ["title"]],
  children: {
    publication: {
      needs: [["name"], ["language"]],
      children: {
        name: TEXT,
        language: valued(
          "an ISO 639 code, zh-cn or zh-tw",
          (text) => LANGUAGES.has(text.toLowerCase()) || /^(?:[a-z]{3}|zh-cn|zh-tw)$/i.test(text),
        ),
      },
    },
    publication_date: DATE,
    title: TEXT,
  },
};

const EXTENSION_SHAPES: Record<string, Shape> = { image: IMAGE, video: VIDEO, news: NEWS };

function shapeOf({ name }: DetailElement, shapes: Record<string, Shape> | undefined): Shape | undefined {
  return shapes && Object.hasOwn(shapes, name) ? shapes[name] : undefined;
}

/** The fields that may stand once, for an extension and for each element in it. */
export function singleFieldsOf(extension: DetailElement): DetailElement[][] {
  const within = (element: DetailElement, { children }: Shape): DetailElement[][] => {
    const single = element.children.filter((child) => shapeOf(child, children) && !shapeOf(child, children)?.most);
    return [single, ...single.flatMap((child) => within(child, shapeOf(child, children) ?? {}))];
  };
  return within(extension, EXTENSION_SHAPES[extension.name]);
}

/** What is missing or too many: the first such fault of each element. */
function faultsOfLayout(elements: DetailElement[], shapes: Record<string, Shape> | undefined): Fault[] {
  const counts = new Map<string, number>();
  return elements.flatMap((element) => {
    const { name, qualifiedName, line, children } = element;
    const shape = shapeOf(element, shapes);
    if (!shape) return [];
    const before = counts.get(name) ?? 0;
    counts.set(name, before + 1);
    if (before === shape.most) return { detail: `More than ${before} <${qualifiedName}> in one place`, line };
    const lacking = shape.needs?.filter((names) => !children.some((child) => names.includes(child.name))) ?? [];
    if (lacking.length === 0) return faultsOfLayout(children, shape.children).slice(0, 1);
    return { detail: `<${qualifiedName}> lacks ${lacking.map((names) => names.join(" or ")).join(", ")}`, line };
  });
}

/** The first bad value in an element. */
function faultOfValue(element: DetailElement, { value, children }: Shape, loc: string): Fault | undefined {
  if (value) {
    const { name, text } = element;
    const isPage = (name === "content_loc" || name === "player_loc") && text === loc;
    const problem = isPage
      ? "must not be the page itself"
      : !value[1](text, element) && `must be ${value[0]}, not ${quoted(text)}`;
    if (problem) return { detail: `<${element.qualifiedName}> ${problem}`, line: element.line };
  }
  for (const child of element.children) {
    const shape = shapeOf(child, children);
    const fault = shape && faultOfValue(child, shape, loc);
    if (fault) return fault;
  }
  return undefined;
}

export const invalidExtension: Checks = {
  layout({ layout: { entry, extensions }, namespaces, file }) {
    if (!entry) return undefined;
    const strays = faultsOf(file.xmlFault ? [] : entry.children, (child) => {
      const namespace = namespaces.of(child, entry);
      const parent = Object.keys(EXTENSION_SHAPES).find((name) => EXTENSIONS.get(name)?.namespace === namespace);
      return parent && parent !== child.name && `<${child.qualifiedName}> must stand inside <${parent}:${parent}>`;
    });
    return [...faultsOfLayout(extensions, EXTENSION_SHAPES), ...(strays ?? [])];
  },
  entry: ({ layout: { extensions }, loc }) =>
    extensions.length > 0
      ? extensions
          .map((each) => faultOfValue(each, EXTENSION_SHAPES[each.name], loc))
          .filter((fault) => fault !== undefined)
      : undefined,
};
