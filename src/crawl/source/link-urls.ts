// A crawl's pages as rows, which can be gone over again from any of them.

import type { Call } from "../../base/call.ts";
import { shortHash } from "../../base/hash-set.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import type { Coverage } from "../../schemas/meta.ts";
import { NO_SITEMAPS } from "../../schemas/meta.ts";
import { hashesOf } from "../../sitemaps/parse/url-hashes.ts";
import type { Position, Source, UrlBatch } from "../../urls/source.ts";
import type { RunPage, RunStep, SiteRun } from "../run/site-run.ts";
import { withPages } from "../run/tally.ts";

const BATCH_ROWS = 256;
/** Rows wait this long for others to join them. */
const BATCH_MS = 100;
const MAX_TITLE_LENGTH = 500;
const MAX_MISSING = 50;
const BYTES_PER_ROW = 100;

/** A position is a count of rows, and a digest by which another process knows whether its own are the same. */
export class LinkUrls implements Source<UrlBatch> {
  readonly run: SiteRun;
  /** The pages that are apart from their canonical ones only for their text. */
  readonly variants: string[] = [];
  readonly #isListed: (url: string) => boolean;
  readonly #urls: string[] = [];
  readonly #sources: string[] = [];
  readonly #titles: string[] = [];
  /** Before each row, and after the last. */
  readonly #digests = [0];
  /** The calls in which the crawl got further, even if it only caught up with a cursor. */
  readonly #advancing = new WeakSet<Call>();
  #rowBytes = 0;
  #missing: string[] = [];
  #hasEnded = false;

  /** Pages that are listed elsewhere are read, but give no row. */
  constructor(run: SiteRun, isListed: (url: string) => boolean) {
    this.run = run;
    this.#isListed = isListed;
  }

  get urls(): readonly string[] {
    return this.#urls;
  }

  get bytes(): number {
    return this.run.bytes + this.#rowBytes;
  }

  /** Until the end, what the cap or a trap will leave is not known. */
  coverage(): Coverage {
    const counts = this.run.counts();
    const complete = counts.failed === 0 && (counts.left === 0 || !this.#hasEnded);
    return { ...withPages(NO_SITEMAPS, counts), complete, ...(this.#missing.length > 0 && { missing: this.#missing }) };
  }

  async *batches(call: Call, from: Position = [0, 0], room = (): number => Infinity): AsyncGenerator<UrlBatch> {
    const steps = this.run.steps(call);
    let row = from[0];
    let hasMore = true;
    this.#missing = [];
    this.#hasEnded = false;
    try {
      while (hasMore && this.#urls.length < row) {
        hasMore = await this.#readUpTo(row, steps, call);
        yield { ...(await this.#batch(0, 0)), positionAt: () => from };
      }
      // The site has changed, and the rows that were given cannot be told by their number.
      const isRecheck = this.#digests[row] !== from[1];
      for (row = isRecheck ? 0 : row; hasMore || row < this.#urls.length; ) {
        const wanted = row + Math.min(Math.max(room(), 1), BATCH_ROWS);
        if (row === this.#urls.length) hasMore = await this.#readUpTo(wanted, steps, call);
        const end = Math.min(wanted, this.#urls.length);
        yield { ...(await this.#batch(row, end)), isRecheck, promisesMore: this.run.counts().pending > 0 };
        row = end;
      }
      this.#hasEnded = true;
    } catch (error) {
      // What had been read when the time ran out still belongs to this answer.
      const hasAdvanced = row < this.#urls.length || this.#advancing.has(call);
      if (hasAdvanced && this.#digests[from[0]] === from[1]) yield await this.#batch(row, this.#urls.length);
      throw error;
    } finally {
      await steps.return(undefined);
      for (const warning of this.#hasEnded ? this.run.warnings() : this.run.failures) call.warn(warning);
    }
  }

  /** Reads until there are so many rows, or for a moment. False once the crawl has ended. */
  async #readUpTo(rows: number, steps: AsyncIterator<RunStep<unknown>>, call: Call): Promise<boolean> {
    const until = performance.now() + BATCH_MS;
    do {
      const next = await steps.next();
      if (next.done) return false;
      this.#advancing.add(call);
      if ("page" in next.value) this.#note(next.value, call);
    } while (this.#urls.length < rows && performance.now() < until);
    return true;
  }

  #note({ url, from, page, name, isLost }: RunPage<unknown>, call: Call): void {
    if (isLost && page.error && this.#missing.length < MAX_MISSING) {
      this.#missing.push(shortened(url));
      call.reportMissing(shortened(url), page.error);
    }
    if (name === undefined || this.#isListed(name)) return;
    if (page.fingerprint !== undefined && this.run.isVariant(name, page)) this.variants.push(name);
    const title = detached(shortened(page.facts.signals.title ?? "", MAX_TITLE_LENGTH));
    this.#digests.push(this.#digests[this.#urls.length] ^ shortHash(name));
    this.#urls.push(name);
    this.#sources.push(from || name);
    this.#titles.push(title);
    this.#rowBytes += BYTES_PER_ROW + 2 * title.length;
  }

  async #batch(from: number, to: number): Promise<UrlBatch> {
    const urls = this.#urls.slice(from, to);
    return {
      length: urls.length,
      urls,
      hashes: await hashesOf(urls),
      foundBy: "link",
      positionAt: (row) => [from + row, this.#digests[from + row]],
      column: (name) => {
        if (name === "source") return this.#sources.slice(from, to);
        return name === "title" ? this.#titles.slice(from, to) : urls.map(() => "");
      },
    };
  }
}
