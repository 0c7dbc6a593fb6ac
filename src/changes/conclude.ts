// Ends a scan: judges it, and only then lets it overwrite and remove what the store has.

import type { Call } from "../base/call.ts";
import type { StoredPages } from "../crawl/page/stored-pages.ts";
import { writtenOffWarning } from "../crawl/run/blocked-pages.ts";
import type { Outages } from "../crawl/run/outages.ts";
import type { SiteKey } from "../store/pages/sites.ts";
import type { Store } from "../store/store.ts";
import { warnOfCarriedUrls } from "./advice.ts";
import { eachId } from "./each-id.ts";
import type { Restored } from "./history.ts";
import type { ScanResult, StoredBefore } from "./holding-back.ts";
import { findingsOf, holdBack, holdBackOutsideRules, holdBackUnfinished } from "./holding-back.ts";
import type { ChangesRequest } from "./request.ts";
import { type Settled, settle } from "./settle.ts";
import type { SiteScan } from "./site-scan.ts";

/** A scan, with what was known when it began and where its findings go. */
export interface TrackedScan {
  scan: SiteScan;
  request: ChangesRequest;
  store: Store;
  siteKey: SiteKey;
  /** Where it puts the text that it reads. */
  pages: StoredPages | undefined;
  storedBefore: StoredBefore | undefined;
  outages: Outages;
  /** The latest snapshot when it began, under any name. */
  earlier: Restored | undefined;
}

/** Otherwise a question would be answered from a removed page for up to a day. */
async function expireRemoved({ store, siteKey }: TrackedScan, { old, now }: ScanResult, call: Call): Promise<void> {
  const urls: string[] = [];
  const { found, numbers } = now.fit();
  if (old) await eachId(old, call, (id) => found[id] || urls.push(numbers.urlOf(id)));
  if (urls.length > 0) await store.write("expireAddresses", { ...siteKey, urls }, call.signal);
}

/** Gives the site's state as the next snapshot is to have it. `call` gets the warnings, and `untimed` does the work. */
export async function conclude(tracked: TrackedScan, call: Call, untimed: Call): Promise<Settled> {
  const { scan, pages, storedBefore, outages, earlier } = tracked;
  const { passes, target } = tracked.request;
  await pages?.updates.flush();
  const writtenOff = outages.blocked.writtenOff(scan.log);
  let settled = await settle(scan, earlier, passes, untimed, writtenOff);
  const result = { scan, old: earlier?.table, now: settled.table, start: target.url, passes, stored: storedBefore };
  if (scan.stop) {
    await holdBackUnfinished(result, untimed);
    if (!scan.canGoOn) await pages?.rollBack({ isSiteDown: false });
  } else {
    const findings = await findingsOf(result, untimed);
    const { heldBack, withNotice } = await outages.judge(findings, scan.log, (url) => scan.isKnown(url), untimed);
    if (heldBack) {
      call.markIncomplete(heldBack);
      await holdBack(result, untimed);
      await pages?.rollBack({ isSiteDown: true });
      return { ...settled, stamp: earlier?.facts.stamp, isHeldBack: true };
    }
    if (withNotice.length > 0) {
      scan.retract(withNotice, call);
      settled = await settle(scan, earlier, passes, untimed, writtenOff);
      result.now = settled.table;
    }
    await holdBackOutsideRules(result, untimed);
    await pages?.commit(scan.log, passes, untimed);
    await pages?.retract(withNotice, storedBefore?.pages ?? [], untimed);
    await pages?.drop([...writtenOff], untimed);
    await expireRemoved(tracked, result, untimed);
  }
  for (const warning of writtenOffWarning(writtenOff)) call.warn(warning);
  warnOfCarriedUrls(scan, settled, target.url, call);
  return settled;
}
