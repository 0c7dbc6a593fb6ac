import { availableParallelism } from "node:os";
import { type ChunkReader, chunksOf } from "../../base/bytes/chunks.ts";
import { WorkerPool } from "../../base/workers/pool.ts";
import type { SitemapFile } from "./file.ts";
import { type Content, CUT_OFF, type ReadRequest, readSitemap } from "./read.ts";

/** A file with at least this many bytes on the wire is parsed in a worker. docs/performance.md has the measurement. */
const WORKER_THRESHOLD = 64 * 1024;
const MAX_WORKERS = 4;
const FILES_PER_WORKER = 64;

const START_BYTES = 8 * 1024;
const START_WAIT_MS = 50;

/** Reads small files inline and large ones in a pool of workers. */
export class SitemapReader {
  readonly #pool = new WorkerPool<ReadRequest, Content>({
    script: "sitemaps/parse/worker.ts",
    // One core is left for the main thread. A worker that shared it would not repay its start-up.
    size: Math.min(Math.max(availableParallelism() - 1, 1), MAX_WORKERS),
    jobsPerWorker: FILES_PER_WORKER,
  });

  async read(body: ChunkReader, request: ReadRequest, signal: AbortSignal): Promise<Content> {
    await body.peek(WORKER_THRESHOLD);
    const isQuick = body.isDrained && request.level !== "strict";
    return isQuick ? readSitemap(body, request) : this.#pool.run(request, { signal, input: body });
  }

  /**
   * Parses only the start of a file, if that shows it to list pages and the rest has not arrived yet. Otherwise it
   * returns `undefined` and leaves the body unread.
   */
  async readStart(body: ChunkReader, request: ReadRequest): Promise<SitemapFile | undefined> {
    for (let seen = 0; seen < START_BYTES; ) {
      await body.peek(seen + 1);
      const head = await body.peek(WORKER_THRESHOLD, START_WAIT_MS);
      if (body.isDrained) break;
      const start = chunksOf(head.subarray(0, START_BYTES), CUT_OFF);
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
