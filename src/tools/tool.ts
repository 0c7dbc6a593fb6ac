import type * as z from "zod";
import type { Coverage } from "../answers/shapes.ts";
import type { Call } from "../base/call.ts";
import type { Services } from "../services.ts";
import type { Sink } from "../urls/sink.ts";

export interface Context {
  services: Services;
  call: Call;
  /** Takes a listing's entries as they come, in place of the answer's `data`. */
  sink?: Sink<never>;
  /** The target is this file on disk. Only commands set it. */
  localFile?: string;
}

export interface Result<Data> {
  data: Data;
  /** The address that the answer is about. */
  source: string;
  coverage?: Coverage;
  nextCursor?: string;
}

/** One record a tool. `tools/list`, validation, the commands, `--help` and the reference all come from these. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  name: string;
  title: string;
  /** Written for a model that has seen nothing else. */
  description: string;
  command: {
    name: string;
    summary: string;
    /** The arguments that are given by position; the rest become flags. */
    positionals: string[];
    readsFiles?: boolean;
  };
  input: Input;
  /** A function, as only `tools/list` needs it. */
  output(): z.ZodType;
  /** For a tool that promises a small answer: how many bytes its warnings and missing files may take. */
  noticeBytes?: number;
  /** A call without a deadline is a command's or the library's, and gets the whole answer. */
  run(args: z.output<Input>, context: Context): Promise<Result<Data>>;
  /** Readable text for an MCP client to show in place of the envelope. */
  text?(data: Data, warnings: string[]): string;
}

export function defineTool<Input extends z.ZodObject, Data>(tool: Tool<Input, Data>): Tool<Input, Data> {
  return tool;
}
