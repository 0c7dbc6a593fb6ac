// Runs one command from the shell, on its target or on each site of a file.

import { Call, type Progress } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import type { ErrorRecord } from "../../base/errors.ts";
import type { Wording } from "../../base/message.ts";
import type { Environment } from "../../net/proxies.ts";
import { SiteHeaders } from "../../net/site-headers.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { type Envelope, failure, runTool } from "../../tools/envelope.ts";
import { createServices, type Services } from "../../tools/services.ts";
import { type Context, targetArgumentOf } from "../../tools/tool.ts";
import { shellWording, withOwnFlags } from "./argument-flags.ts";
import { EXIT, exitStatusOf, withHelpHint } from "./exit.ts";
import { helpFor } from "./help.ts";
import { type CommandInvocation, readInvocation } from "./invocation.ts";
import { CommandOutput } from "./output.ts";
import { readSites } from "./sites-file.ts";
import { Terminal } from "./terminal.ts";
import { shownSite, typedTargets } from "./typed-target.ts";

/** How many sites wait for the scheduler at once. It lets fewer run when memory is short. */
const SITES_AT_ONCE = 32;
const MAX_NAMED_PAGES = 3;

type Prepared = Pick<Context, "services" | "localFile" | "otherFiles">;

class CommandRun {
  readonly #invocation: CommandInvocation;
  /** Fires when the output is closed or has failed. */
  readonly #stop = new AbortController();
  readonly #terminal = new Terminal(() => this.#stop.abort());
  readonly #output: CommandOutput;
  readonly #wording: Wording;

  constructor(invocation: CommandInvocation) {
    this.#invocation = invocation;
    this.#wording = shellWording(invocation.tool);
    this.#output = new CommandOutput(invocation, this.#terminal);
  }

