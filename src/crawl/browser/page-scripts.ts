// What we run in a page. A page can tamper with the results, but that spoils only its own reading.

import { LOAD_MORE } from "../../content/facts/more.ts";

/** A longer timer is a session's time-out or the like, and draws no text. */
export const MAX_TIMER_MS = 4000;

/** Runs in every frame, before the page's own scripts. A managed policy can undo the flags that keep WebRTC in. */
export const PREPARE = `{
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
  const [timers, set, clear] = [new Set(), setTimeout, clearTimeout];
  Object.defineProperty(window, "__pendingTimers", { get: () => timers.size });
  window.setTimeout = (work, ms, ...rest) => {
    if (typeof work !== "function" || ms > ${MAX_TIMER_MS}) return set(work, ms, ...rest);
    const id = set(() => (timers.delete(id), work.apply(window, rest)), ms);
    timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clear(id));
}`;

export const HAS_TIMERS = "window.__pendingTimers > 0";

/** Tells whether anything moved. An app often scrolls a box, and not the window. */
export const SCROLL_TO_END = `(() => {
  const isBox = (each) =>
    each.clientHeight > 100 && each.scrollHeight > each.clientHeight && /auto|scroll/.test(getComputedStyle(each).overflowY);
  let hasMoved = false;
  for (const box of [document.scrollingElement, ...[...document.querySelectorAll("body, body *")].filter(isBox)]) {
    const top = box.scrollTop;
    box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
    hasMoved ||= box.scrollTop > top;
  }
  // Observers of the scrolling are told with the next frame.
  return hasMoved && new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))));
})()`;

/** Tells whether there was such a button. A link to another page is the crawl's business. */
export const PRESS_LOAD_MORE = `(() => {
  const buttons = document.querySelectorAll('button, [role=button]:not([href]), a:not([href]), a[href="#"], a[href^="javascript:"]');
  const button = [...buttons].findLast(
    (each) => ${LOAD_MORE}.test(each.textContent.trim()) && !each.disabled && each.checkVisibility() && !each.closest("nav, aside"),
  );
  button?.click();
  return button !== undefined;
})()`;
