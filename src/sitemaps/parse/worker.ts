import { serveJobs } from "../../base/workers/jobs.ts";
import { buffersOf } from "./file.ts";
import { type Content, type ReadRequest, readSitemap } from "./read.ts";

// Most of this thread's JavaScript only passes chunks on, so compiling it early costs more than it saves.
Bun.unsafe.setJITPolicy(8);

serveJobs<ReadRequest, Content>({
  run: (request, input) => readSitemap(input, request),
  buffersOf: (content) => ("format" in content ? buffersOf(content) : []),
});
