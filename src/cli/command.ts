// Runs one tool from the shell.

import { Call } from "../base/call.ts";
import { Sweeper } from "../base/sweeper.ts";
import type { Environment } from "../net/proxies.ts";
import { createServices } from "../services.ts";
import { type Envelope, failure, runTool } from "../tools/envelope.ts";
import type { Entries, Sink } from "../urls/sink.ts";
import { withFlagNames, withOwnFlags } from "./argument-flags.ts";
import { EXIT, exitStatusOf } from "./exit.ts";
import { entryPrinter } from "./formats.ts";
import { helpFor } from "./help.ts";
import { type CommandInvocation, readInvocation } from "./invocation.ts";
import { RedisQueue } from "./redis.ts";
import { safeJson, safeText } from "./safe-text.ts";
import { Terminal } from "./terminal.ts";
import { typedTargets } from "./typed-target.ts";

const ENTRIES_PER_SWEEP = 100_000;

function streamingSink(limit: number, write: (batch: Entries<never>, count: number) => Promise<void>): Sink<never> {
  const sink = {
    room: limit,
    async take(batch: Entries<never>, count: number): Promise<number> {
      await write(batch, count);
      sink.room -= count;
      return count;
    },
  };
  return sink;
}

class CommandRun {
  readonly #invocation: CommandInvocation;
  readonly #terminal = new Terminal(() => this.#call.cancel());
  readonly #call: Call = new Call({
    onWarning: (warning) => this.#terminal.tell(`warning: ${warning}`),
    onProgress: (progress) => this.#terminal.showProgress(progress),
  });
  readonly #printer: ReturnType<typeof entryPrinter>;
  readonly #queue: RedisQueue | undefined;
  readonly #sweeper = new Sweeper(ENTRIES_PER_SWEEP);
  #hasHeader = false;
  #commit: (() => unknown) | undefined;

  constructor(invocation: CommandInvocation) {
    const { tool, args, output, settings } = invocation;
    this.#invocation = invocation;
    this.#printer = entryPrinter(output.format, tool.command.entries?.columns(args) ?? []);
    this.#queue = output.redis && new RedisQueue(output.redis.url, output.redis.key, settings.timeoutMs);
  }

  #printEntries(entries: object[]): Promise<void> {
    const header = this.#hasHeader ? "" : (this.#printer?.header ?? "");
    this.#hasHeader = true;
    return this.#terminal.write(header + (this.#printer?.print(entries as never) ?? ""));
  }

  #deliver(batch: Entries<never>, count: number): Promise<void> {
    if (this.#printer) this.#sweeper.did(count);
    if (this.#queue) return this.#queue.push(batch, count);
    return this.#printer ? this.#printEntries(batch.entries(0, count)) : this.#terminal.write(batch.lines(count));
  }

  async #answer(): Promise<Envelope> {
    const { tool, args, settings, output } = this.#invocation;
    const { hosts, ...files } = typedTargets(tool, args);
    const allowedHosts = [...settings.allowedHosts, ...hosts];
    const onWait = (host: string, ms: number): void =>
      this.#terminal.tell(`waiting ${Math.ceil(ms / 1000)} s, as ${host} asks`);
    const services = createServices({ ...settings, allowedHosts }, { onWait });
    const limit = (args.limit as number | undefined) ?? Infinity;
    const { format } = output;
    const streams = this.#printer || (format === "text" && !tool.command.draw);
    const sink = streams ? streamingSink(limit, (batch, count) => this.#deliver(batch, count)) : undefined;
    const postpone = (commit: () => unknown): void => {
      this.#commit = commit;
    };
    await this.#queue?.connect();
    return runTool(withOwnFlags(tool), args, { services, call: this.#call, sink, format, postpone, ...files });
  }

  async #print(envelope: Envelope): Promise<void> {
    const { tool, args, output } = this.#invocation;
    const { entries, formats, draw } = tool.command;
    if (output.format === "json") return this.#terminal.write(`${safeJson(JSON.stringify(envelope))}\n`);
    if (!envelope.ok || this.#queue) return;
    if (this.#printer) return this.#printEntries(entries?.of?.(envelope.data) ?? []);
    const text = await (formats?.[output.format] ?? draw)?.(envelope.data, { args, columns: this.#terminal.columns });
    if (text) await this.#terminal.write(safeText(text));
  }

  async run(): Promise<number> {
    const terminal = this.#terminal;
    const { tool, args } = this.#invocation;
    const envelope = await this.#answer().catch(failure);
    terminal.clearProgress();
    await this.#print(envelope);
    if (this.#queue) terminal.tell(`${this.#queue.pushed} URLs were pushed to ${this.#queue.name}.`);
    this.#queue?.close();
    const fails = envelope.ok && tool.command.fails?.(envelope.data, args);
    if (terminal.outputFailure === "EPIPE") return fails ? EXIT.failed : EXIT.complete;
    if (terminal.outputFailure) {
      terminal.tell(`error: The output could not be written (${terminal.outputFailure}).`);
      return EXIT.failed;
    }
    if (!envelope.ok) {
      terminal.tell(`error: ${withFlagNames(envelope.error, tool)}`);
      return exitStatusOf(envelope.error);
    }
    await this.#commit?.();
    const closingLine = tool.command.closingLine?.(envelope.data, args);
    if (closingLine) terminal.tell(closingLine);
    return fails ? EXIT.failed : envelope.meta.coverage?.complete === false ? EXIT.incomplete : EXIT.complete;
  }
}

/** Gives the exit status. */
export async function runCommandLine(argv: string[], environment: Environment): Promise<number> {
  const invocation = readInvocation(argv, environment);
  if (invocation.kind === "command") return new CommandRun(invocation).run();
  console.log(helpFor(invocation.tool).trimEnd());
  return EXIT.complete;
}
