// Tells the pages that were edited from those whose text differs only in stamps.

import type { Call } from "../base/call.ts";
import { isNearlyAll } from "../base/dates/dates.ts";
import type { BuildNumber, Versions } from "./versions.ts";

const TEXTS_AT_A_TIME = 32;

export interface Edits {
  edited: number[];
  /** The edited pages whose new build numbers are all the site's, which their diffs leave out. */
  rebuilt: Set<number>;
  /** Some edited page's earlier text was converted by an earlier release. */
  hasOldConversions: boolean;
}

interface Difference {
  id: number;
  /** More differs than stamps and build numbers. */
  isEdited: boolean;
  newBuilds: BuildNumber[];
}

/** A build number is the site's if nearly all pages have gained the same one, or a new one in the same line. */
function siteWideIn(differences: Difference[], pageCount: number): (build: BuildNumber) => boolean {
  const counts = new Map<string, number>();
  for (const { newBuilds } of differences)
    for (const key of new Set(newBuilds.flatMap(({ number, line }) => [number, line])))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  const isCommon = (count = 0): boolean => count >= 2 && isNearlyAll(count, pageCount);
  return ({ number, line }) => isCommon(counts.get(number)) || isCommon(counts.get(line));
}

/** `differing` are the pages whose digests differ, out of `pageCount` that were read and compared. */
export async function findEdits(
  differing: number[],
  pageCount: number,
  versionsOf: (ids: number[]) => Promise<(Versions | undefined)[]>,
  call: Call,
): Promise<Edits> {
  const differences: Difference[] = [];
  let hasOldConversions = false;
  for (let from = 0; from < differing.length; from += TEXTS_AT_A_TIME) {
    const ids = differing.slice(from, from + TEXTS_AT_A_TIME);
    for (const [i, versions] of (await versionsOf(ids)).entries()) {
      await call.giveWay();
      if (versions?.differ(false) === false) continue;
      differences.push({
        id: ids[i],
        isEdited: versions?.differ(true) ?? true,
        newBuilds: versions?.newBuilds() ?? [],
      });
      hasOldConversions ||= versions?.isOfEarlierRelease ?? false;
    }
  }
  const isSiteWide = siteWideIn(differences, pageCount);
  const isRebuilt = ({ newBuilds }: Difference): boolean => newBuilds.length > 0 && newBuilds.every(isSiteWide);
  const edited = differences.filter((difference) => difference.isEdited || !isRebuilt(difference));
  return {
    edited: edited.map(({ id }) => id),
    rebuilt: new Set(edited.filter(isRebuilt).map(({ id }) => id)),
    hasOldConversions,
  };
}
