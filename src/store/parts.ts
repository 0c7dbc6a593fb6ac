// Everything that the store keeps, and every job that its threads can be given.

import type { Database } from "bun:sqlite";
import { identityOf } from "./identity.ts";
import { PAGE_READS, PAGE_WRITES, PAGES } from "./pages.ts";
import type { Holding, StorePart } from "./part.ts";

export const PARTS: StorePart[] = [PAGES];

export const READS = {
  ...PAGE_READS,
  holdings: (db: Database, _: undefined): Holding[] => PARTS.flatMap((part) => part.holdings(db)),
};

export const WRITES = {
  ...PAGE_WRITES,
  identityOf,
};
