// Reads a page of Swagger UI, Redoc or the like as the description that it shows.

import { ScoutError } from "../../../base/errors.ts";
import { shortened } from "../../../base/urls.ts";
import { classify } from "../../../content/media-type.ts";
import type { ApiSource } from "../../../content/viewers/api-viewers.ts";
import { CHOICE, sourceIn, sourceOfCode, sourceOfMarkup } from "../../../content/viewers/api-viewers.ts";
import { jsonIn, objectsIn } from "../../../content/viewers/script.ts";
import type { ViewerPage } from "../../../content/viewers/viewer-page.ts";
import type { Shown } from "../fetcher.ts";
import type { ViewedFiles } from "./files.ts";
import { textOf } from "./files.ts";

const MAX_NAMED = 10;

async function sourceOf(shell: ViewerPage, url: string, files: ViewedFiles): Promise<ApiSource | undefined> {
  let source = sourceOfMarkup(shell) ?? sourceOfCode(shell.code, url);
  for (const script of shell.scripts)
    source ??= sourceOfCode(`${shell.code};\n${(await files.textIfAny(script)) ?? ""}`, url);
  if (!source || !("configUrl" in source)) return source;
  const [settings] = objectsIn([jsonIn(textOf(await files.get(source.configUrl, shell.base)))]);
  // Spring's configuration also names its own address.
  return sourceIn({ ...settings, configUrl: undefined }, new URL(url).searchParams);
}

async function descriptionAt(href: string, base: string, files: ViewedFiles): Promise<Shown["file"]> {
  const file = await files.get(href, base);
  if (classify(file).kind === "openapi") return file;
  const message = `The page takes its text from ${shortened(file.url)}, which is no OpenAPI 3 or Swagger 2 description. Read that address itself.`;
  throw new ScoutError("PARSE_ERROR", message);
}

/** Undefined where only running the page's scripts could tell which description it shows. */
export async function shownByApiViewer(
  shell: ViewerPage,
  url: string,
  files: ViewedFiles,
  wantsText: boolean,
): Promise<Shown | undefined> {
  const source = await sourceOf(shell, url, files);
  if (!source || "configUrl" in source) return undefined;
  const links = (source.others ?? []).map((name) => {
    const other = new URL(url);
    other.searchParams.set(CHOICE, name);
    return { url: other.href, label: name };
  });
  const others = links.slice(0, MAX_NAMED).map((link) => shortened(link.url));
  const shown = {
    links,
    notice: links.length > 0 ? `The page offers further descriptions, at ${others.join(", ")}.` : undefined,
  };
  if (!wantsText) return shown;
  if ("text" in source)
    return { ...shown, file: { bytes: Buffer.from(source.text), contentType: "text/plain; charset=utf-8" } };
  return { ...shown, file: await descriptionAt(source.url, shell.base, files) };
}
