import * as z from "zod";

export const DEFAULT_MAX_PAGES = 5000;
export const MAX_PAGES = 200_000;

export const maxPages = z
  .int()
  .min(1)
  .max(
    MAX_PAGES,
    `the limit is ${MAX_PAGES} pages. A larger crawl belongs to Scrapy-Redis or Crawlee, which the command frontier can feed`,
  )
  .optional()
  .meta({ description: "Pages to request at most.", default: DEFAULT_MAX_PAGES });
