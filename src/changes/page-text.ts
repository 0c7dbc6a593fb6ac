// A downloaded page's main text and links, from one parse.

import type { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { blockedError } from "../http/blocked.ts";
import type { PageConverter } from "../page/converter.ts";
import { type Answered, crawledPage, readLinks } from "../sources/links/loader.ts";
import { withoutFragment } from "../sources/links/tidy.ts";
import type { Loaded } from "../sources/links/types.ts";
import type { PageCopy } from "../store/snapshots/texts.ts";
import type { TextPage } from "./page-asker.ts";
import { digestOf, type TextShelf } from "./text-shelf.ts";

export function mayHaveText(contentType: string): boolean {
  return /^\s*text\/|html|pdf|json|^$/i.test(contentType);
}

function pageOf({ outline, digest, text }: PageCopy): { page: TextPage } {
  // What a script would have shown is unknown, and an empty shell never changes.
  return { page: { ...outline, digest: outline.needsScripts ? undefined : digest, text: () => text } };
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
  const { url, status, headers, contentType } = answered;
  if (answered.kind === "skipped") return readLinks(answered);
  if (answered.kind === "unchanged") {
    const copy = await shelf.copyOf?.(url, call.signal);
    if (copy) return pageOf(copy);
    throw unread("The site says that it is unchanged, but no copy of it is kept.");
  }
  if (answered.isCut) throw unread("It arrived cut short.");
  const source = { bytes: answered.bytes, contentType, url, form: "plain", wants: { links: true } } as const;
  const { title, content, facts } = await converter.convert(source, call.signal);
  const blocked = blockedError(answered, facts?.signals.wall);
  if (blocked) throw blocked;
  if (facts?.signals.redirectsTo) return { redirect: withoutFragment(facts.signals.redirectsTo), status };
  const text = title ? `# ${title}\n\n${content}` : content;
  const { text: _, ...outline } = facts
    ? crawledPage(facts, () => text, headers)
    : { ...(readLinks(answered) as { page: TextPage }).page };
  const copy = { url, text, digest: digestOf(text), validators: answered.validators, outline };
  await shelf.put(copy, call.signal);
  return pageOf(copy);
}
