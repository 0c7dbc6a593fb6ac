// A notice has no links, so a run does not meet the pages below it. They must not be taken for removed.

import type { Call } from "../../base/call.ts";
import type { PageText } from "../../content/document.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import type { PageReader } from "../page/reader.ts";
import type { SharedTexts } from "../run/shared-texts.ts";
import type { KnownPages } from "./known-pages.ts";
import type { SiteRequest } from "./request.ts";

/** This many unmet pages are requested, to see whether they give the same new text as a page that was met. */
const SAMPLE_SIZE = 3;

export interface EndedRun {
  known: KnownPages;
  sharedTexts: SharedTexts;
  request: SiteRequest;
  log: OutcomeLog;
  /** It keeps nothing, since a page that is only no longer linked must still leave. */
  reader: PageReader<PageText>;
}

/** The known pages that the run has not met, if there is a sign of a notice. */
export async function pagesBehindNotice(run: EndedRun, call: Call): Promise<string[]> {
  const { known, sharedTexts, request, log, reader } = run;
  const urls = request.allowsShrink ? [] : known.unreached().map(({ url }) => url);
  const isReached = (): boolean => true;
  if (urls.length === 0 || sharedTexts.find({ holdings: known.holdings, isReached }, log).length > 0) return urls;
  const newTexts = sharedTexts.newTexts(known.latest, isReached, log);
  if (newTexts.size === 0) return [];
  const room = Math.max(request.maxPages - log.requested, 0);
  const steps = await Promise.all(urls.slice(0, Math.min(SAMPLE_SIZE, room)).map((url) => reader.step(url, call)));
  return steps.some((step) => !("to" in step) && newTexts.has(step.content?.likeness ?? 0)) ? urls : [];
}
