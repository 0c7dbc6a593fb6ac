import { availableParallelism } from "node:os";
import { ScoutError } from "../base/errors.ts";
import { optionOn } from "../base/message.ts";
import { WorkerPool } from "../base/workers/pool.ts";
import type { ConvertedPage, PageSource } from "./convert.ts";
import type { Extracted } from "./document.ts";

const TIME_LIMIT_MS = 30_000;
const MAX_WORKERS = 4;

export interface ConversionJob {
  source: PageSource;
  packs?: boolean;
}

function tooSlow(): ScoutError {
  const message = `Converting the page took longer than the limit of ${TIME_LIMIT_MS / 1000} s. Ask for it with ${optionOn("raw")}.`;
  return new ScoutError("TIMEOUT", message, { reason: "conversion" });
}

/** Converts pages in workers. The extractors are loaded there, and only once a page is asked for. */
export class PageConverter {
  readonly #pool = new WorkerPool<ConversionJob, ConvertedPage | Extracted>({
    script: "content/worker.ts",
    size: Math.min(availableParallelism(), MAX_WORKERS),
    jobsPerWorker: 1,
  });

  /** Lets a worker load while the page downloads. */
  warmUp(): void {
    this.#pool.warmUp();
  }

  convert(source: PageSource, signal: AbortSignal): Promise<ConvertedPage> {
    return this.#run({ source }, signal);
  }

  /** The page's main content as the store keeps it, and all its links. */
  extract(body: Pick<PageSource, "bytes" | "contentType" | "url" | "wants">, signal: AbortSignal): Promise<Extracted> {
    return this.#run(
      {
        source: { ...body, form: "markdown", wants: { ...body.wants, links: true, anchors: true, outsideProse: true } },
        packs: true,
      },
      signal,
    );
  }

  #run<Result>(job: ConversionJob, signal: AbortSignal): Promise<Result> {
    return this.#pool.run(job, { signal, timeLimit: { ms: TIME_LIMIT_MS, error: tooSlow } }) as Promise<Result>;
  }

  close(): void {
    this.#pool.close();
  }
}
