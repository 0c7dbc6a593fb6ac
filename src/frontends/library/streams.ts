// A tool's entries as an iterator, which holds the tool back while its reader is slow.

import type { CallOptions } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { type Wording, worded } from "../../base/message.ts";
import { abortable } from "../../base/waiting.ts";
import type { Meta } from "../../schemas/meta.ts";
import { listSitemapUrls } from "../../tools/list.ts";
import { listPages } from "../../tools/pages/tool.ts";
import type { Command } from "../../tools/tool.ts";
import type { Sink } from "../../urls/sink.ts";
import type { Chunk, ListOptions, Options, PageEntry, PageOptions, SitemapEntry } from "./api.ts";
import { LIBRARY_WORDING, run } from "./run.ts";

/** Failures travel with the entries, so that the caller meets each at its place, and on its own stack. */
export type Piece<Entry = unknown> =
  { entries: Entry[] } | { failure: { url: string; error: ScoutError } } | { meta: Meta };

/** A piece counts as taken only once the next is asked for, so a tool commits nothing that its reader has not dealt with. */
async function* piecesOf<Entry>(
  tool: Command,
  args: object,
  options: Options,
  wording = LIBRARY_WORDING,
): AsyncGenerator<Piece<Entry>, void> {
  const leaving = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, leaving.signal]) : leaving.signal;
  type Offer = { piece: Piece<Entry>; onTaken?(): void };
  const { readable, writable } = new TransformStream<Offer, Offer>();
  const writer = writable.getWriter();
  // The stream refuses only once its reader has left, and then nobody needs to know.
  const ignore = (): void => {};
  const sink: Sink<Entry> = {
    room: Infinity,
    take(batch, count): Promise<number> {
      const { promise: taken, resolve } = Promise.withResolvers<number>();
      writer.write({ piece: { entries: batch.entries(0, count) }, onTaken: () => resolve(count) }).catch(ignore);
      return abortable(taken, signal);
    },
  };
  const onMissing: CallOptions["onMissing"] = ({ url, error: { code, marked, details } }) => {
    const error = new ScoutError(code, worded(marked, wording), details);
    writer.write({ piece: { failure: { url, error } } }).catch(ignore);
  };
  const answer = run(tool, args, { ...options, signal }, { sink, onMissing, wording });
  answer.finally(() => writer.close()).catch(ignore);
  try {
    for await (const { piece, onTaken } of readable) {
      options.signal?.throwIfAborted();
      yield piece;
      onTaken?.();
    }
  } finally {
    leaving.abort();
  }
  yield { meta: (await answer).meta };
}

export async function* piecesOfUrls(
  sitemapUrl: string,
  options: ListOptions,
): AsyncGenerator<Piece<SitemapEntry>, void> {
  const args = { sitemap_url: sitemapUrl, recursive: true, extensions: options.extensions };
  for await (const piece of piecesOf<SitemapEntry>(listSitemapUrls, args, options)) {
    if ("failure" in piece && !options.onFailure) {
      const { code, message, details } = piece.failure.error;
      throw new ScoutError(code, `${message} To go on without what is missing, give onFailure.`, details);
    }
    const pending = "meta" in piece && piece.meta.coverage?.sitemaps_pending;
    if (pending)
      throw new ScoutError("RATE_LIMITED", `The site stopped serving with ${pending} files unread. Try again later.`);
    yield piece;
  }
}

/** Like `maxPages` for `max_pages`, and `include` for `rules.include`. */
function optionFor(argument: string): string {
  return argument.replace(/^rules\./, "").replace(/_(.)/g, (_, first) => first.toUpperCase());
}

const PAGES_WORDING: Wording = {
  ...LIBRARY_WORDING,
  option: optionFor,
  shrinkOverride: () => "the option allowShrink",
  optionOn: (path) => `${optionFor(path)}: true`,
};

export function piecesOfPages(url: string, options: PageOptions): AsyncGenerator<Piece<PageEntry | Chunk>, void> {
  const { include, exclude, crawl, maxPages, standsFor, chunks, chunkSize, changed, name, allowShrink } = options;
  const renamed = { max_pages: maxPages, stands_for: standsFor, chunk_size: chunkSize, allow_shrink: allowShrink };
  return piecesOf(
    listPages,
    { url, rules: { include, exclude }, crawl, chunks, changed, name, ...renamed },
    options,
    PAGES_WORDING,
  );
}

/** `bin/library.js` does the same under Node. */
async function* batchesOf<Entry>(
  pieces: AsyncIterable<Piece<Entry>>,
  { onFailure, onEnd }: ListOptions & PageOptions,
): AsyncGenerator<Entry[], void> {
  for await (const piece of pieces) {
    if ("entries" in piece) yield piece.entries;
    else if ("failure" in piece) await onFailure?.(piece.failure);
    else await onEnd?.(piece.meta);
  }
}

async function* entriesOf<Entry>(
  pieces: AsyncIterable<Piece<Entry>>,
  options: ListOptions & PageOptions,
): AsyncGenerator<Entry, void> {
  for await (const batch of batchesOf(pieces, options)) {
    for (const entry of batch) {
      options.signal?.throwIfAborted();
      yield entry;
    }
  }
}

export function streamUrls(sitemapUrl: string, options: ListOptions = {}): AsyncGenerator<SitemapEntry, void> {
  return entriesOf(piecesOfUrls(sitemapUrl, options), options);
}

export async function listUrls(sitemapUrl: string, options: ListOptions = {}): Promise<SitemapEntry[]> {
  return (await Array.fromAsync(batchesOf(piecesOfUrls(sitemapUrl, options), options))).flat();
}

export function streamPages(url: string, options: PageOptions & { chunks: true }): AsyncGenerator<Chunk, void>;
export function streamPages(url: string, options?: PageOptions & { chunks?: false }): AsyncGenerator<PageEntry, void>;
export function streamPages(url: string, options?: PageOptions): AsyncGenerator<PageEntry | Chunk, void>;
export function streamPages(url: string, options: PageOptions = {}): AsyncGenerator<PageEntry | Chunk, void> {
  return entriesOf(piecesOfPages(url, options), options);
}
