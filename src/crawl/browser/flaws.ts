// Judges what a page drew, by its text and by how its requests went.

import type { ShownText } from "../../content/facts/index.ts";
import type { DrawingVerdict, Shell } from "../page/fetcher.ts";
import { notRendered } from "./failures.ts";
import type { Mishap } from "./relay.ts";

/** `awaited` tells of a request that is still open. */
export function flawOf(
  { main, length, hasSpinner }: ShownText,
  shell: Pick<Shell["signals"], "needsScripts" | "textLength">,
  mishaps: Mishap[],
  awaited: string | undefined,
): Pick<DrawingVerdict, "error" | "warning"> {
  const outage = mishaps.find(({ isOutage }) => isOutage);
  const refusal = mishaps.find(({ isOwnData, isRefusal }) => isOwnData && isRefusal);
  const cause = outage ?? refusal ?? mishaps.find(({ isOwnData }) => isOwnData) ?? mishaps[0];
  // A heading that scripts have drawn may be all that they have to say, as in "Page not found".
  const hasOwnHeading = main.length > 0 && length > shell.textLength && !refusal;
  const isEmpty = shell.needsScripts && main.isEmpty && !hasOwnHeading && (cause !== undefined || !main.hasMedia);
  if (main.saysLoading || isEmpty) {
    const state = main.saysLoading ? "kept saying that it is loading" : "stayed empty";
    const remedy = cause?.text ?? "Try again later, or leave the page out.";
    return { error: notRendered(`In the browser it ${state}. ${remedy}`) };
  }
  if (outage && main.hasFewWords)
    return { error: notRendered(`In the browser it drew only a few words. ${outage.text}`) };
  const doubt =
    outage?.text ??
    (main.isShort ? refusal?.text : undefined) ??
    awaited ??
    (hasSpinner && main.isShort && "It still showed that it is loading.");
  return doubt ? { warning: `A part of the page may be missing. ${doubt}` } : {};
}
