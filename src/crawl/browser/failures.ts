// The limits of one page, and why its text could not be had, in words that name the next step.

import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";
import { setting } from "../../base/message.ts";

/** A page that shares the processor with other tabs gets twice that. */
export const MAX_PAGE_MS = 30_000;
export const MAX_REQUESTS = 1000;
export const MAX_DOWNLOAD_BYTES = 100 * MIB;
/** For all the browser's processes together. */
export const MAX_MEMORY_BYTES = 1.5e9;

function noBrowser(cause: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", `It needs a browser, but ${cause}`, { reason: "no_browser" });
}

export function notInstalled(): ScoutError {
  return noBrowser(`none was found. Install Chrome, Edge or Chromium, or name one with ${setting("browser")}.`);
}

export function notStarted(path: string, cause: string): ScoutError {
  return noBrowser(`${path} did not start (${cause}). Name a Chrome, Edge or Chromium with ${setting("browser")}.`);
}

export function noSandbox(): ScoutError {
  return noBrowser(
    `the browser cannot have its sandbox here. Run as an ordinary user, or give ${setting("no-browser-sandbox")} to run it without one.`,
  );
}

export function notRendered(message: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "not_rendered" });
}

export function overLimit(limit: string): ScoutError {
  return notRendered(`In the browser it passed the limit of ${limit}. Try again later, or leave the page out.`);
}

export function crashed(): ScoutError {
  return notRendered("The browser crashed while it drew the page. Try again.");
}
