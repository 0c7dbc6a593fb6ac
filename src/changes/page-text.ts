// A downloaded page's main text and links.

import type { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import type { PageConverter } from "../content/converter.ts";
import { type Answered, readLinks } from "../crawl/links/loader.ts";
import type { Loaded } from "../crawl/links/types.ts";
import type { PageCopy } from "../store/snapshots/texts.ts";
import type { TextPage } from "./page-asker.ts";
import { digestOf, type TextShelf } from "./text-shelf.ts";

const BYTES_PER_LINK = 200;

export function mayHaveText(contentType: string): boolean {
  return /^\s*text\/|html|pdf|json|^$/i.test(contentType);
}

function pageOf({ outline, digest, text }: PageCopy): { page: TextPage } {
  // What a script would have shown is unknown, and an empty shell never changes.
  return {
    page: {
      ...outline,
      digest: outline.needsScripts ? undefined : digest,
      text: () => text,
      bytes: 2 * text.length + BYTES_PER_LINK * outline.links.length,
    },
  };
}

function unread(message: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", `${message} Try again later.`, { reason: "cut_short" });
}

export async function readText(
  answered: Answered,
  converter: PageConverter,
  shelf: TextShelf,
  call: Call,
): Promise<Loaded<TextPage>> {
  const { url, contentType } = answered;
  if (answered.kind === "skipped") return readLinks(answered);
  if (answered.kind === "unchanged") {
    const copy = await shelf.copyOf?.(url, call.signal);
    if (copy) return pageOf(copy);
    throw unread("The site says that it is unchanged, but no copy of it is kept.");
  }
  if (answered.isCut) throw unread("It arrived cut short.");
  // Read as a crawl without content reads it, so that both find the same pages.
  const loaded = readLinks(answered);
  if (!("page" in loaded) || loaded.page.loginWall) return loaded;
  const { links, title, canonical, isNofollow, needsScripts, isAsset } = loaded.page;
  const outline = { links, title, canonical, isNofollow, needsScripts, isAsset };
  // A page whose text cannot be had, such as a locked PDF, is still one of the site's.
  const main = await converter
    .convert({ bytes: answered.bytes, contentType, url, form: "plain" }, call.signal)
    .catch(() => call.signal.throwIfAborted());
  if (!main) return loaded;
  const text = main.title ? `# ${main.title}\n\n${main.content}` : main.content;
  const copy = { url, text, digest: digestOf(text), validators: answered.validators, outline };
  await shelf.put(copy, call.signal);
  return pageOf(copy);
}
