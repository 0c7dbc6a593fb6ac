// Reads a command line that names a command, or asks for help.

import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import type { Environment } from "../../net/proxies.ts";
import type { Settings } from "../../tools/services.ts";
import { checkedInteger, usageError } from "../../tools/settings.ts";
import { COMMANDS, TOOLS } from "../../tools/table.ts";
import type { Command } from "../../tools/tool.ts";
import { type ArgumentFlag, argumentFlagsOf } from "./argument-flags.ts";
import { Configuration, GLOBAL_FLAGS, parseFlags, type Values } from "./configuration.ts";
import { type OutputChoice, readOutputChoice, runnerFlagsOf } from "./formats.ts";
import { didYouMean } from "./suggestions.ts";

export interface CommandInvocation {
  kind: "command";
  settings: Settings;
  tool: Command;
  args: Record<string, unknown>;
  output: OutputChoice;
  headerLines: string[];
  /** The file of `--sites`, which replaces the target. */
  sitesFile?: string;
}

function argumentValue(flag: ArgumentFlag, value: NonNullable<Values[string]>): unknown {
  const { name, type, isNegated, minimum = 0, maximum = Infinity, choices } = flag;
  // A number that is out of range is left to the schema, whose message may suggest a remedy.
  if (type === "integer")
    return /^\d{1,15}$/.test(String(value))
      ? Number(value)
      : checkedInteger(`--${name}`, String(value), minimum, maximum);
  if (type === "boolean") return !isNegated;
  for (const text of [value].flat().map(String)) {
    // An empty value usually comes from an unset shell variable. Ignoring it would answer a different question.
    if (!text.trim()) throw usageError(`--${name} is empty.`);
    if (choices && !choices.includes(text)) {
      throw usageError(
        `--${name} takes ${choices.join(", ")}, not "${shortened(text, 40)}".${didYouMean(text, choices)}`,
      );
    }
  }
  return value;
}

function positionalsOf({ command }: Command, words: string[], hasSites: boolean): Record<string, unknown> {
  const wanted = Object.entries(command.positionals).slice(hasSites ? 1 : 0);
  const last = wanted.length - 1;
  const joins = command.joinsWords && words.length > last;
  const given = joins ? [...words.slice(0, last), words.slice(last).join(" ")] : words;
  if (given.length === wanted.length) return Object.fromEntries(wanted.map(([name], i) => [name, given[i]]));
  if (hasSites) throw usageError("--sites stands in for the target. Give one or the other.");
  if (wanted.length === 0) throw usageError(`${command.name} takes no argument. Run it alone.`);
  const labels = wanted.map(([, label]) => label).join(" and ");
  const hint = given.length > wanted.length ? " Quote patterns and values that hold spaces." : "";
  throw usageError(`${command.name} takes ${labels}, but got ${counted(given.length, "argument")}.${hint}`);
}

function argumentsOf(tool: Command, flags: ArgumentFlag[], values: Values, words: string[]): Record<string, unknown> {
  const args = positionalsOf(tool, words, values.sites !== undefined);
  for (const flag of flags) {
    const given = values[flag.name];
    if (given === undefined) continue;
    const value = argumentValue(flag, given);
    const [outer, inner] = flag.path;
    args[outer] = inner ? { ...(args[outer] as object), [inner]: value } : value;
  }
  return args;
}

function unknownCommand(word: string): Error {
  const names = COMMANDS.map(({ command }) => command.name);
  const meant = TOOLS.find(({ name }) => name === word)?.command.name ?? word;
  const advice = didYouMean(meant, names) || ` Use ${names.join(", ")}.`;
  return usageError(`"${shortened(word.replace(/^.*@/s, ""), 60)}" is not a command.${advice}`);
}

/** Finds the first command among the words. Some commands have two words. */
function commandIn(words: string[]): Command | undefined {
  const named = (name: string): Command | undefined => COMMANDS.find(({ command }) => command.name === name);
  return words.map((word, i) => named(`${word} ${words[i + 1]}`) ?? named(word)).find(Boolean);
}

function invocationOf(tool: Command, argv: string[], environment: Environment): CommandInvocation {
  const argumentFlags = argumentFlagsOf(tool);
  const { values, positionals } = parseFlags(argv, [...GLOBAL_FLAGS, ...argumentFlags, ...runnerFlagsOf(tool)], true);
  const name = positionals.splice(0, tool.command.name.split(" ").length);
  if (name.join(" ") !== tool.command.name) throw unknownCommand(name[0] ?? "");
  if (values.sites === "") throw usageError("--sites is empty.");
  const forOne = values.sites && tool.command.aboutOneSite?.find((flag) => flag in values);
  if (forOne) throw usageError(`--${forOne} is about one site, so it does not go with --sites.`);
  const configuration = new Configuration(values, environment);
  return {
    kind: "command",
    settings: configuration.settings,
    tool,
    args: argumentsOf(tool, argumentFlags, values, positionals),
    output: readOutputChoice(tool, values as Record<string, string | undefined>),
    headerLines: configuration.headerLines,
    sitesFile: values.sites as string | undefined,
  };
}

export function readInvocation(
  argv: string[],
  environment: Environment,
): CommandInvocation | { kind: "help"; tool?: Command } {
  const rough = parseFlags(argv, GLOBAL_FLAGS, false);
  const tool = commandIn(rough.positionals);
  if (rough.values.help || rough.positionals[0] === "help") return { kind: "help", tool };
  // The stray word is then probably a header's value, which may be a secret and must not be shown.
  if (!tool && rough.values.header) throw usageError("No command was named. Put quotes round each --header.");
  if (!tool)
    throw unknownCommand(argv[0].startsWith("-") ? parseFlags(argv, GLOBAL_FLAGS, true).positionals[0] : argv[0]);
  try {
    return invocationOf(tool, argv, environment);
  } catch (error) {
    const { code, message, details } = ScoutError.from(error);
    throw new ScoutError(code, message, { ...details, command: tool.command.name });
  }
}
