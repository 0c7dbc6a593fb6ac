import type { PageSignals } from "../../facts/types.ts";
import type { Element } from "../../markup/element.ts";
import type { ParsedPage } from "../html/parse.ts";
import { markedRegion } from "./region.ts";

/** The element that holds a tidied page's main content. What is no content within it is marked as dropped. */
export function mainContent(page: ParsedPage, signals: PageSignals): { region: Element; warnings: string[] } {
  return { region: markedRegion(page.body, signals.documentTitle ?? ""), warnings: [] };
}
