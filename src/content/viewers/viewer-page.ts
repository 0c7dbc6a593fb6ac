// Finds the pages that have no text of their own, and only load a viewer for other files.

import { decoderFor } from "../../base/bytes/decode.ts";
import type { HtmlBody } from "../facts/index.ts";
import { scanFacts } from "../facts/index.ts";
import { API_VIEWERS } from "../facts/more.ts";
import type { PageSignals } from "../facts/types.ts";
import { Addresses } from "../markup/addresses.ts";
import { tokenize } from "../markup/tokenizer.ts";

/** One of these is in every such page. They spare all others a closer look. */
const MARKS = [
  "docsify",
  "swagger-ui",
  "SwaggerUI",
  "<redoc",
  "Redoc.",
  "<rapi-doc",
  "<elements-api",
  "@scalar/",
  '"api-reference"',
  "createApiReference",
].map((mark) => Buffer.from(mark));
const REDOC_STATE = "__redoc_state";
const REDOC_MARKS = [Buffer.from(REDOC_STATE)];
/** A menu and a footer may stand around the viewer. */
export const MAX_TEXT_AROUND_VIEWER = 2000;
const MAX_PROSE_LENGTH = 300;
const DOCSIFY_SCRIPT = /\/docsify(?:@[^/]*)?(?:\.min)?(?:\.js)?\/?(?:\?|$)/;
const SWAGGER_SCRIPT = /swagger-ui[\w.-]*\.js/;
const API_VIEWER_CALL = /\bSwaggerUI(?:Bundle)?\s*\(|\bRedoc\.(?:init|hydrate)\s*\(|\bcreateApiReference\s*\(/;
/** These hold no configuration. */
const LIBRARY =
  /swagger-ui(?:-es)?(?:-bundle|-standalone-preset)?(?:\.min)?\.js|\/docsify[^/]*$|\/plugins\/|prism|jquery|redoc\.standalone/;
const MAX_OWN_SCRIPTS = 4;

export interface ViewerPage {
  viewer: "docsify" | "api";
  /** What its relative addresses resolve against. */
  base: string;
  /** Its inline scripts, as one. */
  code: string;
  /** Its blocks of JSON, one of which may be the description. */
  jsonBlocks: string[];
  /** The scripts of its own site that may hold the viewer's configuration, likeliest first. */
  scripts: string[];
  /** What the viewer's element says, under the names that a script would use. */
  element?: { url?: string; content?: string; configuration?: string };
}

function hasAny(bytes: Uint8Array, marks: Buffer[]): boolean {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return marks.some((mark) => buffer.includes(mark));
}

/** The search is too slow for every page of a crawl, so it waits until a page is known to have little text. */
export function mayBeViewer(bytes: Uint8Array, { textLength }: PageSignals): boolean {
  return textLength <= MAX_TEXT_AROUND_VIEWER && hasAny(bytes, MARKS);
}

/** Redoc may have drawn the page ahead of time. It then has text, but only that of the description which it holds. */
export function mayBeRedocBuild(bytes: Uint8Array, contentType: string | null): boolean {
  return /html|^$/i.test(contentType ?? "") && hasAny(bytes, REDOC_MARKS);
}

export function viewerIn({ bytes, contentType }: HtmlBody, url: string): ViewerPage | undefined {
  const html = decoderFor(bytes, contentType, "html").decode(bytes);
  const inline: string[] = [];
  const sources: string[] = [];
  const jsonBlocks: string[] = [];
  let element: ViewerPage["element"];
  let baseHref: string | undefined;
  tokenize(html, {
    open(tag) {
      if (tag.name === "base") baseHref ??= tag.attribute("href");
      else if (API_VIEWERS.has(tag.name))
        element ??= { url: tag.attribute("spec-url") ?? tag.attribute("apidescriptionurl") };
      else if (tag.name !== "script") return;
      else if (tag.attribute("id") === "api-reference")
        element ??= {
          url: tag.attribute("data-url"),
          configuration: tag.attribute("data-configuration"),
          content: tag.rawText,
        };
      else if (tag.attribute("src")) sources.push(tag.attribute("src") as string);
      else if (tag.attribute("type") === "application/json") jsonBlocks.push(tag.rawText ?? "");
      else inline.push(tag.rawText ?? "");
    },
    text() {},
    close() {},
  });
  const addresses = new Addresses(url, baseHref);
  const [code, all] = [inline.join(";\n"), sources.flatMap((source) => addresses.resolve(source) ?? [])];
  const isDocsify = /\$docsify\s*=/.test(code) || all.some((source) => DOCSIFY_SCRIPT.test(source));
  if (!isDocsify && !element && !API_VIEWER_CALL.test(code) && !all.some((source) => SWAGGER_SCRIPT.test(source)))
    return undefined;
  const { textLength, proseLength, blocker } = scanFacts(html, url).signals;
  const hasOwnText =
    (textLength > MAX_TEXT_AROUND_VIEWER || proseLength > MAX_PROSE_LENGTH) && !code.includes(REDOC_STATE);
  if (hasOwnText || blocker) return undefined;
  const own = all.filter((source) => source.startsWith(`${new URL(url).origin}/`) && !LIBRARY.test(source));
  const rank = (source: string): number => (/init|config/i.test(source) ? 0 : 1);
  const scripts = own.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_OWN_SCRIPTS);
  return { viewer: isDocsify ? "docsify" : "api", base: addresses.base, code, jsonBlocks, scripts, element };
}
