// Everything that the store keeps, and every job that its threads can be given.

import type { Database } from "bun:sqlite";
import { identityOf } from "./identity.ts";
import type { Holding, StorePart } from "./part.ts";

export const PARTS: StorePart[] = [];

export const READS = {
  holdings: (db: Database, _: undefined): Holding[] => PARTS.flatMap((part) => part.holdings(db)),
};

export const WRITES = {
  identityOf,
};
