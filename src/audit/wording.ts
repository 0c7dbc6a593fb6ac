// The pieces that findings are worded from.

import type { ScoutError } from "../base/errors.ts";
import { shortened, withoutCredentials } from "../base/urls.ts";
import type { Place } from "../schemas/audit.ts";

/** A site's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(withoutCredentials(text), 80));
}

export function nameOfPlace({ sitemap, line }: Place): string {
  return line ? `${sitemap}:${line}` : sitemap;
}

/** An error's first sentence. The rest is advice for a reader of the site, not for its owner. */
export function causeOf(error: ScoutError): string {
  return error.message.split(/\.\s|\.$/)[0];
}
