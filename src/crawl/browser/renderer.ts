// Draws pages in the user's browser. This folder is loaded only when a page needs it.

import { ScoutError } from "../../base/errors.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import { crashed } from "./failures.ts";
import type { BrowserSettings } from "./launch.ts";
import type { KeptFiles } from "./relay.ts";
import { keptFiles } from "./relay.ts";
import type { Tab } from "./tab.ts";
import { TabPool } from "./tab-pool.ts";
import type { VisitPlan, VisitResult } from "./visit.ts";
import { Visit } from "./visit.ts";

export class Renderer {
  readonly #tabs: TabPool;
  readonly #runs = new WeakMap<object, { id: string; files: KeptFiles }>();
  #begun = 0;
  #running = 0;

  constructor(settings: BrowserSettings) {
    this.#tabs = new TabPool(settings);
  }

  /** `run` stands for one caller's reading. Cookies, storage and files are shared only within it, and within a site. */
  async render(
    run: object,
    plan: Omit<VisitPlan, "files" | "hasSharedProcessor">,
    signal: AbortSignal,
  ): Promise<VisitResult> {
    const { id, files } = this.#runs.getOrInsertComputed(run, () => ({ id: crypto.randomUUID(), files: keptFiles() }));
    const key = `${id} ${siteOf(originOf(plan.shell.url))}`;
    try {
      return await this.#tabs.use(key, signal, (tab) => this.#visit(tab, { ...plan, files }, signal));
    } catch (error) {
      throw error instanceof ScoutError ? error : crashed();
    }
  }

  #visit(tab: Tab, plan: Omit<VisitPlan, "hasSharedProcessor">, signal: AbortSignal): Promise<VisitResult> {
    const [number, othersWereRunning] = [++this.#begun, this.#running++ > 0];
    const hasSharedProcessor = (): boolean => othersWereRunning || this.#begun > number;
    return new Visit(tab, { ...plan, hasSharedProcessor }).run(signal).finally(() => this.#running--);
  }

  close(): void {
    this.#tabs.close();
  }
}
