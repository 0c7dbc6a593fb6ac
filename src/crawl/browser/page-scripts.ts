// What we run in a page. A page can tamper with the results, but that spoils only its own reading.

import { LOAD_MORE } from "../../content/facts/more.ts";
import { MAX_TEXT_AROUND_VIEWER } from "../../content/viewers/viewer-page.ts";

const MAX_SCROLL_STEPS = 20;
/** A clock ticks this often, and a carousel less often. */
const CLOCK_MS = 1000;
/** What a tick has drawn is seen this soon after it. */
const SEEN_WITHIN_MS = 500;
/** Of an interval that neither ends nor adds text. Its own requests and timers would keep it waited for. */
const MOST_TICKS_AWAITED = 2;

/** Runs in every frame, before the page's own scripts. A managed policy can undo the flags that keep WebRTC in. */
export const PREPARE = `{
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
  for (const name of ["WebSocket", "EventSource"]) {
    window[name] = new Proxy(window[name], { construct: (...all) => ((window.__hasOpenedStream = true), Reflect.construct(...all)) });
  }
  const timers = { timeouts: new Map(), intervals: new Map(), firedAt: 0 };
  Object.defineProperty(window, "__timers", { value: timers });
  const [once, repeat, clear, now] = [setTimeout, setInterval, clearTimeout, () => performance.now()];
  const run = (work, rest) => (typeof work === "function" ? work.apply(window, rest) : (0, eval)(work));
  window.setTimeout = (work, ms, ...rest) => {
    const id = once(() => (timers.timeouts.delete(id), (timers.firedAt = now()), run(work, rest)), ms);
    timers.timeouts.set(id, now() + (Number(ms) || 0));
    return id;
  };
  window.setInterval = (work, ms, ...rest) => {
    const [periodMs, canEnd] = [Number(ms) || 0, /clearInterval/.test(work)];
    const interval = { periodMs, canEnd, dueAt: now() + periodMs, tickedAt: -Infinity, awaited: new Set() };
    const id = repeat(() => ((interval.tickedAt = now()), (interval.dueAt = now() + periodMs), run(work, rest)), ms);
    timers.intervals.set(id, interval);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => (timers.timeouts.delete(id), timers.intervals.delete(id), clear(id));
}`;

/** Which of a page's timers are waited for. */
export interface TimerWait {
  /** Those that fire within this time. */
  withinMs: number;
  /** Since the last request ended, or the page was first looked at. */
  sinceActiveMs: number;
  /** Since the text was last seen to grow. */
  sinceGrownMs: number;
  isShort: boolean;
}

/**
 * Tells whether the page or a frame is still working or loading, or has a timer that may yet draw. Most intervals never
 * end, so one counts only if its code can stop it, if its last tick added text, or if it is quick and has not ticked
 * since something happened that it may be polling for.
 */
export function isWorking({ withinMs, sinceActiveMs, sinceGrownMs, isShort }: TimerWait): string {
  return `(async () => {
    const askedAt = performance.now();
    const { didTimeout } = await new Promise((idle) => requestIdleCallback(idle, { timeout: 500 }));
    const idleMs = performance.now() - askedAt;
    const hasTimer = ({ timeouts, intervals, firedAt }, now) => {
      const [endAt, activeAt, grownAt] = [now + ${withinMs}, now - ${sinceActiveMs}, now - ${sinceGrownMs}];
      const newsAt = Math.max(activeAt, grownAt, firedAt);
      const mayDraw = ({ periodMs, dueAt, tickedAt, canEnd, awaited }) => {
        const isQuick = canEnd || ${isShort} ? periodMs <= ${CLOCK_MS} : periodMs < ${CLOCK_MS};
        const hasAddedText = tickedAt < grownAt && tickedAt > grownAt - ${SEEN_WITHIN_MS};
        if ((canEnd && dueAt < endAt) || hasAddedText) return true;
        return isQuick && tickedAt < newsAt && awaited.add(dueAt).size <= ${MOST_TICKS_AWAITED};
      };
      return [...timeouts.values()].some((dueAt) => dueAt < endAt) || [...intervals.values()].some(mayDraw);
    };
    const works = (frame) => {
      try {
        const isOwn = frame.document.readyState !== "complete" || (frame.__timers && hasTimer(frame.__timers, frame.performance.now() - idleMs));
        return isOwn || Array.from({ length: frame.length }, (_, at) => frame[at]).some(works);
      } catch {
        return false;
      }
    };
    return didTimeout || works(window);
  })()`;
}

