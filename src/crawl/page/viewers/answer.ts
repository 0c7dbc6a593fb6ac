import { readFacts } from "../../../content/facts/index.ts";
import type { Wants } from "../../../content/facts/types.ts";
import type { Fetched } from "../fetcher.ts";
import type { PageAnswer } from "../record.ts";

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
