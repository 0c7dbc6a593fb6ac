// Standard output for the answer, and standard error for warnings and progress.
import type { Progress } from "../../base/call.ts";
import { safeLine } from "../../base/safe-text.ts";

const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 100;
const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[2K";

export class Terminal {
  /** Why standard output failed. `EPIPE` only means that the reader closed it early, as `head` does. */
  outputFailure: string | undefined;
  readonly #onClosed: () => void;
  #nextDrawAt = Date.now() + PROGRESS_DELAY_MS;
  #isBarShown = false;
  #lateDraw: Timer | undefined;

  constructor(onClosed: () => void) {
    this.#onClosed = onClosed;
    // Errors are handled in each write's callback. Without these listeners they would also be thrown.
    process.stdout.on("error", () => {});
    process.stderr.on("error", () => {});
  }

  get columns(): number {
    return process.stdout.columns || 100;
  }

  /** Resolves once the reader has taken the text, so that a slow reader slows the downloads. */
  write(text: string | Uint8Array): Promise<void> {
    if (process.stdout.isTTY) this.clearProgress();
    return new Promise((resolve) => {
      process.stdout.write(text, (error) => {
        if (error) {
          this.outputFailure ??= (error as NodeJS.ErrnoException).code ?? error.message;
          this.#onClosed();
        }
        resolve();
      });
    });
  }

  tell(message: string): void {
    this.clearProgress();
    process.stderr.write(`${safeLine(message)}\n`);
  }

  showProgress({ sitemapsRead, sitemapsPending, urls, pagesRead, pagesPending }: Progress): void {
    if (!process.stderr.isTTY) return;
    if (pagesRead + pagesPending > 0) this.showCount(pagesRead, pagesRead + pagesPending, "pages");
    else this.showCount(sitemapsRead, sitemapsRead + sitemapsPending, `sitemaps, ${urls.toLocaleString("en")} URLs`);
  }

  showCount(done: number, total: number, what: string): void {
    if (!process.stderr.isTTY) return;
    clearTimeout(this.#lateDraw);
    const waitMs = this.#nextDrawAt - Date.now();
    if (waitMs > 0) {
      // Draw it later instead of dropping it, since there may be no other update for a long time.
      this.#lateDraw = setTimeout(() => this.showCount(done, total, what), waitMs).unref();
      return;
    }
    this.#nextDrawAt = Date.now() + PROGRESS_INTERVAL_MS;
    const bar = "█".repeat(Math.floor((BAR_WIDTH * done) / Math.max(total, 1))).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${done}/${total} ${what}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#isBarShown = true;
  }

  clearProgress(): void {
    clearTimeout(this.#lateDraw);
    if (this.#isBarShown) process.stderr.write(CLEAR_LINE);
    this.#isBarShown = false;
  }
}
