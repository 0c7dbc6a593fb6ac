// What a file costs inline and in a worker, by size. The reader's threshold is set from this.
import { chunksOf } from "../src/base/bytes/chunks.ts";
import { WorkerPool } from "../src/base/workers/pool.ts";
import { type ReadRequest, readSitemap } from "../src/sitemaps/parse/read.ts";
import { duration, median, report, timed } from "./measure.ts";
import { urlset } from "./site.ts";

const REQUEST: ReadRequest = { level: "normalized", address: "https://tea.test/sitemap.xml" };

async function medianOf(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < 41) times.push(await timed(work));
  return median(times);
}

export async function benchThreshold(): Promise<void> {
  const newPool = (): WorkerPool<ReadRequest, unknown> =>
    new WorkerPool({ script: "sitemaps/parse/worker.ts", size: 1, jobsPerWorker: 2 });
  const [pool, { signal }] = [newPool(), new AbortController()];
  for (const count of [300, 1500, 6000, 25_000]) {
    const bytes = Bun.gzipSync(urlset("https://tea.test", 0, { text: "ascii" }, count));
    const inline = await medianOf(() => readSitemap(chunksOf(bytes), REQUEST));
    const inWorker = await medianOf(() => pool.run(REQUEST, { signal, input: chunksOf(bytes) }));
    const work = `Read ${count.toLocaleString("en")} URLs, ${(bytes.length / 1024).toFixed(0)} KiB gzipped`;
    report(
      work,
      `inline ${duration(inline)}`,
      `in a running worker ${duration(inWorker)}`,
      `${(inline / inWorker).toFixed(2)} of its time`,
    );
  }
  pool.close();
}
