// Writes a command's answers to standard output or Redis, in the chosen format.

import { counted } from "../../base/counted.ts";
import { collectIfGrown } from "../../base/memory.ts";
import { safeJson, safeLine, safeText, safeUrls } from "../../base/safe-text.ts";
import type { Envelope } from "../../tools/envelope.ts";
import type { Entries, Sink } from "../../urls/sink.ts";
import { type EntryPrinter, entryPrinter } from "./formats.ts";
import type { CommandInvocation } from "./invocation.ts";
import { RedisQueue } from "./redis.ts";
import type { Terminal } from "./terminal.ts";

function withSite(entries: object[], site: string | undefined): object[] {
  return site === undefined ? entries : entries.map((entry) => ({ ...entry, site }));
}

/** The `site` parameter of these methods is given only with `--sites`. */
export class CommandOutput {
  readonly #invocation: CommandInvocation;
  readonly #terminal: Terminal;
  readonly #printer: EntryPrinter | undefined;
  readonly #queue: RedisQueue | undefined;
  #hasHeader = false;
  #isClosed = false;

  constructor(invocation: CommandInvocation, terminal: Terminal) {
    const { tool, args, output, settings, sitesFile } = invocation;
    this.#invocation = invocation;
    this.#terminal = terminal;
    const columns = [...(tool.command.entries?.columns(args) ?? []), ...(sitesFile ? ["site"] : [])];
    this.#printer = entryPrinter(output.format, columns);
    this.#queue = output.redis && new RedisQueue(output.redis.url, output.redis.key, settings.timeoutMs);
  }

  async open(): Promise<void> {
    await this.#queue?.connect();
  }

  #printEntries(entries: object[]): Promise<void> {
    const header = this.#hasHeader ? "" : (this.#printer?.header ?? "");
    this.#hasHeader = true;
    return this.#terminal.write(header + (this.#printer?.print(entries as never) ?? ""));
  }

  #deliver(batch: Entries<never>, count: number, site: string | undefined): Promise<void> {
    collectIfGrown();
    if (!this.#printer) return this.#terminal.write(safeUrls(batch.lines(count)));
    const entries = withSite(batch.entries(0, count), site);
    return this.#queue ? this.#queue.push(entries as never) : this.#printEntries(entries);
  }

  /** A sink for the formats that print entries as they arrive. */
  sink(site?: string): Sink<never> | undefined {
    const { tool, args, output } = this.#invocation;
    if (!this.#printer && (output.format !== "text" || tool.command.draw)) return undefined;
    const sink = {
      room: (args.limit as number | undefined) ?? Infinity,
      take: async (batch: Entries<never>, count: number): Promise<number> => {
        await this.#deliver(batch, count, site);
        sink.room -= count;
        return count;
      },
    };
    return sink;
  }

  /** Prints whatever part of an answer did not go through the sink. */
  async print(envelope: Envelope, site?: string): Promise<void> {
    const { tool, args, output } = this.#invocation;
    const { entries, formats, draw } = tool.command;
    if (output.format === "json") return this.#terminal.write(`${safeJson(JSON.stringify({ site, ...envelope }))}\n`);
    if (!envelope.ok || this.#queue) return;
    if (this.#printer) return this.#printEntries(withSite(entries?.of?.(envelope.data) ?? [], site));
    const text = await (formats?.[output.format] ?? draw)?.(envelope.data, { args, columns: this.#terminal.columns });
    if (text) await this.#terminal.write(safeText(site === undefined ? text : `==> ${safeLine(site)} <==\n${text}\n`));
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const pushed = this.#queue?.pushed ?? 0;
    if (this.#queue)
      this.#terminal.tell(`${counted(pushed, "URL")} ${pushed === 1 ? "was" : "were"} pushed to ${this.#queue.name}.`);
    this.#queue?.close();
  }
}
