// Whether known pages that a run has not met again are really gone.

import type { Call } from "../../base/call.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import type { PageReader } from "../page/reader.ts";
import type { Redirection } from "../page/record.ts";
import { ListRun } from "./list-run.ts";

export interface CappedReader {
  /** It must write to `log`. */
  reader: PageReader;
  log: OutcomeLog;
  /** The cap on all that the reader asks for, earlier requests included. */
  maxPages: number;
  atOnce: number;
}

/** A redirect to another site is a move, whatever becomes of it there. */
function staysOnSite({ url, to }: Redirection): boolean {
  return siteOf(originOf(url)) === siteOf(originOf(to));
}

export class RemovalCheck {
  readonly #urls: string[];
  readonly #log: OutcomeLog;
  readonly #run: ListRun;

  constructor(urls: string[], { reader, log, maxPages, atOnce }: CappedReader) {
    const unknown = urls.filter((url) => !log.endingOf(url)).slice(0, Math.max(maxPages - log.requested, 0));
    this.#urls = urls;
    this.#log = log;
    this.#run = new ListRun({ reader, urls: unknown, atOnce, follows: staysOnSite });
  }

  /** Throws at the deadline, and goes on from there in the next call. */
  run(call: Call): Promise<void> {
    return this.#run.finish(call);
  }

  /**
   * A page that is missing, forbidden or has moved is gone in any case. One that is only no longer linked is gone if
   * nothing was left unread, since a page that failed or refused may be the one that links to it.
   */
  gone(hasReadAll: boolean): Set<string> {
    const hasLeft = (url: string): boolean => {
      const { outcome, movedTo } = this.#log.endingOf(url) ?? {};
      return outcome === "missing" || outcome === "forbidden" || (outcome === "ok" && movedTo !== undefined);
    };
    const isCertain =
      hasReadAll && this.#urls.every((url) => hasLeft(url) || this.#log.endingOf(url)?.outcome === "ok");
    return new Set(isCertain ? this.#urls : this.#urls.filter(hasLeft));
  }
}
