// Parses the dates and delays in a response's headers.

/** asctime names no zone, but is in GMT like the other forms. https://www.rfc-editor.org/rfc/rfc9110#section-5.6.7 */
function parseHttpDate(header: string | null): number | undefined {
  if (!header || !/\d:\d\d/.test(header)) return undefined;
  const moment = Date.parse(/:\d\d \d{4}$/.test(header) ? `${header} GMT` : header);
  return Number.isNaN(moment) ? undefined : moment;
}

/** The time from the response until the date in a header. It uses the site's clock, which may differ from ours. */
export function msUntil(name: string, headers: Headers): number | undefined {
  const moment = parseHttpDate(headers.get(name));
  return moment === undefined ? undefined : moment - (parseHttpDate(headers.get("date")) ?? Date.now());
}

export function lastModifiedOf(headers: Headers): number | undefined {
  return (msUntil("last-modified", headers) ?? 1) <= 0 ? parseHttpDate(headers.get("last-modified")) : undefined;
}

/** The wait that `Retry-After` asks for, in seconds or as a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const seconds = /^(\d+(?:\.\d+)?)(?:,|$)/.exec(headers.get("retry-after") ?? "")?.[1];
  const ms = seconds === undefined ? msUntil("retry-after", headers) : Number(seconds) * 1000;
  return ms === undefined ? undefined : Math.min(Math.max(ms, 0), Number.MAX_SAFE_INTEGER);
}