/** Every element of the page, those in its open shadow roots included. */
const ELEMENTS = `(function within(root) {
  return [...root.querySelectorAll("*")].flatMap((each) => (each.shadowRoot ? [each, ...within(each.shadowRoot)] : each));
})(document)`;

/**
 * Tells whether anything moved. It goes by screens, since some parts are drawn only once they are in view. An app often
 * scrolls a box, and not the window.
 */
export const SCROLL_TO_END = `(async () => {
  const isBox = (each) =>
    each.clientHeight > 100 && each.scrollHeight > each.clientHeight && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const boxes = [document.scrollingElement, ...${ELEMENTS}.filter(isBox)].map((box) => [box, box.scrollHeight]);
  const nextFrame = () => new Promise(requestAnimationFrame);
  let hasMoved = false;
  for (let stepsLeft = ${MAX_SCROLL_STEPS}; stepsLeft > 0; stepsLeft--) {
    const moved = boxes.filter(([box, end]) => {
      const top = box.scrollTop;
      const step = Math.max(box.clientHeight, (end - top) / stepsLeft);
      box.scrollTo({ top: Math.min(top + step, end - box.clientHeight + 1), behavior: "instant" });
      return box.scrollTop > top;
    });
    if (moved.length === 0) break;
    hasMoved = true;
    await nextFrame();
  }
  // Observers of the scrolling are told after the frame.
  if (hasMoved) await nextFrame();
  return hasMoved;
})()`;

/** A link to another page is the crawl's business. */
function buttonsSaying(label: RegExp): string {
  return `${ELEMENTS}.filter(
    (each) =>
      each.matches('button, [role=button]:not([href]), a:not([href]), a[href="#"], a[href^="javascript:"]') &&
      ${label}.test(each.textContent.trim()) && !each.disabled && each.checkVisibility() && !each.closest("nav, aside"),
  )`;
}

/** Tells whether there was such a button. */
export const PRESS_LOAD_MORE = `(() => {
  const button = ${buttonsSaying(LOAD_MORE)}.at(-1);
  button?.click();
  return button !== undefined;
})()`;

/** Likewise. Where there are several, each as a rule only unfolds a text that the page has already. */
export const PRESS_SHOW_MORE = `(() => {
  const buttons = ${buttonsSaying(/^\W*show more\W*$/i)};
  if (buttons.length === 1) buttons[0].click();
  return buttons.length === 1;
})()`;

export const HAS_OPENED_STREAM = "window.__hasOpenedStream";

const API_VIEWER = `document.querySelector(".swagger-ui, .redoc-wrap, rapi-doc, .scalar-api-reference, .sl-elements")`;
export const SHOWS_API = `${API_VIEWER} !== null`;
export const HAS_TEXT_BESIDE_API = `document.body.innerText.length - ${API_VIEWER}.innerText.length > ${MAX_TEXT_AROUND_VIEWER}`;

/** Tells whether any was folded. Many an app draws a menu's links only once that part is open. */
export const UNFOLD_MENUS = `(() => {
  const menus = "nav, aside, [role=navigation], [role=tree]";
  const folded = [...document.querySelectorAll('button[aria-expanded="false"]:not([aria-haspopup])')].filter((each) => each.closest(menus));
  for (const button of folded.slice(0, 200)) button.click();
  return folded.length > 0;
})()`;
