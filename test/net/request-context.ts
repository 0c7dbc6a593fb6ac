import { Call } from "../../src/base/call.ts";
import { readFacts } from "../../src/content/facts/index.ts";
import type { Detail } from "../../src/crawl/page/details.ts";
import { type FetcherOptions, HttpFetcher } from "../../src/crawl/page/http-fetcher.ts";
import { PageReader, type ReaderOptions } from "../../src/crawl/page/reader.ts";
import { RequestContext } from "../../src/net/http/request-context.ts";
import type { Json, Scout } from "../support/scout.ts";

export const contextOf = ({ services }: Scout, call = new Call()) =>
  new RequestContext(services, call, { freshness: { since: call.startedAt, revalidate: false } });

type Options = FetcherOptions & Pick<Detail, "kinds"> & ReaderOptions<string>;

/** Its records have the body as their content. */
export function readerOf({ services }: Scout, options: Options = {}) {
  const detail: Detail<string> = {
    kinds: options.kinds,
    examine: (body) => ({
      content: Buffer.from(body.bytes).toString(),
      facts: body.kind === "html" ? readFacts(body, body.url) : undefined,
    }),
  };
  return new PageReader(new HttpFetcher(services, options), detail, options);
}

export function pagesOf(scout: Scout, options: Options = {}, call = new Call()) {
  const reader = readerOf(scout, options);
  return (url: string): Promise<Json> => reader.read(url, call);
}

export const textOf = ({ content }: Json) => content;
