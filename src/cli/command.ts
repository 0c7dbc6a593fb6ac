// Runs one tool from the shell.

import { Call } from "../base/call.ts";
import { Sweeper } from "../base/sweeper.ts";
import type { Environment } from "../net/proxies.ts";
import { createServices } from "../services.ts";
import { isLocalFile } from "../sources/sitemaps/local-files.ts";
import { type Envelope, failure, runTool } from "../tools/envelope.ts";
import type { Batch, Sink } from "../urls/sink.ts";
import { withFlagNames } from "./argument-flags.ts";
import { EXIT, exitStatusOf } from "./exit.ts";
import { entryPrinter } from "./formats.ts";
import { helpFor } from "./help.ts";
import { type CommandInvocation, readInvocation } from "./invocation.ts";
import { RedisQueue } from "./redis.ts";
import { safeJson, safeText } from "./safe-text.ts";
import { Terminal } from "./terminal.ts";
import { typedHost } from "./typed-target.ts";
import { VIEWS } from "./views.ts";

const ENTRIES_PER_SWEEP = 100_000;

function streamingSink(limit: number, write: (batch: Batch<never>, count: number) => Promise<void>): Sink<never> {
  const sink = {
    room: limit,
    async take(batch: Batch<never>, count: number): Promise<number> {
      await write(batch, count);
      sink.room -= count;
      return count;
    },
  };
  return sink;
}

class Command {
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

  constructor(invocation: CommandInvocation) {
    const { tool, args, output, settings } = invocation;
    this.#invocation = invocation;
    this.#printer = entryPrinter(output.format, tool, args.extensions === true);
    this.#queue = output.redis && new RedisQueue(output.redis.url, output.redis.key, settings.timeoutMs);
  }

  #printEntries(entries: object[]): Promise<void> {
    const header = this.#hasHeader ? "" : (this.#printer?.header ?? "");
    this.#hasHeader = true;
    return this.#terminal.write(header + (this.#printer?.print(entries as never) ?? ""));
  }

  #deliver(batch: Batch<never>, count: number): Promise<void> {
    if (this.#printer) this.#sweeper.did(count);
    if (this.#queue) return this.#queue.push(batch, count);
    return this.#printer ? this.#printEntries(batch.entries(0, count)) : this.#terminal.write(batch.lines(count));
  }

  async #answer(): Promise<Envelope> {
    const { tool, args, settings, output } = this.#invocation;
    const target = String(args[tool.command.positionals[0]]);
    const localFile = tool.command.readsFiles && isLocalFile(target) ? target : undefined;
    const allowedHosts = localFile
      ? settings.allowedHosts
      : [...settings.allowedHosts, typedHost(target, tool.command.readsFiles)];
    const onWait = (host: string, ms: number): void =>
      this.#terminal.tell(`waiting ${Math.ceil(ms / 1000)} s, as ${host} asks`);
    const services = createServices({ ...settings, allowedHosts }, { onWait });
    const limit = (args.limit as number | undefined) ?? Infinity;
    const sink =
      output.format === "json" ? undefined : streamingSink(limit, (batch, count) => this.#deliver(batch, count));
    await this.#queue?.connect();
    return runTool(tool, args, { services, call: this.#call, sink, localFile });
  }

  async #print(envelope: Envelope): Promise<void> {
    const { tool, output } = this.#invocation;
    const view = VIEWS[tool.command.name];
    if (output.format === "json") return this.#terminal.write(`${safeJson(JSON.stringify(envelope))}\n`);
    if (!envelope.ok || this.#queue) return;
    if (this.#printer) return this.#printEntries(view?.entries?.(envelope.data as never) ?? []);
    if (view) await this.#terminal.write(safeText(view.draw(envelope.data as never, this.#terminal.columns)));
  }

  async run(): Promise<number> {
    const terminal = this.#terminal;
    const envelope = await this.#answer().catch(failure);
    terminal.clearProgress();
    await this.#print(envelope);
    if (this.#queue) terminal.tell(`${this.#queue.pushed} URLs were pushed to ${this.#queue.name}.`);
    this.#queue?.close();
    const fails = envelope.ok && VIEWS[this.#invocation.tool.command.name]?.fails?.(envelope.data as never);
    if (terminal.outputFailure === "EPIPE") return fails ? EXIT.failed : EXIT.complete;
    if (terminal.outputFailure) {
      terminal.tell(`error: The output could not be written (${terminal.outputFailure}).`);
      return EXIT.failed;
    }
    if (!envelope.ok) {
      terminal.tell(`error: ${withFlagNames(envelope.error, this.#invocation.tool)}`);
      return exitStatusOf(envelope.error);
    }
    return fails ? EXIT.failed : envelope.meta.coverage?.complete === false ? EXIT.incomplete : EXIT.complete;
  }
}

/** Gives the exit status. */
export async function runCommandLine(argv: string[], environment: Environment): Promise<number> {
  const invocation = readInvocation(argv, environment);
  if (invocation.kind === "command") return new Command(invocation).run();
  console.log(helpFor(invocation.tool).trimEnd());
  return EXIT.complete;
}
