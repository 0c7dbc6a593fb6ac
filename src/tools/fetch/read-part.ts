// As much of a page as was asked for: a section, the passages for a query, and of either a piece.

import type { Call } from "../../base/call.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import { anchorLinkedBy } from "../../content/openapi/names.ts";
import type { PageSection, Structured } from "../../content/types.ts";
import type { FetchedPage } from "../../schemas/fetch.ts";
import { isRouteQuery, routeOf } from "../../urls/names.ts";
import { cutTo, sectionAt, spellingsOf, unknownFragmentWarning } from "./fragment.ts";
import { mainHeadings } from "./headings.ts";
import { type PageRequest, type PageServices, type ReadPage, readPage } from "./read-page.ts";

/** The title comes with every piece, and `max_length` does not count it. */
const MAX_TITLE_LENGTH = 500;

export interface PartRequest extends Pick<PageRequest, "target" | "form" | "obeysRobots" | "isWhole" | "render"> {
  fragment?: string;
  query?: string;
  start: number;
  length: number;
}

interface Reading {
  page: ReadPage;
  section?: PageSection;
}

function splitsCharacter(text: string, index: number): boolean {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

/** Up to `length` UTF-16 units from `start`, never splitting a character, and never empty before the end. */
export function pieceOf(text: string, start: number, length: number): { content: string; next: number | null } {
  const from = splitsCharacter(text, start) ? start - 1 : start;
  let to = Math.min(start + length, text.length);
  if (splitsCharacter(text, to)) to += to - 1 > from ? -1 : 1;
  return { content: text.slice(from, to), next: to < text.length ? to : null };
}

/** A section may be missing from a server's own Markdown, or lie outside the main content. */
async function readSection(
  services: PageServices,
  call: Call,
  request: PageRequest,
  fragment: string,
): Promise<Reading> {
  const first = await readPage(services, call, request);
  // To any other app than Docsify, `?id=` is part of the route.
  if (isRouteQuery(fragment) && !first.isShown) return { page: first };
  const linked = !sectionAt(first, fragment) && anchorLinkedBy(first.headings, fragment);
  if (linked) return { page: first, section: sectionAt(first, linked) };
  let page = first;
  if (!sectionAt(page, fragment) && page.contentType.includes("markdown") && !page.isShown)
    page = await readPage(services, call, { ...request, prefersHtml: true });
  if (!sectionAt(page, fragment) && spellingsOf(fragment).some((name) => page.facts?.anchors.has(name))) {
    page = await readPage(services, call, { ...request, prefersHtml: page !== first, isWhole: true });
  }
  const section = sectionAt(page, fragment);
  if (!section) call.warn(unknownFragmentWarning(first, fragment));
  return section ? { page, section } : { page: first };
}

/** About what cutting a page into passages and scoring them takes, in bytes. */
function costOfQuery({ content, headings, links }: Structured): number {
  return 16 * content.length + 500 * (headings.length + links.length);
}

/** Swagger UI links to an operation by a route. */
async function readRoute(services: PageServices, call: Call, request: PageRequest): Promise<Reading> {
  const page = await readPage(services, call, request);
  const route = page.isShown && !routeOf(page.url) && routeOf(request.target.url);
  const linked = route && anchorLinkedBy(page.headings, route);
  return { page, section: linked ? sectionAt(page, linked) : undefined };
}

async function passagesFor(part: Structured, url: string, query: string, length: number, call: Call): Promise<string> {
  const { answerQuery } = await import("./query.ts");
  const passages = await answerQuery(part, url, query, length, call);
  const others = part.headings.length > 0 ? "choose among the headings" : "read it without query";
  if (passages === "") call.warn(`No passage has the words of the query. Try others, or ${others}.`);
  return passages;
}

export async function readPart(services: PageServices, call: Call, request: PartRequest): Promise<FetchedPage> {
  const { fragment, query, start, length, form } = request;
  const pageRequest = { ...request, isLaterPiece: start > 0 };
  const { page, section } =
    fragment !== undefined && form !== "raw" && form !== "links"
      ? await readSection(services, call, pageRequest, fragment)
      : await readRoute(services, call, pageRequest);
  for (const warning of page.warnings) call.warn(warning);
  const part = section ? cutTo(page, section) : page;
  const whole =
    query === undefined
      ? part.content
      : await call.wait(
          services.scheduler.withRoomFor(
            costOfQuery(part),
            () => passagesFor(part, page.url, query, length, call),
            call.signal,
          ),
        );
  if (start > 0 && start >= whole.length)
    call.warn(`Nothing follows ${option("start_index")} ${start}: the content has ${whole.length} characters.`);
  const { content, next } = pieceOf(whole, start, length);
  const needsHeadings = query === undefined ? start === 0 && next !== null && part.headings.length > 0 : whole === "";
  return {
    url: page.url,
    ...(page.title && { title: shortened(page.title, MAX_TITLE_LENGTH) }),
    content_type: page.contentType,
    ...(page.rendered && { rendered: true }),
    ...(section && { section: shortened(section.title, MAX_TITLE_LENGTH) }),
    ...((section || query !== undefined) && { page_length: page.content.length }),
    total_length: whole.length,
    next_start_index: next,
    ...(needsHeadings && { headings: mainHeadings(part.headings) }),
    content,
  };
}
