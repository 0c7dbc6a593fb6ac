import { serveJobs } from "../../base/workers/jobs.ts";
import { Scanners } from "../scanner/scanner.ts";
import { buffersOf } from "./file.ts";
import { type Content, type ReadRequest, readSitemap } from "./read.ts";

// Most of this thread's script only passes chunks on. Compiling that early costs more than it saves.
Bun.unsafe.setJITPolicy(8);

const scanners = new Scanners();

serveJobs<ReadRequest, Content>({
  run: (request, input) => readSitemap(input, request, scanners),
  buffersOf: (content) => ("format" in content ? buffersOf(content) : []),
});
