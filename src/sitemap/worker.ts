import { serveJobs } from "../workers/jobs.ts";
import { buffersOf } from "./file.ts";
import { type Content, type ReadRequest, readSitemap } from "./read.ts";
import { Scanners } from "./scanner/scanner.ts";

const scanners = new Scanners();

serveJobs<ReadRequest, Content>({
  run: (request, input) => readSitemap(input, request, scanners),
  buffersOf: (content) => ("format" in content ? buffersOf(content) : []),
});
