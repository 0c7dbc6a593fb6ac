import { serveJobs } from "../workers/jobs.ts";
import { type ConvertedPage, convertPage, type PageSource } from "./convert/index.ts";

serveJobs<PageSource, ConvertedPage>({ run: convertPage });
