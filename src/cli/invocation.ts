// Reads a command line that names a command, or asks for help.

import { shortened } from "../base/urls.ts";
import { counted } from "../base/words.ts";
import type { Environment } from "../net/proxies.ts";
import type { Settings } from "../services.ts";
import { checkedInteger, usageError } from "../settings.ts";
import { COMMANDS } from "../tools/table.ts";
import type { Command } from "../tools/tool.ts";
import { type ArgumentFlag, argumentFlagsOf } from "./argument-flags.ts";
import { Configuration, GLOBAL_FLAGS, parseFlags, type Values } from "./configuration.ts";
import { type OutputChoice, outputFlagsOf, readOutputChoice } from "./formats.ts";

export interface CommandInvocation {
  kind: "command";
  settings: Settings;
  tool: Command;
  args: Record<string, unknown>;
  output: OutputChoice;
}

function argumentValue({ name, type, isNegated }: ArgumentFlag, value: NonNullable<Values[string]>): unknown {
  if (type === "integer") return checkedInteger(`--${name}`, String(value), 0, Number.MAX_SAFE_INTEGER);
  return type === "boolean" ? !isNegated : value;
}

function argumentsOf(tool: Command, flags: ArgumentFlag[], values: Values, words: string[]): Record<string, unknown> {
  const { name, joinsWords } = tool.command;
  const positionals = Object.keys(tool.command.positionals);
  const last = positionals.length - 1;
  const given = joinsWords && words.length > last ? [...words.slice(0, last), words.slice(last).join(" ")] : words;
  if (given.length !== positionals.length) {
    const hint = given.length > positionals.length ? " Quote patterns, so that the shell does not expand them." : "";
    const wanted = Object.values(tool.command.positionals).join(" and ") || "no argument";
    throw usageError(`${name} takes ${wanted}, but got ${counted(given.length, "argument")}.${hint}`);
  }
  const args: Record<string, unknown> = Object.fromEntries(positionals.map((argument, i) => [argument, given[i]]));
  for (const flag of flags) {
    const [value, [outer, inner]] = [values[flag.name], flag.path];
    if (value === undefined) continue;
    args[outer] = inner
      ? { ...(args[outer] as object), [inner]: argumentValue(flag, value) }
      : argumentValue(flag, value);
  }
  return args;
}

function unknownCommand(word: string): Error {
  const names = COMMANDS.map(({ command }) => command.name).join(", ");
  return usageError(`"${shortened(word.replace(/^.*@/s, ""), 60)}" is not a command. Use ${names}.`);
}

/** The first word that names a command, with the next where the two name one. */
function commandIn(words: string[]): Command | undefined {
  const named = (name: string): Command | undefined => COMMANDS.find(({ command }) => command.name === name);
  return words.map((word, i) => named(`${word} ${words[i + 1]}`) ?? named(word)).find(Boolean);
}

export function readInvocation(
  argv: string[],
  environment: Environment,
): CommandInvocation | { kind: "help"; tool?: Command } {
  const rough = parseFlags(argv, GLOBAL_FLAGS, false);
  const tool = commandIn(rough.positionals);
  if (rough.values.help || rough.positionals[0] === "help") return { kind: "help", tool };
  if (!tool && !argv[0].startsWith("-")) throw unknownCommand(argv[0]);

  const argumentFlags = tool ? argumentFlagsOf(tool) : [];
  const { values, positionals } = parseFlags(
    argv,
    [...GLOBAL_FLAGS, ...argumentFlags, ...(tool ? outputFlagsOf(tool) : [])],
    true,
  );
  const name = positionals.splice(0, tool?.command.name.split(" ").length ?? 1);
  if (name.join(" ") !== tool?.command.name) throw unknownCommand(name[0] ?? "");
  return {
    kind: "command",
    settings: new Configuration(values, environment).settings,
    tool,
    args: argumentsOf(tool, argumentFlags, values, positionals),
    output: readOutputChoice(tool, values as Record<string, string | undefined>),
  };
}
