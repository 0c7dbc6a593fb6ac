import { serveJobs } from "../base/workers/jobs.ts";
import { type ConvertedPage, convertPage } from "./convert.ts";
import type { ConversionJob } from "./converter.ts";
import { type Extracted, extractedFrom } from "./document.ts";

serveJobs<ConversionJob, ConvertedPage | Extracted>({
  run: ({ source, packs }) => convertPage(source).then((page) => (packs ? extractedFrom(page, source.url) : page)),
});
