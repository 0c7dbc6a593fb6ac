import { firstBytes } from "../../base/bytes/chunks.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import type { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, tooLarge } from "../../base/limits.ts";
import type { SiteResponse } from "../client.ts";
import { botCheck } from "../failures.ts";

/** A bot check is recognisable within this many bytes. */
const CHECKED_BYTES = 256 * 1024;

export function mayHideBotCheck(status: number): boolean {
  return status === 403 || status === 503;
}

/** The bot check in the body of a failure, if there is one. */
export async function botCheckIn(
  { status, headers, body }: SiteResponse,
  url: string,
): Promise<ScoutError | undefined> {
  const contentType = headers.get("content-type") ?? undefined;
  if (contentType && !/html/i.test(contentType)) return undefined;
  const limitError = (): Error => tooLarge("page", MAX_PAGE_BYTES, "");
  const content = new Unpacked(body, headers.get("content-encoding") ?? undefined, MAX_PAGE_BYTES, limitError);
  // If the body cannot be read, the caller reports the status as it is.
  const bytes = await firstBytes(content, CHECKED_BYTES).catch(() => undefined);
  if (!bytes?.length) return undefined;
  const { readFacts } = await import("../../content/facts/index.ts");
  const { blocker } = readFacts({ bytes, contentType }, url).signals;
  return blocker === "bot_check" ? botCheck(new URL(url).host, status) : undefined;
}
