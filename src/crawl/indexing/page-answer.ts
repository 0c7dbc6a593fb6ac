// What a download comes to: the answer and the document that the store keeps, and the page that a crawl goes on from.

import { ScoutError } from "../../base/errors.ts";
import type { PageConverter } from "../../content/converter.ts";
import { classify } from "../../content/media-type.ts";
import { blockedError } from "../../net/http/blocked.ts";
import type { DownloadedPage } from "../../net/http/pages.ts";
import type { PageAnswer, PageDocument, StoredAddress } from "../../store/pages/types.ts";
import { withoutFragment } from "../../urls/names.ts";
import { type Answered, crawledPage } from "../links/loader.ts";
import type { CrawledPage, Loaded } from "../links/types.ts";

const READABLE_TYPE = /html|^\s*(?:text\/(?:plain|(?:x-)?markdown|mdx)|application\/(?:x-)?pdf|$)/i;
/** Servers often send these as a download of no known type. */
const READABLE_PATH = /\.(?:mdx?|markdown|txt|pdf|html?)(?:\?|$)/i;
const NO_PAGE: PageAnswer = { kind: "page", links: "", isAsset: true, digest: "" };

export interface IndexedPage extends CrawledPage {
  answer: PageAnswer;
  /** As in `AddressUpdate`. */
  document?: PageDocument | null;
  /** The URL under which the store has it indexed. */
  entry?: string;
}

export function mayBeReadable(contentType: string, url: string): boolean {
  return READABLE_TYPE.test(contentType) || READABLE_PATH.test(url);
}

export function pageFromStore(
  answer: PageAnswer,
  { content, entry }: Pick<StoredAddress, "content" | "entry">,
): IndexedPage {
  const links = answer.links === "" ? [] : answer.links.split("\n").map((url) => ({ url }));
  return { ...answer, links, answer, entry, bytes: content.length + answer.links.length, text: () => content };
}

function noPage(): Loaded<IndexedPage> {
  return { page: { ...pageFromStore(NO_PAGE, { content: "" }), document: null } };
}

async function converted(
  converter: PageConverter,
  got: DownloadedPage,
  digest: string,
  signal: AbortSignal,
): Promise<Loaded<IndexedPage>> {
  const { url, bytes, status, headers, validators } = got;
  const source = {
    url,
    bytes,
    contentType: got.contentType,
    form: "markdown",
    wants: { links: true, anchors: true },
  } as const;
  if (!READABLE_TYPE.test(classify(source).mediaType)) return noPage();
  const {
    title = "",
    contentType,
    content,
    headings,
    sections,
    links,
    facts,
  } = await converter.convert(source, signal);
  const blocked = blockedError(got, facts?.signals.blocker);
  if (blocked) throw blocked;
  if (facts?.signals.redirectsTo) return { redirect: withoutFragment(facts.signals.redirectsTo), status };
  const text = (): string => content;
  const page: CrawledPage = facts ? crawledPage(facts, text, headers) : { links: [], text };
  const followed = page.isNofollow ? [] : page.links.filter((link) => !link.isNofollow);
  const onward = [...new Set(followed.map((link) => withoutFragment(link.url)))].join("\n");
  const { canonical, needsScripts } = page;
  const answer: PageAnswer = { kind: "page", title, links: onward, canonical, needsScripts, validators, digest };
  const anchors = new Set(headings.map(({ anchor }) => anchor));
  const document = {
    title,
    contentType,
    content,
    headings,
    links,
    sections: [...sections].filter(([anchor]) => anchors.has(anchor)),
  };
  return { page: { ...page, answer, document, bytes: bytes.length } };
}

/** A page that is as it was is not converted again. */
export async function readAnswered(
  converter: PageConverter,
  got: Answered,
  stored: StoredAddress | undefined,
  signal: AbortSignal,
): Promise<Loaded<IndexedPage>> {
  if (got.kind === "skipped") return noPage();
  if (got.kind === "page" && got.isCut) {
    throw new ScoutError("UPSTREAM_ERROR", "It arrived cut short. Try again later.", { reason: "cut_short" });
  }
  const digest =
    got.kind === "page" ? `${Bun.hash(got.bytes)} ${got.contentType} ${got.headers.get("x-robots-tag")}` : "";
  if (stored?.answer.kind === "page" && (got.kind === "unchanged" || stored.answer.digest === digest)) {
    return { page: pageFromStore({ ...stored.answer, validators: got.validators }, stored) };
  }
  return got.kind === "page" ? converted(converter, got, digest, signal) : noPage();
}
