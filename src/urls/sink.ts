/** Entries that are created only on demand. */
export interface Entries<Entry> {
  readonly length: number;
  entries(from: number, to: number): Entry[];
  /** The URLs of the first `count` entries, one a line. */
  lines(count: number): Uint8Array | string;
}

/** Where a listing goes: a page of an answer, or a stream that takes everything. */
export interface Sink<Entry> {
  /** How many more entries it can take at most. */
  readonly room: number;
  /** Takes up to `count` entries from the start, and returns how many it took. */
  take(entries: Entries<Entry>, count: number): Promise<number>;
}

export function readyEntries<Entry extends { url: string }>(entries: Entry[]): Entries<Entry> {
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
