/** Entries that are made only when asked for. */
export interface Batch<Entry> {
  readonly length: number;
  entries(from: number, to: number): Entry[];
  /** The URLs of the first `count` entries, one a line. */
  lines(count: number): Uint8Array | string;
}

/** Where a listing goes: a page of an answer, or a stream that takes everything. */
export interface Sink<Entry> {
  /** How many more entries it can take at most. */
  readonly room: number;
  /** Takes up to `count` entries from the start of the batch, and tells how many. */
  take(batch: Batch<Entry>, count: number): Promise<number>;
}

export function batchOf<Entry extends { url: string }>(entries: Entry[]): Batch<Entry> {
  return {
    length: entries.length,
    entries: (from, to) => entries.slice(from, to),
    lines: (count) =>
      entries
        .slice(0, count)
        .map(({ url }) => `${url}\n`)
        .join(""),
  };
}
