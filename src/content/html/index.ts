import { optionOn } from "../../base/message.ts";
import { mainContent } from "../extract/index.ts";
import { awaitsPart } from "../facts/more.ts";
import { FactsReader } from "../facts/reader.ts";
import type { PageSignals } from "../facts/types.ts";
import { listLinks } from "../links.ts";
import { toMarkdown } from "../markdown/index.ts";
import { Element, measure } from "../markup/element.ts";
import { syntaxOf, tokenize } from "../markup/tokenizer.ts";
import { MAX_ELEMENTS } from "../markup/tree.ts";
import { readMetadata } from "../metadata/index.ts";
import type { FormatResult, PageSource } from "../types.ts";
import { buttonLabels, hasLoadMoreButton } from "./buttons.ts";
import { embeddedBody } from "./embedded.ts";
import { Paragraphs } from "./outside-prose.ts";
import { parsePage } from "./parse.ts";
import { tidy } from "./tidy.ts";

/** With less text than this, a page may only lead to another. */
const STUB_LENGTH = 300;
const PAGE_RELATION = /\b(?:next|prev|alternate|sitemap)\b/i;

const WARNINGS = {
  bot_check: "The page is a bot check, not the content that was asked for. Read it in a browser.",
  login: "The page is a login form. What lies behind it needs credentials.",
  scripts: "The page seems to need JavaScript for its text. Ask for it raw to see any data that it embeds.",
  embedded: "The text at the end is from data that the page embeds, for JavaScript to show or for search engines.",
  scattered: "Most of the page's text seems to be in data that JavaScript would show. Ask for it raw to see that.",
  flattened: `The page has over ${MAX_ELEMENTS.toLocaleString("en")} elements. Past those, it is given as text without structure.`,
  empty: "The page has no text. Ask for it raw to see its source.",
};

function leftOutWarning(length: number): string {
  const amount = Number(length.toPrecision(2)).toLocaleString("en");
  return `About ${amount} characters of other text, such as comments, menus or lists, were left out. Ask for the page with ${optionOn("whole")} to get all its text.`;
}

/** Says where the content is, when the page only stands in for it. */
function standInWarnings({ blocker, refresh, textLength, needsScripts }: PageSignals): string[] {
  if (blocker) return [WARNINGS[blocker]];
  if (refresh && textLength <= STUB_LENGTH) return [`The page only forwards to ${refresh.url}. Fetch that address.`];
  return needsScripts ? [WARNINGS.scripts] : [];
}

/** Every link of a page, hidden menus, image maps and frames included. */
function readLinks(html: string, { url, wants, contentType }: PageSource, encoding?: string): FormatResult {
  const reader = new FactsReader(html, url, { ...wants, links: true, labels: true }, encoding);
  tokenize(html, reader, syntaxOf(contentType));
  const facts = reader.facts();
  const declared = reader.head.links.flatMap((tag) => {
    const [relation = "", href = ""] = [tag.attribute("rel"), tag.attribute("href")];
    const isPage = PAGE_RELATION.test(relation) && !/stylesheet|icon/i.test(relation);
    return isPage ? { href, label: tag.attribute("title") ?? tag.attribute("hreflang") ?? relation } : [];
  });
  const followed = reader.linksOfAnyScheme().map(({ url, label }) => ({ href: url, label }));
  const refresh = { href: facts.signals.refresh?.url ?? "", label: "" };
  const { content, warnings } = listLinks([refresh, ...declared, ...followed], reader.addresses.base);
  return { content, title: facts.signals.title, warnings: [...warnings, ...standInWarnings(facts.signals)], facts };
}

export function readHtml(html: string, source: PageSource, encoding?: string): FormatResult {
  if (source.form === "links") return readLinks(html, source, encoding);
  const { url, wants = {}, isWhole } = source;
  const page = parsePage(html, url, wants, encoding, syntaxOf(source.contentType));
  const facts = page.reader.facts();
  const { title, documentTitle = "" } = facts.signals;
  if (wants.metadata) facts.metadata = readMetadata(page, facts.signals);
  if (page.hasLoadingPart || hasLoadMoreButton(page.body)) facts.signals.hasMore = true;
  tidy(page.body);
  const paragraphs = wants.outsideProse ? new Paragraphs(page.body) : undefined;
  let { region, leftOut } = isWhole ? { region: page.body, leftOut: 0 } : mainContent(page, documentTitle);
  const warnings = leftOut ? [leftOutWarning(leftOut)] : [];
  const buttons = wants.buttons ? buttonLabels(region) : undefined;
  const embedded = embeddedBody(region, page, url);
  if (embedded instanceof Element) {
    region = Element.of("body", region, embedded);
    measure(region);
    warnings.push(WARNINGS.embedded);
    facts.signals.hasEmbeddedText = true;
  } else {
    const standIn = standInWarnings(facts.signals);
    warnings.push(...(standIn.length || !embedded ? standIn : [WARNINGS.scattered]));
  }
  if (page.isFlattened) warnings.push(WARNINGS.flattened);
  const markdown = toMarkdown(region, { ...wants, addresses: page.reader.addresses, title });
  if (!markdown.content && !warnings.length) warnings.push(/<script/i.test(html) ? WARNINGS.scripts : WARNINGS.empty);
  if (awaitsPart(markdown.content) && /<script/i.test(html))
    facts.signals.hasMore = facts.signals.mayNeedScripts = true;
  facts.outsideProse = paragraphs?.outside(region, markdown.content);
  return { ...markdown, title, buttons, warnings, facts };
}
