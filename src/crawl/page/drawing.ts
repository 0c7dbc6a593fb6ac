// What the reader makes of a page that scripts draw, with a browser and without one.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import type { Fetched, Fetcher, Shell } from "./fetcher.ts";
import type { PageAnswer, Redirect } from "./record.ts";

/** Whether a stored answer was read as this fetcher would read it. */
export function isReadAlike({ facts, rendered, isPage, error }: PageAnswer, fetcher: Fetcher): boolean {
  if (rendered || error || !isPage || !fetcher.draw) return true;
  return !fetcher.drawsAll && !facts.signals.needsScripts;
}

/** Whether the text that was sent can stand for the page, for want of a browser. */
function canUseSentText(
  sent: PageAnswer,
  known: PageAnswer | undefined,
  fetcher: Fetcher,
  { details }: ScoutError,
): boolean {
  if (details.reason !== "no_browser" || fetcher.drawsAll) return false;
  // Whoever turns rendering off and reads only links gets those of the markup, with a warning.
  if (details.is_off && sent.content === undefined) return true;
  if (known?.rendered && known.fingerprint !== sent.fingerprint) return false;
  const { needsScripts, hasEmbeddedText } = sent.facts.signals;
  return !needsScripts || hasEmbeddedText === true;
}

export interface Undrawn<Content> {
  shell: Shell;
  /** What the shell is as it was sent, and what was known of the page before. */
  sent: PageAnswer<Content>;
  known: PageAnswer<Content> | undefined;
  examine(page: Fetched): Promise<PageAnswer<Content>>;
}

/** The answer has no validators, since a shell's say nothing about its text. */
export async function drawnAnswer<Content>(
  fetcher: Fetcher,
  { shell, sent, known, examine }: Undrawn<Content>,
  call: Call,
): Promise<PageAnswer<Content> | Redirect> {
  const drawn = await fetcher.draw?.(shell, call).catch((error: unknown) => ScoutError.from(error));
  call.signal.throwIfAborted();
  if (!drawn) return sent;
  if (drawn instanceof ScoutError)
    return canUseSentText(sent, known, fetcher, drawn) ? sent : { ...sent, contentError: drawn };
  if ("redirect" in drawn) return { status: shell.status, url: drawn.redirect };
  const { facts, ...answer } = await examine(drawn.page);
  const { error: contentError, warning, hasMore } = drawn;
  const signals = { ...facts.signals, needsScripts: contentError !== undefined, mayNeedScripts: false };
  signals.hasMore = hasMore || (signals.hasMore && !drawn.hasLoadedAll);
  // The drawing has no scripts, and the audit wants to know of them.
  const resources = [...sent.facts.resources.filter(({ role }) => role === "script"), ...facts.resources];
  return { ...answer, facts: { ...facts, signals, resources }, rendered: true, contentError, warning };
}

/** Its text could not be had, because scripts draw it. */
export function isUndrawn({ contentError }: Pick<PageAnswer, "contentError">): boolean {
  return contentError?.details.reason === "no_browser" || contentError?.details.reason === "not_rendered";
}
