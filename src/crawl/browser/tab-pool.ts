// Lends out a few tabs. It starts the browser for the first, and ends it when none has been wanted for a while.

import { abortable } from "../../base/waiting.ts";
import { Browser } from "./browser.ts";
import type { BrowserSettings } from "./launch.ts";
import type { Tab } from "./tab.ts";

const MAX_TABS = 4;
const IDLE_MS = 30_000;
const CLEARING_MS = 3000;
/** A browser that takes longer to open a tab is stuck. */
const OPENING_MS = 30_000;

export class TabPool {
  readonly #settings: BrowserSettings;
  /** The oldest first. Using a tab again costs half as much as a new one. */
  #spare: { key: string; tab: Tab }[] = [];
  readonly #waiting = new Set<() => void>();
  /** A failure to start is kept too, so that a crawl does not try again for each page. */
  #browser: Promise<Browser> | undefined;
  #running: Browser | undefined;
  #lent = 0;
  #idleTimer: Timer | undefined;

  constructor(settings: BrowserSettings) {
    this.#settings = settings;
  }

  /** Only work with the same key ever sees the same cookies and storage. */
  async use<T>(key: string, signal: AbortSignal, work: (tab: Tab) => Promise<T>): Promise<T> {
    await this.#takeTurn(signal);
    let tab: Tab | undefined;
    try {
      tab = await this.#tabFor(key);
      const result = await work(tab);
      void this.#putBack(key, tab).finally(() => this.#endTurn());
      return result;
    } catch (error) {
      tab?.close();
      this.#endTurn();
      throw error;
    }
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.#running?.close();
    this.#browser?.then((browser) => browser.close()).catch(() => {});
    this.#browser = this.#running = undefined;
  }

  async #takeTurn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    if (this.#lent < MAX_TABS) return void this.#lent++;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#waiting.add(resolve);
    await abortable(promise, signal).catch((reason) => {
      if (!this.#waiting.delete(resolve)) this.#endTurn();
      throw reason;
    });
  }

  #endTurn(): void {
    const [next] = this.#waiting;
    if (this.#waiting.delete(next)) next();
    else if (--this.#lent === 0) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  async #tabFor(key: string): Promise<Tab> {
    this.#spare = this.#spare.filter(({ tab }) => !tab.signal.aborted);
    const place = this.#spare.findIndex((spare) => spare.key === key);
    if (place >= 0) return this.#spare.splice(place, 1)[0].tab;
    if (this.#lent + this.#spare.length > MAX_TABS) this.#spare.shift()?.tab.close();
    if (this.#running?.hasEnded) this.#browser = this.#running = undefined;
    this.#browser ??= Browser.start(this.#settings);
    const browser = await this.#browser;
    this.#running = browser;
    const timer = setTimeout(() => browser.close(), OPENING_MS);
    return browser.openTab(key).finally(() => clearTimeout(timer));
  }

  /** The page's scripts must stop, and the next page must load anew though only its route differs. */
  async #putBack(key: string, tab: Tab): Promise<void> {
    try {
      await abortable(
        tab.navigate("about:blank").then(() => tab.holds("true")),
        AbortSignal.timeout(CLEARING_MS),
      );
      this.#spare.push({ key, tab });
    } catch {
      tab.close();
    }
  }
}
