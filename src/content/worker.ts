import { serveJobs } from "../base/workers/jobs.ts";
import { type ConvertedPage, convertPage } from "./convert.ts";
import type { ConversionJob } from "./converter.ts";
import { type Extracted, extractedFrom } from "./document.ts";

serveJobs<ConversionJob, (ConvertedPage | Extracted)[]>({
  async run({ sources, packs }) {
    const results: (ConvertedPage | Extracted)[] = [];
    for (const source of sources) {
      const page = await convertPage(source);
      results.push(packs ? extractedFrom(page, source.url) : page);
    }
    return results;
  },
});
