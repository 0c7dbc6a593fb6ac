// One page, in the form that was asked for.

import type { Call } from "../../base/call.ts";
import { MAX_LOADING_ROUNDS } from "../../base/limits.ts";
import { optionOn, setting } from "../../base/message.ts";
import type { PageConverter } from "../../content/converter.ts";
import { listLinks } from "../../content/links.ts";
import type { ConvertedPage, PageSource } from "../../content/types.ts";
import type { BrowserServices } from "../../crawl/page/browser-fetcher.ts";
import { BrowserFetcher } from "../../crawl/page/browser-fetcher.ts";
import type { Detail } from "../../crawl/page/details.ts";
import { isUndrawn } from "../../crawl/page/drawing.ts";
import type { FetcherOptions } from "../../crawl/page/http-fetcher.ts";
import { HttpFetcher } from "../../crawl/page/http-fetcher.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { isBotCheck } from "../../crawl/page/record.ts";
import type { Target } from "../../net/target.ts";
import type { RenderMode } from "../../schemas/fetch.ts";
import { pathKeyOf, withoutFragment } from "../../urls/names.ts";

const BYTES_PER_PLACE = 200;
const RAW_ADVICE = `Ask for it with ${optionOn("raw")} to see any data that it embeds.`;
const MORE = {
  afterRounds: `The page has more to load than the browser got, in at most ${MAX_LOADING_ROUNDS} rounds of scrolling and "load more".`,
  withoutBrowser: `The page has more to load, by scripts, scrolling or a button. That takes a browser, with ${setting("render", "always")}.`,
};

export interface PageServices extends BrowserServices {
  converter: PageConverter;
}

export interface PageRequest extends Pick<PageSource, "form" | "isWhole"> {
  target: Target;
  obeysRobots: boolean;
  isLaterPiece?: boolean;
  /** Even where the server has Markdown of its own. */
  prefersHtml?: boolean;
  render?: RenderMode;
}

export type ReadPage = ConvertedPage & {
  url: string;
  rendered?: boolean;
  /** It is what a viewer shows. */
  isShown: boolean;
};

/** Each conversion is kept, so that all the pieces of a page cost one. */
function converted({ cache, converter }: PageServices, { form, isWhole = false }: PageRequest): Detail<ConvertedPage> {
  return {
    viewed: { text: form === "raw" ? "source" : undefined, links: form === "links" },
    async examine({ url, bytes, contentType }, call) {
      const key = `converted ${form} ${isWhole} ${Bun.hash(bytes)} ${contentType} ${url}`;
      const content = await cache.derive(key, call.signal, async (signal) => {
        const wants = { anchors: true, sections: true, linkPlaces: true };
        const page = await converter.convert({ bytes, contentType, url, form, isWhole, wants }, signal);
        const places = page.links.length + page.headings.length + page.sections.size + (page.facts?.anchors.size ?? 0);
        return { value: page, bytes: 2 * page.content.length + BYTES_PER_PLACE * places };
      });
      return { content, facts: content.facts };
    },
  };
}

/** Whether the site may have failed only because Markdown was asked for, as when it leads to a twin that is missing. */
function isWorthAskingForHtml({ error, content, bytes, redirects, viewer }: PageRecord): boolean {
  if (viewer) return false;
  if (content || !error) return bytes === 0;
  const { reason, status, retry_after } = error.details;
  if (reason === "http_status") return status !== 401 && status !== 503 && retry_after === undefined;
  return reason === "redirect" || (reason === "robots_disallowed" && redirects.length > 0);
}

/** What came with a status of success is given with a warning, unless it only stands in the way. */
function pageOf(record: PageRecord<ConvertedPage>, { target, form }: PageRequest, call: Call): ReadPage {
  const { url, outcome, content, error, contentError, facts, rendered, warning, viewer } = record;
  const isInTheWay = isBotCheck(record) || (outcome === "blocked" && pathKeyOf(url) !== pathKeyOf(target.url));
  if (!content || isInTheWay) throw error ?? contentError;
  // What the converter says of an empty shell only repeats that its text is missing.
  const isShell =
    !error && isUndrawn(record) && !rendered && facts.signals.needsScripts && !facts.signals.hasEmbeddedText;
  if (error?.details.reason === "cut_short") call.markIncomplete(error.marked);
  else if (error && outcome !== "blocked") call.warn(error.marked);
  else if (contentError)
    call.markIncomplete(
      `The page's text is missing, wholly or in part. ${contentError.marked}${isShell ? ` ${RAW_ADVICE}` : ""}`,
    );
  else if (facts.signals.hasMore) call.warn(rendered ? MORE.afterRounds : MORE.withoutBrowser);
  if (warning) call.warn(warning);
  if (viewer?.notice) call.warn(viewer.notice);
  const name = facts.signals.hasRoutes ? url : withoutFragment(url);
  const page = { ...content, ...(isShell && { warnings: [] }), rendered, url: name, isShown: !!viewer };
  if (form !== "links" || !viewer || !facts.signals.hasRoutes) return page;
  // Docsify's sidebar is in a file of its own.
  const links = facts.links.map((link) => ({ href: link.url, label: link.label }));
  return { ...page, ...listLinks(links, url) };
}

export async function readPage(services: PageServices, call: Call, request: PageRequest): Promise<ReadPage> {
  const { target, form, obeysRobots, isLaterPiece, prefersHtml } = request;
  services.converter.warmUp();
  const read = (prefers: FetcherOptions["prefers"]): Promise<PageRecord<ConvertedPage>> => {
    const options = {
      credentials: target.credentials,
      prefers,
      skipsRobots: !obeysRobots,
      isLaterPiece,
      usesCache: true,
      render: request.render,
      loadsAll: true,
    };
    const fetcher = new (form === "raw" ? HttpFetcher : BrowserFetcher)(services, options);
    const reader = new PageReader(fetcher, converted(services, request));
    return call.wait(reader.read(target.url, call)).catch((error: unknown) => {
      throw services.scheduler.causeOf(error, new URL(target.url).host);
    });
  };
  // A server's own Markdown has no navigation, and is not the raw page that people mean.
  const markdown =
    prefersHtml || (request.render ?? services.render) === "always" || form === "raw" || form === "links"
      ? undefined
      : await read("markdown");
  return pageOf(markdown && !isWorthAskingForHtml(markdown) ? markdown : await read("html"), request, call);
}
