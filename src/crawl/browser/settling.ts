// Decides when a page has drawn all that it is going to.

import { sleep } from "../../base/waiting.ts";
import type { ShownText } from "../../content/facts/index.ts";
import { shownTextOf } from "../../content/facts/index.ts";
import { isWorking } from "./page-scripts.ts";
import type { Relay } from "./relay.ts";
import type { Snapshot } from "./snapshot.ts";
import { htmlOf } from "./snapshot.ts";
import type { Tab } from "./tab.ts";

const STILL_MS = 100;
const BUSY_PAUSE_MS = 20;
/** A snapshot slows the page down, so few are taken while it loads. */
const BUSY_LOOK_MS = 1000;
/** How long after its last request a page that looks unfinished is waited for. */
const PATIENCE_MS = 4000;
/** A page with a long text waits only for timers that fire this soon after. */
const TIMER_MS = 1000;
/** A page looks idle while a script is handed over and compiled. One of few words gives it this long to draw. */
const SCRIPT_MS = 2000;
/** A page with text that has not come to rest this long after its last script came has a ticker or a long poll. */
const MAX_UNSETTLED_MS = 10_000;

export interface PageState {
  snapshot: Snapshot;
  text: ShownText;
  /** The wait ended while text was still being added. */
  isGrowing?: boolean;
}

export interface SettleOptions {
  tab: Tab;
  relay: Relay;
  signal: AbortSignal;
  /** Such a page is waited for while any request is open. */
  isUnfilled(look: PageState): boolean;
  /** False while scrolling, since a list that grows always ends in a spinner. */
  waitsForSpinners: boolean;
  /** False for a page that has been seen to grow without end. */
  waitsForGrowth: boolean;
  onState?(look: PageState): void;
}

async function stateOf(tab: Tab): Promise<PageState> {
  const snapshot = await tab.snapshot();
  return { snapshot, text: shownTextOf(htmlOf(snapshot, { isShownOnly: true })) };
}

/** Waits until no request is open, the page's scripts rest and its text is still. */
export async function settle({
  tab,
  relay,
  signal,
  isUnfilled,
  waitsForSpinners,
  waitsForGrowth,
  onState,
}: SettleOptions): Promise<PageState> {
  const began = performance.now();
  let earlier: PageState | undefined;
  let firstLookAt: number | undefined;
  let [lookedAt, changedAt, slowAt] = [began, began, began];
  // Only a text that is longer than ever has grown, since a carousel's comes and goes.
  let [grownAt, longest] = [-Infinity, 0];
  for (let pauseMs = BUSY_PAUSE_MS; ; ) {
    await sleep(pauseMs, signal);
    const [now, wasBusy, activeAt] = [performance.now(), relay.isBusy, Math.max(relay.activeAt, began)];
    pauseMs = BUSY_PAUSE_MS;
    if (wasBusy && now - lookedAt < BUSY_LOOK_MS) continue;
    const isShort = earlier?.text.main.isShort !== false;
    const withinMs = Math.max(activeAt, grownAt) + (isShort ? PATIENCE_MS : TIMER_MS) - now;
    // What an interval drew before the first look does not show as growth, so its next tick is needed.
    const sinceActiveMs = now - Math.max(activeAt, firstLookAt ?? now);
    const wait = { withinMs, sinceActiveMs, sinceGrownMs: now - grownAt, isShort };
    // This is asked first, so that the look shows what the last timer drew.
    const isResting = !wasBusy && !(await tab.holds(isWorking(wait)));
    const look = await stateOf(tab);
    firstLookAt ??= performance.now();
    onState?.(look);
    const { digest, length, hasSpinner, main } = look.text;
    const hasChanged = digest !== earlier?.text.digest;
    if (hasChanged) changedAt = now;
    const hasGrown = waitsForGrowth && earlier !== undefined && hasChanged && length > longest;
    if (hasGrown) grownAt = performance.now();
    longest = Math.max(longest, length);
    // A page that is slow to answer is still running its scripts, however long ago they came.
    if (performance.now() - now > BUSY_LOOK_MS) slowAt = performance.now();

    const quietMs = wasBusy || relay.isBusy || relay.activeAt > activeAt ? 0 : now - activeAt;
    const isStill = isResting && quietMs > 0 && activeAt <= lookedAt && !hasChanged;
    const awaitsScript = main.hasFewWords && changedAt < relay.loadingAt && now < relay.loadingAt + SCRIPT_MS;
    const neverSettles = now - Math.max(relay.loadingAt, slowAt) >= MAX_UNSETTLED_MS;
    const hasWaitedEnough = quietMs >= PATIENCE_MS;
    if (hasWaitedEnough && isResting && !hasGrown) return look;
    if (!isUnfilled(look)) {
      if (neverSettles && (hasWaitedEnough || !main.hasFewWords))
        return { ...look, isGrowing: now - grownAt < PATIENCE_MS };
      if (isStill && !awaitsScript && !(waitsForSpinners && hasSpinner)) return look;
    }
    [earlier, lookedAt, pauseMs] = [look, performance.now(), STILL_MS];
  }
}
