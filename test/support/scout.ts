// The tools in this process, as a server runs them.
import { Call, type CallOptions } from "../../src/base/call.ts";
import { runTool } from "../../src/tools/envelope.ts";
import { createServices, type Settings } from "../../src/tools/services.ts";
import { DEFAULTS } from "../../src/tools/settings.ts";
import { TOOLS } from "../../src/tools/table.ts";
import { borrowThreads } from "./threads.ts";

// biome-ignore lint/suspicious/noExplicitAny: tests read answers as a client does, as untyped JSON
export type Json = any;

export type Scout = ReturnType<typeof openScout>;

export const SETTINGS = {
  ...DEFAULTS,
  proxies: [],
  ignoreRobots: false,
  allowPrivate: true,
  allowedHosts: [],
  environment: {},
  render: "never" as const,
};

/** Use with `using`. Each one is a replica with a store of its own, and may reach loopback unless told otherwise. */
export function openScout({
  deadlineMs = 20_000,
  // On a busy machine any site may take long enough for an early answer.
  earliestAnswerMs = deadlineMs,
  ...settings
}: Partial<Settings> & { deadlineMs?: number; earliestAnswerMs?: number } = {}) {
  const threads = borrowThreads();
  const services = threads.lendTo(
    createServices({ ...SETTINGS, store: threads.storeFolder, ...settings }, { deadlineMs, earliestAnswerMs }),
  );

  async function call(name: string, args: object, options: CallOptions = {}): Promise<Json> {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new Error(`no tool ${name}`);
    const envelope = await runTool(tool, args, { services, call: new Call({ deadlineMs, ...options }) });
    if (JSON.stringify(envelope).includes("\\udc00\\udc01"))
      throw new Error(`${name} left a message's marks in its answer`);
    return envelope;
  }

  async function ok(name: string, args: object, options?: CallOptions): Promise<Json> {
    const envelope = await call(name, args, options);
    if (!envelope.ok) throw new Error(`${name} failed: ${JSON.stringify(envelope.error)}`);
    return envelope;
  }

  async function error(name: string, args: object, options?: CallOptions): Promise<Json> {
    const envelope = await call(name, args, options);
    if (envelope.ok) throw new Error(`${name} did not fail: ${JSON.stringify(envelope)}`);
    return envelope.error;
  }

  /** Follows the cursor to the end. */
  async function all(name: string, args: Json) {
    const pages: Json[] = [];
    do pages.push(await ok(name, { ...args, cursor: pages.at(-1)?.meta.pagination.next_cursor ?? args.cursor }));
    while (pages.at(-1).meta.pagination.next_cursor);
    const entries: Json[] = pages.flatMap(entriesOf);
    const warnings: string[] = pages.flatMap((page) => page.meta.warnings);
    return { pages, entries, warnings, urls: pages.flatMap(urlsOf), coverage: pages.at(-1).meta.coverage };
  }

  function close(): void {
    services.close();
    threads[Symbol.dispose]();
  }

  return { services, call, ok, error, all, [Symbol.dispose]: close };
}

const entriesOf = ({ data }: Json): Json[] => data.frontier ?? data.urls ?? data.sitemaps ?? data.changes;
export const urlsOf = (page: Json): string[] => entriesOf(page).map((entry) => entry.url ?? entry.loc);
