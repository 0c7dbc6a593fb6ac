// A client that pages through one frontier over MCP, and checks what it was given.
import type { Envelope } from "../src/tools/envelope.ts";
import { type Shape, Tally } from "./layout.ts";

const MAX_TRIES = 20;

type Page = Extract<Envelope<{ frontier: { url: string }[] }>, { ok: true }>;

export interface Outcome {
  urls: number;
  pages: number;
  /** Calls that failed openly, and were made again. */
  retries: number;
  /** Files that were named to the client as missing. */
  missingFiles: number;
  /** The client was told that the site changed, and to start again. */
  mustStartAgain: boolean;
}

async function call(endpoint: string, args: object): Promise<Envelope<Page["data"]>> {
  const params = { name: "build_crawl_frontier", arguments: args };
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    proxy: false,
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return (await response.json()).result.structuredContent;
}

/** A lost connection or a failing site is worth another try. Any other error is the product's fault. */
async function nextPage(endpoint: string, args: object, outcome: Outcome): Promise<Page> {
  for (let tries = 1; ; tries++, outcome.retries++) {
    const reply = await call(endpoint, args).catch((error: Error) => error);
    if (!(reply instanceof Error) && reply.ok) return reply;
    const cause = reply instanceof Error ? reply.message : `${reply.error.code}: ${reply.error.message}`;
    if (tries === MAX_TRIES || /^(?:INTERNAL_ERROR|INVALID_INPUT)/.test(cause)) throw new Error(cause);
    await Bun.sleep(500);
  }
}

/** Throws if a URL is wrong or repeated, or is lacking without the client having been told why. */
export async function pageThrough(endpoint: string, origin: string, shape: Shape, limit: number): Promise<Outcome> {
  const outcome: Outcome = { urls: 0, pages: 0, retries: 0, missingFiles: 0, mustStartAgain: false };
  const [tally, named, warnings] = [new Tally(origin, shape), new Set<string>(), new Set<string>()];
  let page: Page | undefined;
  do {
    page = await nextPage(endpoint, { seed_url: origin, limit, cursor: page?.meta.pagination.next_cursor }, outcome);
    outcome.pages++;
    for (const { url } of page.data.frontier) tally.add(url);
    for (const file of page.meta.coverage?.missing ?? []) named.add(file);
    for (const warning of page.meta.warnings) warnings.add(warning);
  } while (page.meta.pagination.next_cursor);

  const told = [...warnings].join("\n  ");
  const mustStartAgain = told.includes("Start again");
  const isExplained = !page.meta.coverage?.complete && (named.size > 0 || mustStartAgain);
  if (tally.firstLacking >= 0 && !isExplained)
    throw new Error(`Page ${tally.firstLacking} is lacking, and the answer does not say so. Warnings:\n  ${told}`);
  return { ...outcome, urls: tally.count, missingFiles: named.size, mustStartAgain };
}
