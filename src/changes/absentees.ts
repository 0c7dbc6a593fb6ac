// Whether pages that links once led to, and that a crawl has not met again, are really gone.

import type { Call } from "../base/call.ts";
import { Errands } from "./errands.ts";
import type { Fate, PageAsker } from "./page-asker.ts";

export class Absentees {
  readonly #urls: string[];
  readonly #fates = new Map<string, Fate | undefined>();
  readonly #errands: Errands<string>;

  constructor(urls: string[], asker: PageAsker, atOnce: number) {
    this.#urls = urls;
    this.#errands = new Errands(urls, atOnce, async (url, call) => {
      this.#fates.set(url, await asker.ask(url, call, { toTheEnd: false }));
    });
  }

  inquire(call: Call): Promise<void> {
    return this.#errands.run(call);
  }

  /**
   * A page that says so itself is gone in any case. One that is only no longer linked is gone if nothing was left
   * unread, since a page that failed or refused may be the one that links to it.
   */
  gone(hasReadAll: boolean): Set<string> {
    const kindOf = (url: string): Fate["kind"] | undefined => this.#fates.get(url)?.kind;
    const hasLeft = (url: string): boolean => kindOf(url) === "gone" || kindOf(url) === "moved";
    const isCertain = hasReadAll && this.#urls.every((url) => hasLeft(url) || kindOf(url) === "there");
    return new Set(isCertain ? this.#urls : this.#urls.filter(hasLeft));
  }
}
