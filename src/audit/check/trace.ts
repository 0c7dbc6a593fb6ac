// Follows one URL to its end, for `check`.

import { withoutCredentials } from "../../base/urls.ts";
import { type PageFacts, readFacts } from "../../content/facts/index.ts";
import type { PageDownloader, PageOutcome } from "../../net/http/pages.ts";
import type { CheckedUrl } from "../../schemas/check.ts";
import { withoutFragment } from "../../urls/names.ts";
import { causeOf } from "../checks/faults.ts";
import { answerOfStranger } from "../pages/live-site.ts";
import { traitsOf } from "../pages/traits.ts";

export interface Trace {
  record: CheckedUrl;
  /** `unchecked`: our own rules kept the last request from being made. */
  ending: "loaded" | "failed" | "unchecked";
}

async function followed(url: string, downloader: PageDownloader): Promise<{ got: PageOutcome; facts?: PageFacts }> {
  let got = await downloader.download(withoutFragment(url));
  while (true) {
    const facts = got.kind === "page" ? readFacts(got, got.url) : undefined;
    if (!facts?.signals.redirectsTo) return { got, facts };
    got = await downloader.download(withoutFragment(facts.signals.redirectsTo), { after: got });
  }
}

export async function trace(url: string, downloader: PageDownloader): Promise<Trace> {
  const { got, facts } = await followed(url, downloader);
  const redirects = got.redirects.map((hop) => ({ status: hop.status, url: withoutCredentials(hop.url) }));
  const final_status = got.status ?? null;
  const route = { url, status: redirects[0]?.status ?? final_status, redirects, final_url: got.url, final_status };
  if (got.kind === "failed") {
    const answer = answerOfStranger(got.error);
    const isFailure = answer.kind === "broken" || (got.status ?? 0) >= 400;
    const error = answer.kind === "unjudged" ? answer.cause : causeOf(got.error);
    return { record: { ...route, error }, ending: isFailure ? "failed" : "unchecked" };
  }
  if (facts?.signals.blocker === "bot_check") {
    return { record: { ...route, error: "A bot check stands before it" }, ending: "unchecked" };
  }
  const { canonicals, noindexIn, title } = traitsOf(got.url, facts, "headers" in got ? got.headers : undefined);
  return {
    record: { ...route, canonical: canonicals[0], noindex: noindexIn ? true : undefined, title },
    ending: "loaded",
  };
}
