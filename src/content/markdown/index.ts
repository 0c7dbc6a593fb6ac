import type { Element } from "../markup/element.ts";
import type { Structured } from "../types.ts";
import { BLOCK_RULES, paragraph } from "./blocks.ts";
import { INLINE_RULES } from "./inline.ts";
import { type ElementRule, Writer, type WriterOptions } from "./writer.ts";

const RULES = new Map(
  Object.entries({ ...BLOCK_RULES, ...INLINE_RULES }).flatMap(([names, rule]) =>
    names.split(" ").map((name) => [name, rule] as const),
  ),
);

function ruleFor(element: Element): ElementRule | undefined {
  return RULES.get(element.name) ?? (element.isBlock ? paragraph : undefined);
}

/** The Markdown of a measured tree, without the elements that are dropped. */
export function toMarkdown(root: Element, options: WriterOptions): Structured {
  const writer = new Writer(ruleFor, options);
  writer.writeNode(root);
  const content = writer.output.finish();
  // A page that is nothing but its heading keeps it.
  if (!content && options.title) return toMarkdown(root, { ...options, title: undefined });
  return {
    content,
    headings: writer.outline.headings(),
    sections: options.sections ? writer.outline.sections(content) : new Map(),
    links: options.links || options.linkPlaces ? writer.output.links.sort((a, b) => a.from - b.from) : [],
  };
}
