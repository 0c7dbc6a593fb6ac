import type { ScoutError } from "../../base/errors.ts";
import type { Chain } from "../redirects.ts";
import type { Validators } from "./cached-response.ts";
import type { PageBody } from "./page-body.ts";

export interface Redirect {
  status: number;
  /** Where it leads. */
  url: string;
}

/** They hold only for the address that gave them. */
export interface PageValidators extends Validators {
  url: string;
}

interface Answered {
  status: number;
  headers: Headers;
  contentType?: string;
}

/** How a chain of redirects ended. */
export type Ending =
  | ({ kind: "page"; validators?: PageValidators } & Answered & PageBody)
  | ({ kind: "unchanged"; validators: PageValidators } & Answered)
  | ({ kind: "skipped" } & Answered)
  | { kind: "vetoed"; status: number; next: string }
  | { kind: "failed"; status?: number; error: ScoutError };

export type PageOutcome = Ending & {
  /** The last address that was asked for. */
  url: string;
  redirects: Redirect[];
  chain: Chain;
};

export type DownloadedPage = Extract<PageOutcome, { kind: "page" }>;
