import { originOf } from "../base/urls.ts";

export interface OriginRun {
  origin: string;
  from: number;
  to: number;
}

/** Splits URLs in normal form into runs that share an origin. Most batches are one run. */
export function originRuns(urls: readonly string[]): OriginRun[] {
  const runs: OriginRun[] = [];
  for (let from = 0, to = 0; from < urls.length; from = to) {
    const origin = originOf(urls[from]);
    const prefix = `${origin}/`;
    do to++;
    while (to < urls.length && urls[to].startsWith(prefix));
    runs.push({ origin, from, to });
  }
  return runs;
}
