import { safeLine } from "../base/safe-text.ts";
import type { CheckedUrl } from "../schemas/check.ts";

/** Like `404 https://a.test/old -> https://a.test/new (301)`. */
export function drawCheckedUrl({
  url,
  redirects,
  final_url,
  final_status,
  noindex,
  canonical,
  error,
}: CheckedUrl): string {
  const route = redirects.length > 0 ? ` -> ${final_url} (${redirects.map(({ status }) => status).join(", ")})` : "";
  const notes = [
    (final_status ?? 0) < 400 && error,
    noindex && "noindex",
    canonical && canonical !== final_url && canonical !== url && `canonical ${canonical}`,
  ];
  const remarks = notes.filter(Boolean).join("; ");
  return `${safeLine(`${final_status ?? "---"} ${url}${route}${remarks && ` [${remarks}]`}`)}\n`;
}
