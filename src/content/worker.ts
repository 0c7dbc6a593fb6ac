import { serveJobs } from "../base/workers/jobs.ts";
import { type ConvertedPage, convertPage, type PageSource } from "./convert.ts";

serveJobs<PageSource, ConvertedPage>({ run: convertPage });
