// Derives a command's flags from its tool's schema.

import { PLAIN_WORDING, type Wording } from "../../base/message.ts";
import { NAME } from "../../base/product.ts";
import { inputSchemaOf, type JsonSchema } from "../../tools/schemas.ts";
import { TOOLS } from "../../tools/table.ts";
import type { Command, Flag } from "../../tools/tool.ts";

/** A flag that stands for a tool's argument. */
export interface ArgumentFlag extends Flag {
  path: string[];
  type: string;
  isNegated: boolean;
  minimum?: number;
  maximum?: number;
  choices?: string[];
}

/** Adds the arguments that only the command has to a tool's input schema. */
export function withOwnFlags(record: Command): Command {
  const { flags } = record.command;
  return flags ? { ...record, input: record.input.extend(flags) } : record;
}

function flagOf(path: string[], schema: JsonSchema, { command }: Command): ArgumentFlag {
  const argument = path[path.length - 1];
  const type = schema.type ?? "string";
  const isNegated = schema.default === true;
  const values: Record<string, string> = { integer: "N", array: "PATTERN", string: schema.enum?.join("|") ?? "TEXT" };
  return {
    name: `${isNegated ? "no-" : ""}${argument.replaceAll("_", "-")}`,
    value: /(?:since|before)$/.test(argument) ? "MOMENT" : values[type],
    isRepeatable: type === "array",
    default: type === "boolean" ? undefined : (schema.default as string | number | undefined),
    description: isNegated
      ? `Do not ${schema.description?.replace(/^./, (first) => first.toLowerCase())}`
      : (schema.description ?? ""),
    ...command.flagHelp?.[argument],
    path,
    type,
    isNegated,
    minimum: schema.minimum,
    maximum: schema.maximum,
    choices: schema.enum ?? schema.items?.enum,
  };
}

/** A command has no cursor, and `--render` is a global flag. */
const NO_FLAGS = ["cursor", "render"];

export function argumentFlagsOf(tool: Command): ArgumentFlag[] {
  return Object.entries(inputSchemaOf(withOwnFlags(tool)).properties ?? {})
    .filter(([name]) => !(name in tool.command.positionals) && !NO_FLAGS.includes(name))
    .flatMap(([name, schema]) =>
      schema.properties
        ? Object.entries(schema.properties).map(([rule, inner]) => flagOf([name, rule], inner, tool))
        : [flagOf([name], schema, tool)],
    );
}

/** Words messages for the shell, where arguments are flags and tools are commands. */
export function shellWording(command: Command): Wording {
  let flags: ArgumentFlag[] | undefined;
  // A rule may be named alone, as `include`, or down to an item of its list, as `rules.include.0`.
  const flagAt = (path: string): ArgumentFlag | undefined => {
    flags ??= argumentFlagsOf(command);
    return flags.find((flag) => flag.path.at(-1) === path || `${path}.`.startsWith(`${flag.path.join(".")}.`));
  };
  const option = (path: string): string => {
    const flag = flagAt(path);
    return flag || path === "render" ? `--${flag?.name ?? path}` : path;
  };
  return {
    ...PLAIN_WORDING,
    option,
    optionOn: option,
    turnOff(path): string {
      const flag = flagAt(path);
      return flag ? `${flag.isNegated ? "give" : "leave out"} --${flag.name}` : PLAIN_WORDING.turnOff(path);
    },
    tool: (name) => `${NAME} ${TOOLS.find((tool) => tool.name === name)?.command.name}`,
    shrinkOverride: () => "--allow-shrink",
    robotsOverride: () => "--ignore-robots-txt",
  };
}
