// The record that defines a tool. `tools/list`, validation, the commands, `--help`, the reference and the library's
// types are all generated from these records.
import type * as z from "zod";
import type { Call } from "../base/call.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { Sink } from "../urls/sink.ts";
import type { Services } from "./services.ts";

/** A flag of the command line, as its parser and its help know it. */
export interface Flag {
  name: string;
  short?: string;
  /** The name of its value in the help. A flag without one is a switch. */
  value?: string;
  isRepeatable?: boolean;
  /** Accepted, but left out of the help. */
  isHidden?: boolean;
  environment?: string;
  default?: string | number;
  description: string;
}

export interface Context {
  services: Services;
  call: Call;
  /** Takes a listing's entries as they come, in place of the answer's `data`. */
  sink?: Sink<never>;
  /** The target is this file or folder on disk. Only commands set it. */
  localFile?: string;
  /** Those of the command's `otherTargets` that are files on disk, by the argument's name. */
  otherFiles?: Record<string, string>;
  /** A command's `--format`. With `--to` it is `scrapy-redis`. */
  format?: string;
  /** Takes a result's `commit`, to run it later. */
  postpone?(commit: () => unknown): void;
}

export interface Result<Data> {
  data: Data;
  /** The address that the answer is about. */
  source: string;
  coverage?: Coverage;
  nextCursor?: string;
  /** An action to run only if the answer is delivered. A command runs it once all its output is written. */
  commit?(): unknown;
}

/** A command's entries, which give it the formats `ndjson` and `csv`. */
interface EntryFormats<Args, Data> {
  columns(args: Args): string[];
  /** For a tool that keeps its entries in its data, and gives none to the sink. */
  of?(data: Data): object[];
  /** Each has a `url` to crawl, which adds `crawlee`, `scrapy-redis` and `--to`. */
  areCrawlable?: boolean;
  /** The command prints `ndjson` unless told otherwise, and has no `text` format. */
  areDefault?: boolean;
}

type Draw<Args, Data> = (data: Data, view: { args: Args; columns: number }) => string | Promise<string>;

/** How a tool is called, printed and turned into an exit status in the shell. */
interface CommandLine<Args, Data, Flags> {
  /** One word or two. */
  name: string;
  summary: string;
  /** The arguments that are given by position, with their names in the help. The first is the target. */
  positionals: Record<string, string>;
  /** The last positional may be typed without quotes. */
  joinsWords?: boolean;
  readsFiles?: boolean;
  readsFolders?: boolean;
  /** Further arguments that name a site or a file, and are trusted as the target is. */
  otherTargets?: string[];
  /** `--sites` may stand in for the target. */
  takesSites?: boolean;
  /** The flags that do not go with `--sites`. */
  aboutOneSite?: string[];
  /** Arguments that only the command has. */
  flags?: Flags;
  /** Overrides for the flags that are derived from the schema. */
  flagHelp?: Record<string, Partial<Flag>>;
  /** Prints the `text` format. Without it, that format prints the lines that the tool writes to the sink. */
  draw?(...given: Parameters<Draw<Args, Data>>): string | Promise<string>;
  entries?: EntryFormats<Args, Data>;
  /** Extra formats of this command, by name. */
  formats?: Record<string, Draw<Args, Data>>;
  /** A last line for standard error. */
  closingLine?(data: Data, args: Args, format: string): string | undefined;
  /** Whether the answer reports a failure, which gives exit status 1. */
  fails?(data: Data, args: Args): boolean;
}

type ArgsOf<Input extends z.ZodObject, Flags extends z.ZodRawShape> = z.output<Input> & {
  [Name in keyof Flags]?: z.output<Flags[Name]>;
};
type NoFlags = Record<never, z.ZodType>;

/** What the shell can run. */
export interface Command<
  Input extends z.ZodObject = z.ZodObject,
  Data = unknown,
  Flags extends z.ZodRawShape = NoFlags,
> {
  command: CommandLine<ArgsOf<Input, Flags>, Data, Flags>;
  input: Input;
  output?: z.ZodType<Data>;
  /** For a tool that promises a small answer: how many bytes its warnings and missing files may take. */
  noticeBytes?: number;
  /** Only a server's call has a deadline and a page size. Any other gets the whole answer. */
  run(args: ArgsOf<Input, Flags>, context: Context): Promise<Result<NoInfer<Data>>>;
}

/** A command that MCP clients and the library can call too. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Data = unknown, Flags extends z.ZodRawShape = NoFlags>
  extends Command<Input, Data, Flags> {
  name: string;
  title: string;
  /** Written for a model that has seen nothing else. */
  description: string;
  annotations: Record<"readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint", boolean>;
  output: z.ZodType<Data>;
  /** Readable text for an MCP client to show in place of the envelope. */
  text?(data: Data, warnings: string[]): string;
}

export const READS_THE_WEB = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true };

/** Type-checks a record against its own schemas, and widens it to the type that the table holds. */
export function defineTool<Input extends z.ZodObject, Data, Flags extends z.ZodRawShape = NoFlags>(
  tool: Tool<Input, Data, Flags>,
): Tool {
  return tool as unknown as Tool;
}

export function defineCommand<Input extends z.ZodObject, Data, Flags extends z.ZodRawShape = NoFlags>(
  command: Command<Input, Data, Flags> & { output: z.ZodType<Data> },
): Command {
  return command as unknown as Command;
}

/** The name of the argument that says which site is meant. */
export function targetArgumentOf({ command }: Command): string | undefined {
  return Object.keys(command.positionals)[0];
}
