import { serveJobs } from "../workers/jobs.ts";
import { buffersOf, type SitemapFile } from "./file.ts";
import { type ReadRequest, readSitemap } from "./read.ts";
import { Scanners } from "./scanner/scanner.ts";

const scanners = new Scanners();

serveJobs<ReadRequest, SitemapFile>({ run: (request, input) => readSitemap(input, request, scanners), buffersOf });
