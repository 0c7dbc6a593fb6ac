// Chooses which of the pages that failed get a warning of their own.

import { counted } from "../../base/counted.ts";
import type { ScoutError } from "../../base/errors.ts";

const FAILURES_NAMED = 3;

export class NamedFailures {
  /** The failures that no warning tells of. */
  unnamed = 0;
  readonly #named: string[] = [];
  /** Pages that lack a browser have one cause and one remedy, so one warning stands for them all. */
  #withoutBrowser: { warning: string; cause: string; others: number } | undefined;

  add(warning: string, error: ScoutError | undefined): void {
    const lacksBrowser = error?.details.reason === "no_browser";
    if (lacksBrowser && this.#withoutBrowser) this.#withoutBrowser.others++;
    else if (lacksBrowser) this.#withoutBrowser = { warning, cause: error.marked, others: 0 };
    else if (this.#named.length < FAILURES_NAMED) this.#named.push(warning);
    else this.unnamed++;
  }

  /** The lack of a browser is left out if a warning that is `given` already tells of it. */
  warnings(given: string[] = []): string[] {
    if (!this.#withoutBrowser) return [...this.#named];
    const { warning, cause, others } = this.#withoutBrowser;
    if (given.some((each) => each.includes(cause))) return [...this.#named];
    return [others > 0 ? `${warning} The same holds for ${counted(others, "other page")}.` : warning, ...this.#named];
  }
}
