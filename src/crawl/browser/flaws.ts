// Judges what a page drew, by its text and by how its requests went.

import type { ShownText } from "../../content/facts/index.ts";
import type { DrawingVerdict, Shell } from "../page/fetcher.ts";
import { notRendered } from "./failures.ts";
import type { FailedRequest } from "./relay.ts";

/** What frameworks draw in place of an app whose script has thrown. */
const CRASH_SCREEN = /^(?:Unexpected Application Error!|Application error: a client-side exception)/;
const NO_STREAMS = "It opened a WebSocket or an event stream, and those are refused.";

/** How a page's loading went. */
export interface Traffic {
  failures: FailedRequest[];
  /** A sentence on a request that is still open. */
  awaited?: string;
  hasOpenedStream?: boolean;
  /** Text was still being added when the wait ended. */
  isGrowing?: boolean;
}

export function flawOf(
  { main, length, hasSpinner }: ShownText,
  shell: Pick<Shell["signals"], "needsScripts" | "textLength">,
  { failures, awaited, hasOpenedStream, isGrowing }: Traffic,
): Pick<DrawingVerdict, "error" | "warning"> {
  const outage = failures.find(({ isOutage }) => isOutage);
  const refusal = failures.find(({ isOwnData, isRefusal }) => isOwnData && isRefusal);
  const own = outage ?? refusal ?? failures.find(({ isOwnData }) => isOwnData);
  const cause = own?.text ?? (hasOpenedStream ? NO_STREAMS : failures.at(0)?.text);
  // A heading that scripts have drawn may be all that they have to say, as in "Page not found".
  const hasOwnHeading = main.length > 0 && length > shell.textLength && !refusal;
  const isEmpty = shell.needsScripts && main.isEmpty && !hasOwnHeading && (failures.length > 0 || !main.hasMedia);
  const flaw = (state: string): Pick<DrawingVerdict, "error"> => ({
    error: notRendered(`In the browser it ${state}. ${cause ?? "Try again later, or leave the page out."}`),
  });
  if (main.saysLoading) return flaw("kept saying that it is loading");
  if (isEmpty) return flaw("stayed empty");
  // The same screen also tells of an unknown address, which is no flaw of the drawing.
  if (CRASH_SCREEN.test(main.opening) && !/^404 /m.test(main.opening)) return flaw("showed that its script has failed");
  if (outage && main.hasFewWords) return flaw("drew only a few words");
  const doubt =
    outage?.text ??
    (main.isShort ? refusal?.text : undefined) ??
    awaited ??
    (isGrowing ? "It was still adding text when it was read." : undefined) ??
    (hasSpinner && main.isShort && "It still showed that it is loading.");
  return doubt ? { warning: `A part of the page may be missing. ${doubt}` } : {};
}