  /** Only hosts that were typed may be private. The sites in a file are not trusted. */
  async #prepare(sites: string[] | undefined): Promise<Prepared> {
    const { tool, args, settings, headerLines } = this.#invocation;
    const { hosts, ...files } = typedTargets(tool, args);
    const target = args[targetArgumentOf(tool) ?? ""];
    const headers = SiteHeaders.parse(
      "--header",
      headerLines,
      sites ?? (typeof target === "string" && !files.localFile ? [target] : []),
    );
    const onWait = (host: string, ms: number): void =>
      this.#terminal.tell(`waiting ${Math.ceil(ms / 1000)} s, as ${host} asks`);
    await this.#output.open();
    const allowedHosts = [...settings.allowedHosts, ...hosts];
    return { services: createServices({ ...settings, allowedHosts, headers }, { onWait }), ...files };
  }

  #tell(kind: string, text: string, site: string | undefined): void {
    this.#terminal.tell([kind, site, text].filter(Boolean).join(": "));
  }

  /** Prints an answer, and returns its exit status. */
  async #finish(envelope: Envelope, site?: string, commit?: () => unknown): Promise<number> {
    const { tool, args } = this.#invocation;
    await this.#output.print(envelope, site);
    const fails = envelope.ok && tool.command.fails?.(envelope.data, args);
    if (this.#stop.signal.aborted) return fails ? EXIT.failed : EXIT.complete;
    if (!envelope.ok) return this.#reportError(envelope.error, site);
    await commit?.();
    const { rendered } = envelope.meta;
    if (rendered) this.#tell("rendered in a browser", firstFew(rendered), site);
    const closingLine = tool.command.closingLine?.(envelope.data, args, this.#invocation.output.format);
    if (closingLine) this.#tell("", closingLine, site);
    if (fails) return EXIT.failed;
    return envelope.meta.coverage?.complete === false ? EXIT.incomplete : EXIT.complete;
  }

  /** Returns the exit status. With `--sites`, one site's error does not stop the others, unless Redis has failed. */
  #reportError(error: ErrorRecord, site: string | undefined): number {
    const status = exitStatusOf(error);
    const affectsOneSite = site !== undefined && error.details.reason !== "redis";
    if (!affectsOneSite) {
      this.#stop.abort();
      this.#output.close();
    }
    const { name } = this.#invocation.tool.command;
    this.#tell("error", status === EXIT.usage && !site ? withHelpHint(error.message, name) : error.message, site);
    return affectsOneSite ? EXIT.incomplete : status;
  }

  async #answer(
    prepared: Prepared,
    args: Record<string, unknown>,
    onProgress: (progress: Progress) => void,
    site?: string,
  ): Promise<number> {
    const { tool, output } = this.#invocation;
    const call = new Call({
      signal: this.#stop.signal,
      wording: this.#wording,
      onWarning: (warning) => this.#tell("warning", warning, site),
      onProgress,
    });
    let commit: (() => unknown) | undefined;
    const postpone = (action: () => unknown): void => {
      commit = action;
    };
    const context = { ...prepared, call, sink: this.#output.sink(site), format: output.format, postpone };
    const envelope = await runTool(withOwnFlags(tool), args, context);
    // Cancel the read-ahead downloads, which would otherwise keep memory from the other sites.
    return this.#finish(envelope, site, commit).finally(() => call.cancel());
  }

  async #answerEach(sites: string[]): Promise<number> {
    const { tool, args } = this.#invocation;
    const argsFor = (site: string): Record<string, unknown> => ({ ...args, [targetArgumentOf(tool) as string]: site });
    // Check the arguments first, so that a bad flag is one error and not one for each site.
    parseArguments(withOwnFlags(tool).input, argsFor("site"));
    const prepared = await this.#prepare(sites);
    const statuses: number[] = [];
    const waiting = sites.values();
    let readInAll = 0;
    const show = (): void =>
      this.#terminal.showCount(statuses.length, sites.length, `sites, ${readInAll} sitemaps and pages`);
    const work = async (): Promise<void> => {
      for (const site of waiting) {
        if (this.#stop.signal.aborted) return;
        let read = 0;
        const onProgress = ({ sitemapsRead, pagesRead }: Progress): void => {
          readInAll += sitemapsRead + pagesRead - read;
          read = sitemapsRead + pagesRead;
          show();
        };
        const answer = (): Promise<number> => this.#answer(prepared, argsFor(site), onProgress, shownSite(site));
        statuses.push(await whenAdmitted(prepared.services, answer));
        show();
      }
    };
    await Promise.all(Array.from({ length: SITES_AT_ONCE }, work));
    const short = statuses.filter((status) => status === EXIT.incomplete).length;
    if (short > 0) this.#terminal.tell(`${short} of ${counted(sites.length, "site")} failed or came out incomplete.`);
    return [EXIT.failed, EXIT.incomplete].find((status) => statuses.includes(status)) ?? EXIT.complete;
  }

  async #answerAll(): Promise<number> {
    const { args, sitesFile } = this.#invocation;
    return sitesFile
      ? this.#answerEach(await readSites(sitesFile))
      : this.#answer(await this.#prepare(undefined), args, (progress) => this.#terminal.showProgress(progress));
  }

  async run(): Promise<number> {
    const status = await this.#answerAll().catch((error) => this.#finish(failure(error, this.#wording)));
    this.#terminal.clearProgress();
    this.#output.close();
    const { outputFailure } = this.#terminal;
    if (!outputFailure || outputFailure === "EPIPE") return status;
    this.#terminal.tell(`error: The output could not be written (${outputFailure}).`);
    return EXIT.failed;
  }
}

function firstFew(urls: string[]): string {
  const others = urls.length - MAX_NAMED_PAGES;
  return urls.slice(0, MAX_NAMED_PAGES).join(", ") + (others > 0 ? ` and ${counted(others, "more page")}` : "");
}

async function whenAdmitted<T>({ scheduler }: Services, work: () => Promise<T>): Promise<T> {
  const lease = await scheduler.admitCall();
  return work().finally(() => lease.release());
}

/** Returns the exit status. */
export async function runCommandLine(argv: string[], environment: Environment): Promise<number> {
  const invocation = readInvocation(argv, environment);
  if (invocation.kind === "command") return new CommandRun(invocation).run();
  console.log(helpFor(invocation.tool).trimEnd());
  return EXIT.complete;
}
