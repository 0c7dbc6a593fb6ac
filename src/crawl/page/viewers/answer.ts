// A page that only loads a viewer, as the reader sees it.

import { readFacts } from "../../../content/facts/index.ts";
import type { Wants } from "../../../content/facts/types.ts";
import type { Fetched, ShellAnswer, Shown } from "../fetcher.ts";
import type { PageAnswer } from "../record.ts";

/** The shell's validators say nothing about what it shows, so they are left out. */
export function showing(
  { status, headers: own, body }: ShellAnswer,
  { file, ...shown }: Shown,
  hasRoutes?: boolean,
): Fetched {
  const headers = new Headers(own);
  for (const name of ["etag", "last-modified", "content-type"]) headers.delete(name);
  if (file?.contentType) headers.set("content-type", file.contentType);
  const viewer = { ...shown, bytes: body.bytes, contentType: own.get("content-type") ?? undefined };
  return { status, headers, body: file && { bytes: file.bytes, isCut: false }, hasRoutes, viewer };
}

/** The answer of a page that only loads a viewer: the signals of its own markup, with the title and links of what it shows. */
export function asShown(
  ofFile: PageAnswer,
  viewer: NonNullable<Fetched["viewer"]>,
  url: string,
  wants: Wants = { links: true },
): Pick<PageAnswer, "isPage" | "isHtml" | "facts" | "contentError" | "viewer"> {
  const own = readFacts(viewer, url, wants);
  const links = viewer.links.map((link) => ({ ...link, element: "a", isNofollow: false, line: 0 }));
  const { title } = ofFile.facts?.signals ?? {};
  const signals = { ...own.signals, needsScripts: false, mayNeedScripts: false };
  if (title) Object.assign(signals, { title, documentTitle: title, heading: title });
  return {
    isPage: true,
    isHtml: true,
    facts: { ...own, links: [...links, ...own.links], signals },
    contentError: viewer.error ?? ofFile.contentError,
    viewer: { notice: viewer.notice },
  };
}
