import { type Wording, worded } from "./message.ts";

export const ERROR_CODES = [
  "INVALID_INPUT",
  "UPSTREAM_ERROR",
  "RATE_LIMITED",
  "TIMEOUT",
  "PARSE_ERROR",
  "INTERNAL_ERROR",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** Every cause that an error can name. Code branches on these, so a new one is added here first. */
export type Reason =
  // The caller's input.
  | "bad_argument"
  | "bad_cursor"
  | "bad_scheme"
  | "bad_url"
  | "private_address"
  | "usage"
  // No HTTP answer came.
  | "connection"
  | "connection_refused"
  | "connection_reset"
  | "dns"
  | "no_answer"
  | "not_http"
  | "proxy"
  | "tls"
  // The site's answer.
  | "blocked"
  | "crawl_delay"
  | "cut_short"
  | "damaged_compression"
  | "empty"
  | "error_page"
  | "http_status"
  | "maintenance"
  | "not_a_sitemap"
  | "redirect"
  | "robots_disallowed"
  | "robots_unavailable"
  | "slow"
  | "too_deep"
  | "too_large"
  | "too_slow"
  // Our own side.
  | "cancelled"
  | "conversion"
  | "deadline"
  | "no_browser"
  | "not_rendered"
  | "redis"
  | "store"
  | "store_full"
  | "worker_died";

export interface ErrorDetails {
  reason?: Reason;
  /** The HTTP status that the site answered with. */
  status?: number;
  /** Seconds until the site is willing to answer again. */
  retry_after?: number;
  /** Facts for whoever reads the error. No code depends on them. */
  [name: string]: unknown;
}

/** An error as plain data: what an envelope shows, and what crosses from a worker. */
export interface ErrorRecord {
  code: ErrorCode;
  message: string;
  details: ErrorDetails;
}

/** The one error type. Its message gives the cause, then what to do. */
export class ScoutError extends Error {
  override readonly name = "ScoutError";
  readonly code: ErrorCode;
  readonly details: ErrorDetails;
  readonly #marked: string;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(worded(message));
    this.#marked = message;
    this.code = code;
    this.details = details;
  }

  /**
   * The message with its parts still marked. Build a warning or another error from this, and show `message` as data.
   */
  get marked(): string {
    return this.#marked;
  }

  /** Anything that we did not throw on purpose is our bug. */
  static from(error: unknown): ScoutError {
    if (error instanceof ScoutError) return error;
    const cause = error instanceof Error ? error.message : String(error);
    return new ScoutError("INTERNAL_ERROR", `Unexpected fault: ${cause}. Try again, and report it if it recurs.`);
  }

  toRecord(wording?: Wording): ErrorRecord {
    return { code: this.code, message: worded(this.#marked, wording), details: this.details };
  }
}
