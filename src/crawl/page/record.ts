// What the page reader gives: one record, with one of five outcomes.

import type { ScoutError } from "../../base/errors.ts";
import type { PageFacts } from "../../content/facts/types.ts";
import { factsWith } from "../../content/facts/types.ts";
import { isTransientStatus } from "../../net/failures.ts";
import type { Validators } from "../../net/http/cached-response.ts";
import type { Chain } from "../../net/redirects.ts";
import type { Outcome } from "../../schemas/check.ts";
import { withoutAnchor } from "../../urls/names.ts";

export interface Redirect {
  status: number;
  /** Where it leads. */
  url: string;
}

/** What one address answered, before it is judged. `Content` is whatever the reader's detail makes of a body. */
export interface PageAnswer<Content = unknown> {
  /** Absent if no answer came. */
  status?: number;
  /** What a person reads, as opposed to data, pictures and downloads. */
  isPage: boolean;
  isHtml: boolean;
  /** As the site names it. */
  contentType?: string;
  /** It only loads a viewer, and was read as what that shows. */
  viewer?: { notice?: string };
  /** Links, anchors and signals, those of the headers included. */
  facts: PageFacts;
  content?: Content;
  /** Why it has no `content` though it is there, as with a locked PDF; or why that is not its text, as with a shell. */
  contentError?: ScoutError;
  /** It was read in a browser. */
  rendered?: boolean;
  /** A doubt about whether the browser drew all of it. */
  warning?: string;
  /** Equal for pages with the same title and main text. Only where the text is read. */
  fingerprint?: number;
  /** Why it is not `ok`. */
  error?: ScoutError;
  validators?: Validators;
  /** Of the body and the headers that count, so that a page which is as it was is not converted again. */
  bodyDigest?: string;
  /** The size of the body. */
  bytes: number;
  /** Its text, a block a line. Asked for only where a trap is possible. */
  text(): string;
}

/** The only verdict on a page. Commands differ only in what they do about it. */
export interface PageRecord<Content = unknown> extends PageAnswer<Content> {
  /** The last address that was asked for. */
  url: string;
  outcome: Outcome;
  redirects: Redirect[];
}

/** An address that leads on, by its status or by a refresh without delay. */
export interface Redirection {
  url: string;
  to: string;
  /** With this one at the end. */
  redirects: Redirect[];
  chain: Chain;
  /** The site was not asked for it now. */
  isRemembered: boolean;
}

/** What came of one request. */
export type Step<Content = unknown> = PageRecord<Content> | Redirection;

export const NO_ANSWER: PageAnswer<never> = {
  isPage: false,
  isHtml: false,
  facts: factsWith(),
  bytes: 0,
  text: () => "",
};

export function outcomeOf(error: ScoutError | undefined): Outcome {
  if (!error) return "ok";
  const { reason, status = 0 } = error.details;
  if (reason === "robots_disallowed") return "forbidden";
  if (reason === "blocked") return "blocked";
  if (reason === "error_page") return "missing";
  if (reason !== "http_status" || status < 400 || status >= 500 || isTransientStatus(status)) return "failed";
  return status === 404 || status === 410 ? "missing" : "blocked";
}

/** For a failure that no answer shows, such as a loop. */
export function failedAt(url: string, error: ScoutError, redirects: Redirect[] = []): PageRecord<never> {
  return { ...NO_ANSWER, url, outcome: outcomeOf(error), error, redirects };
}

/** Each once, and without its anchor. A link to a place in the page itself leads nowhere else. */
export function distinctLinksOf({ url: own, facts }: PageRecord): string[] {
  const onward = facts.links.filter(({ url }) => url === own || withoutAnchor(url) !== own);
  return [...new Set(onward.map(({ url }) => withoutAnchor(url)))];
}

export function isBotCheck({ error }: Pick<PageAnswer, "error">): boolean {
  return error?.details.blocked_by === "bot_check";
}

/** It was not requested, since its turn lay further off than the caller could wait. */
export function wasPutOff({ error }: Pick<PageAnswer, "error">): boolean {
  return error?.code === "RATE_LIMITED" && error.details.status === undefined;
}

const BYTES_PER_LINK = 400;

/** Roughly what a step holds in memory. A page's links may take many times its bytes, but seldom do. */
export function sizeOfStep(step: Step | undefined): number {
  if (!step || "to" in step) return 0;
  return Math.max(step.bytes, BYTES_PER_LINK * (step.facts.links.length + step.facts.resources.length));
}
