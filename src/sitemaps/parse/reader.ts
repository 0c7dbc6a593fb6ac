import { availableParallelism } from "node:os";
import { type ChunkReader, chunksOf } from "../../base/bytes/chunks.ts";
import { WorkerPool } from "../../base/workers/pool.ts";
import type { SitemapFile } from "./file.ts";
import { BROKEN_OFF, type Content, type ReadRequest, readSitemap } from "./read.ts";

/** Bytes on the wire from which a file goes to a worker. docs/performance.md has the measurement. */
const WORKER_THRESHOLD = 64 * 1024;
const MAX_WORKERS = 4;
const FILES_PER_WORKER = 64;

const START_BYTES = 8 * 1024;
const START_PATIENCE_MS = 50;

/** Reads small files inline and large ones in a pool of workers. */
export class SitemapReader {
  readonly #pool = new WorkerPool<ReadRequest, Content>({
    script: "sitemaps/parse/worker.ts",
    // One core is left to the main thread and the compiler: a worker that shared it would hardly earn back its warm-up.
    size: Math.min(Math.max(availableParallelism() - 1, 1), MAX_WORKERS),
    jobsPerWorker: FILES_PER_WORKER,
  });

  async read(body: ChunkReader, request: ReadRequest, signal: AbortSignal): Promise<Content> {
    await body.peek(WORKER_THRESHOLD);
    const isQuick = body.isDrained && request.level !== "strict";
    return isQuick ? readSitemap(body, request) : this.#pool.run(request, { signal, input: body });
  }

  /**
   * The start of a file, if that shows it to list pages and the rest is not at hand. Otherwise `undefined`, and the
   * body is still unread.
   */
  async readStart(body: ChunkReader, request: ReadRequest): Promise<SitemapFile | undefined> {
    for (let seen = 0; seen < START_BYTES; ) {
      await body.peek(seen + 1);
      const head = await body.peek(WORKER_THRESHOLD, START_PATIENCE_MS);
      if (body.isDrained) break;
      const start = chunksOf(head.subarray(0, START_BYTES), BROKEN_OFF);
      const content = await readSitemap(start, { ...request, level: "entries" }).catch(() => undefined);
      const file = content && "format" in content ? content : undefined;
      if (file?.isIndex || file?.format === "sitemapindex") break;
      if (file) return { ...file, isCut: false, nestedRows: [] };
      seen = head.length;
    }
    return undefined;
  }

  close(): void {
    this.#pool.close();
  }
}
