// One page of a listing: its size, its entries and its cursor.

import { sizeAsJson } from "../base/limits.ts";
import type { Target } from "../net/target.ts";
import { cursorOf, type ListingRun, newRun, runOf } from "../urls/cursor.ts";
import type { PageToFill } from "../urls/paging.ts";
import type { Entries, Sink } from "../urls/sink.ts";
import type { Context } from "./tool.ts";

export const MAX_LIMIT = 10_000;
const DEFAULT_LIMIT = 100;
/** Both leave room for the rest of the envelope, within 40 KB and 8 MB. */
const DEFAULT_BYTES = 34_000;
const MAX_REPLY_BYTES = 7_700_000;
const ENTRIES_PER_MEASUREMENT = 128;

/** A reply holds its entries twice: as JSON, and as that JSON quoted in the text block. */
function sizeInReply(entries: unknown[]): number {
  const json = JSON.stringify(entries);
  return Buffer.byteLength(json) + sizeAsJson(json);
}

class Collector<Entry> implements Sink<Entry> {
  readonly entries: Entry[] = [];
  #remaining: number;
  #bytes = 0;
  /** The byte limit, which shrinks as the call gathers warnings. */
  readonly #budget: () => number;
  readonly #sizeOf: (entries: Entry[]) => number;

  constructor(limit: number, budget: () => number, sizeOf: (entries: Entry[]) => number) {
    this.#remaining = limit;
    this.#budget = budget;
    this.#sizeOf = sizeOf;
  }

  get room(): number {
    return this.entries.length > 0 && this.#bytes > this.#budget() ? 0 : this.#remaining;
  }

  /** The first entry is always accepted; otherwise paging could never get past a large one. */
  #add(entries: Entry[]): boolean {
    const size = this.#sizeOf(entries);
    if (this.#bytes + size > this.#budget() && this.entries.length + entries.length > 1) return false;
    this.entries.push(...entries);
    this.#bytes += size;
    this.#remaining -= entries.length;
    return true;
  }

  async take(batch: Entries<Entry>, count: number): Promise<number> {
    const before = this.entries.length;
    for (let from = 0; from < count && this.room > 0; from += ENTRIES_PER_MEASUREMENT) {
      const entries = batch.entries(from, Math.min(from + ENTRIES_PER_MEASUREMENT, count));
      if (!this.#add(entries) && !entries.every((entry) => this.#add([entry]))) this.#remaining = 0;
    }
    return this.entries.length - before;
  }
}

export function loweredLimit(limit: number, { call, services }: Context): number {
  if (limit <= MAX_LIMIT || !services.isServer) return limit;
  call.warn(`limit was lowered from ${limit} to ${MAX_LIMIT}.`);
  return MAX_LIMIT;
}

function collectorFor<Entry>(limit: number | undefined, context: Context): Collector<Entry> {
  const { call, services } = context;
  const budget = (bytes: number) => (): number => bytes - call.noticeBytes;
  if (!services.isServer) return new Collector<Entry>(limit ?? Infinity, budget(Infinity), () => 0);
  if (limit === undefined) return new Collector<Entry>(DEFAULT_LIMIT, budget(DEFAULT_BYTES), sizeAsJson);
  return new Collector<Entry>(loweredLimit(limit, context), budget(MAX_REPLY_BYTES), sizeInReply);
}

/** Identifies a request by its arguments. Only `key` has the credentials, since `question` goes into cursors. */
export function questionOf(tool: string, target: Target, options: unknown): { question: string; key: string } {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const question = JSON.stringify([tool, target.url, options], sorted);
  return { question, key: `${question} ${target.credentials?.authorization ?? ""}` };
}

export class ResultPage<Entry> implements PageToFill<Entry> {
  readonly key: string;
  readonly run: ListingRun;
  readonly sink: Sink<Entry>;
  readonly hasSizeLimit: boolean;
  /** Empty if the entries went to the caller's own sink. */
  readonly entries: Entry[];
  readonly #question: string;
  readonly #returnedBefore: number;

  constructor(
    asked: { question: string; key: string },
    { limit, cursor }: { limit?: number; cursor?: string },
    context: Context,
  ) {
    this.key = asked.key;
    this.hasSizeLimit = context.services.isServer;
    this.#question = asked.question;
    this.run = cursor ? runOf(cursor, asked.question) : newRun(context.call.startedAt);
    this.#returnedBefore = this.run.returned;
    const collector = collectorFor<Entry>(limit, context);
    this.entries = collector.entries;
    this.sink = (context.sink as Sink<Entry> | undefined) ?? collector;
  }

  get count(): number {
    return this.run.returned - this.#returnedBefore;
  }

  cursorIf(hasMore: boolean): string | undefined {
    return hasMore ? cursorOf(this.run, this.#question) : undefined;
  }
}
