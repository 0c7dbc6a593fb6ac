import { availableParallelism } from "node:os";
import { ScoutError } from "../base/errors.ts";
import { MIB, tooLarge } from "../base/limits.ts";
import { optionOn } from "../base/message.ts";
import { Batcher } from "../base/workers/batcher.ts";
import { type JobOptions, WorkerPool } from "../base/workers/pool.ts";
import type { ConvertedPage, PageSource } from "./convert.ts";
import type { Extracted } from "./document.ts";
import { isPdf, TimeLimits } from "./time-limit.ts";

const WORKERS = Math.min(availableParallelism(), 4);
/** For the ordinary pages of a crawl. */
const BATCH = { pages: 12, costPerPage: 48 * MIB, ms: 10_000 };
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
  sources: PageSource[];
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
  readonly #pool = new WorkerPool<ConversionJob, (ConvertedPage | Extracted)[]>({
    script: "content/worker.ts",
    size: WORKERS,
    jobsPerWorker: 1,
  });
  readonly #batcher = new Batcher<PageSource, Extracted>({
    run: (sources) => this.#runBatch(sources),
    // Each worker has one in hand and one waiting.
    batchesAtOnce: 2 * WORKERS,
    jobsPerBatch: BATCH.pages,
  });
  readonly #closing = new AbortController();
  readonly #budget: WorkBudget;
  readonly #memoryLimit: JobOptions["memoryLimit"];

  /** `ceilingBytes` is the size that no large page may take the process past. */
  constructor(budget: WorkBudget, ceilingBytes = Infinity) {
    this.#memoryLimit = {
      isPassed: (bytes, grownBytes) => grownBytes > (bytes > ceilingBytes ? HEAVY_BYTES : MEMORY_LIMIT_BYTES),
      error: tooCostly,
    };
    this.#budget = budget;
  }

  /** Lets a worker load while the page downloads. */
  warmUp(): void {
    this.#pool.warmUp();
  }

  convert(source: PageSource, signal: AbortSignal): Promise<ConvertedPage> {
    const cost = costOf(source);
    return this.#budget.withRoomFor(cost, () => this.#runAlone({ sources: [source] }, cost, signal), signal);
  }

  /** The page's main content as the store keeps it, and all its links. */
  extract(body: Pick<PageSource, "bytes" | "contentType" | "url" | "wants">, signal: AbortSignal): Promise<Extracted> {
    const wants = { ...body.wants, links: true, sections: true, outsideProse: true, buttons: true };
    const source: PageSource = { ...body, form: "markdown", wants };
    const cost = costOf(source);
    const alone = (): Promise<Extracted> => this.#runAlone({ sources: [source], packs: true }, cost, signal);
    // It is unknown which page has made a batch fail, so each is then tried by itself.
    const batched = (): Promise<Extracted> => {
      this.#timeLimits.refuseIfPassed(source);
      return this.#batcher.add(source, signal).catch(alone);
    };
    return this.#budget.withRoomFor(cost, cost < BATCH.costPerPage && !isPdf(source) ? batched : alone, signal);
  }

  async #runAlone<Result>(job: ConversionJob, cost: number, signal: AbortSignal): Promise<Result> {
    this.#closing.signal.throwIfAborted();
    const timeLimit = this.#timeLimits.for(job.sources[0]);
    const options = { signal, timeLimit, memoryLimit: this.#memoryLimit, endsWorker: cost >= HEAVY_BYTES };
    const [result] = await this.#pool.run(job, options);
    return result as Result;
  }

  #runBatch(sources: PageSource[]): Promise<Extracted[]> {
    const timeLimit = { ms: BATCH.ms, error: () => new ScoutError("TIMEOUT", "A batch of pages took too long.") };
    const options = { signal: this.#closing.signal, timeLimit, memoryLimit: this.#memoryLimit, mayPair: true };
    return this.#pool.run({ sources, packs: true }, options) as Promise<Extracted[]>;
  }

  close(): void {
    this.#closing.abort(new Error("the program is ending"));
    this.#pool.close();
  }
}
