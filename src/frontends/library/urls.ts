// The entries under a sitemap, as an iterator or an array.

import type { CallOptions } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { worded } from "../../base/message.ts";
import type { SitemapEntry } from "../../schemas/list.ts";
import { listSitemapUrls } from "../../tools/list.ts";
import type { Sink } from "../../urls/sink.ts";
import type { Failure, ListOptions } from "./api.ts";
import { LIBRARY_WORDING, run } from "./run.ts";

/** Failures travel with the entries, so that the caller meets each at its place, and on its own stack. */
type Piece = SitemapEntry[] | (Failure & { error: ScoutError });

async function* walk(sitemapUrl: string, options: ListOptions): AsyncGenerator<Piece, void> {
  const leaving = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, leaving.signal]) : leaving.signal;
  const { readable, writable } = new TransformStream<Piece, Piece>();
  const writer = writable.getWriter();
  // The stream refuses only once its reader has left, and then nobody needs to know.
  const ignore = (): void => {};
  const sink: Sink<SitemapEntry> = {
    room: Infinity,
    take: (batch, count) => writer.write(batch.entries(0, count)).then(() => count),
  };
  const args = { sitemap_url: sitemapUrl, recursive: true, extensions: options.extensions };
  const onMissing: CallOptions["onMissing"] = ({ url, error: { code, marked, details } }) =>
    writer.write({ url, error: new ScoutError(code, worded(marked, LIBRARY_WORDING), details) }).catch(ignore);
  const answer = run(listSitemapUrls, args, { ...options, signal }, { sink, onMissing });
  answer.finally(() => writer.close()).catch(ignore);
  try {
    yield* readable;
  } finally {
    leaving.abort();
  }
  const pending = (await answer).meta.coverage?.sitemaps_pending;
  if (pending) {
    throw new ScoutError("RATE_LIMITED", `The site stopped serving with ${pending} files unread. Try again later.`);
  }
}

async function* batches(sitemapUrl: string, options: ListOptions): AsyncGenerator<SitemapEntry[], void> {
  for await (const piece of walk(sitemapUrl, options)) {
    options.signal?.throwIfAborted();
    if (Array.isArray(piece)) yield piece;
    else if (options.onFailure) await options.onFailure(piece);
    else throw withRemedy(piece.error);
  }
}

function withRemedy(error: ScoutError): ScoutError {
  return new ScoutError(
    error.code,
    `${error.message} To go on without what is missing, give onFailure.`,
    error.details,
  );
}

export async function* streamUrls(sitemapUrl: string, options: ListOptions = {}): AsyncGenerator<SitemapEntry, void> {
  for await (const batch of batches(sitemapUrl, options)) {
    for (const entry of batch) {
      options.signal?.throwIfAborted();
      yield entry;
    }
  }
}

export async function listUrls(sitemapUrl: string, options: ListOptions = {}): Promise<SitemapEntry[]> {
  return (await Array.fromAsync(batches(sitemapUrl, options))).flat();
}
