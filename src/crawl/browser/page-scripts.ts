// What we run in a page. A page can tamper with the results, but that spoils only its own reading.

import { LOAD_MORE } from "../../content/facts/more.ts";

/** Runs in every frame, before the page's own scripts. A managed policy can undo the flags that keep WebRTC in. */
export const PREPARE = `{
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
  const [timers, set, clear] = [new Map(), setTimeout, clearTimeout];
  Object.defineProperty(window, "__nextTimerMs", { get: () => Math.min(...timers.values()) - performance.now() });
  window.setTimeout = (work, ms, ...rest) => {
    if (typeof work !== "function") return set(work, ms, ...rest);
    const id = set(() => (timers.delete(id), work.apply(window, rest)), ms);
    timers.set(id, performance.now() + (Number(ms) || 0));
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clear(id));
}`;

/** Tells whether the page or a frame is still working or loading, or has a timer that fires within this time. */
export function isWorking(withinMs: number): string {
  return `(async () => {
    const works = (frame) => {
      try {
        const isOwn = frame.document.readyState !== "complete" || frame.__nextTimerMs < ${withinMs};
        return isOwn || Array.from({ length: frame.length }, (_, at) => frame[at]).some(works);
      } catch {
        return false;
      }
    };
    const { didTimeout } = await new Promise((idle) => requestIdleCallback(idle, { timeout: 500 }));
    return didTimeout || works(window);
  })()`;
}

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

/** Tells whether any was folded. Many an app draws a menu's links only once that part is open. */
export const UNFOLD_MENUS = `(() => {
  const menus = "nav, aside, [role=navigation], [role=tree]";
  const folded = [...document.querySelectorAll('button[aria-expanded="false"]:not([aria-haspopup])')].filter((each) => each.closest(menus));
  for (const button of folded.slice(0, 200)) button.click();
  return folded.length > 0;
})()`;
