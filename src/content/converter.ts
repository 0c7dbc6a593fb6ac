import { availableParallelism } from "node:os";
import type { ScoutError } from "../base/errors.ts";
import { MIB, tooLarge } from "../base/limits.ts";
import { optionOn } from "../base/message.ts";
import { WorkerPool } from "../base/workers/pool.ts";
import type { ConvertedPage, PageSource } from "./convert.ts";
import type { Extracted } from "./document.ts";
import { isPdf, TimeLimits } from "./time-limit.ts";

const MAX_WORKERS = 4;
/** The last resort, for a page of a shape that no other limit has foreseen. */
const MEMORY_LIMIT_BYTES = 512 * MIB;
/** About what converting takes for each byte of a page, and for each tag, link or heading. A PDF is read a page at a time. */
const COST = { byte: 16, mark: 1000, pdf: 64 * MIB, byteOfPdf: 4 };
const MARKS = Buffer.from("<[#");
/** A smaller page cannot hold enough marks to matter. */
const MARKS_COUNTED_FROM = 128 * 1024;
/** After such a job the worker is replaced, which is the only way to get all its memory back at once. */
const HEAVY_BYTES = 128 * MIB;

/** Whoever bounds the memory of all work on pages. */
interface WorkBudget {
  withRoomFor<T>(bytes: number, work: () => Promise<T>, signal: AbortSignal): Promise<T>;
}

export interface ConversionJob {
  source: PageSource;
  packs?: boolean;
}

function tooCostly(): ScoutError {
  const remedy = `A busy server allows less. Try again later, or ask for it with ${optionOn("raw")}.`;
  return tooLarge("memory that converting the page needs", MEMORY_LIMIT_BYTES, remedy);
}

function costOf(source: PageSource): number {
  const { bytes } = source;
  let cost = COST.byte * bytes.length;
  if (bytes.length < MARKS_COUNTED_FROM) return cost;
  if (isPdf(source)) return COST.pdf + COST.byteOfPdf * bytes.length;
  for (const mark of MARKS) {
    for (let at = bytes.indexOf(mark); at >= 0 && cost < MEMORY_LIMIT_BYTES; at = bytes.indexOf(mark, at + 1))
      cost += COST.mark;
  }
  return cost;
}

/** Converts pages in workers. The extractors are loaded there, and only once a page is asked for. */
export class PageConverter {
  readonly #timeLimits = new TimeLimits();
  readonly #pool = new WorkerPool<ConversionJob, ConvertedPage | Extracted>({
    script: "content/worker.ts",
    size: Math.min(availableParallelism(), MAX_WORKERS),
    jobsPerWorker: 1,
  });

  readonly #budget: WorkBudget;
  readonly #ceilingBytes: number;

  /** `ceilingBytes` is the size that no large page may take the process past. */
  constructor(budget: WorkBudget, ceilingBytes = Infinity) {
    this.#ceilingBytes = ceilingBytes;
    this.#budget = budget;
  }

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
        source: {
          ...body,
          form: "markdown",
          wants: { ...body.wants, links: true, sections: true, outsideProse: true, buttons: true },
        },
        packs: true,
      },
      signal,
    );
  }

  async #run<Result>(job: ConversionJob, signal: AbortSignal): Promise<Result> {
    const cost = costOf(job.source);
    const isPassed = (bytes: number, grownBytes: number): boolean =>
      grownBytes > (bytes > this.#ceilingBytes ? HEAVY_BYTES : MEMORY_LIMIT_BYTES);
    const options = {
      signal,
      timeLimit: this.#timeLimits.for(job.source),
      memoryLimit: { isPassed, error: tooCostly },
      endsWorker: cost >= HEAVY_BYTES,
    };
    return this.#budget.withRoomFor(cost, () => this.#pool.run(job, options), signal) as Promise<Result>;
  }

  close(): void {
    this.#pool.close();
  }
}
