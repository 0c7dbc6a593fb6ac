// The tool and flag reference, from the same records that the program runs on.
import { argumentFlagsOf } from "../../src/frontends/cli/argument-flags.ts";
import { COMMON_FLAGS, SERVER_FLAGS } from "../../src/frontends/cli/flags.ts";
import { formatsOf, runnerFlagsOf } from "../../src/frontends/cli/formats.ts";
import { spellingOf, usageOf } from "../../src/frontends/cli/help.ts";
import { inputSchemaOf, type JsonSchema } from "../../src/tools/schemas.ts";
import { COMMANDS, TOOLS } from "../../src/tools/table.ts";
import type { Command, Flag, Tool } from "../../src/tools/tool.ts";

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

function code(value: unknown): string {
  return value === undefined ? "" : `\`${value}\``;
}

/** Stars in a description are patterns, not emphasis. */
function prose(text: string | undefined): string {
  return (text ?? "").replaceAll("*", "\\*");
}

/** A tool's argument, a command's flag, or both. */
interface Parameter {
  argument?: string;
  flag?: Flag;
  type?: string;
  fallback: string;
  meaning: string;
}

function isTool(record: Command): record is Tool {
  return TOOLS.includes(record as Tool);
}

function argumentsOf(tool: Tool, schema: JsonSchema, prefix = ""): Parameter[] {
  const flags = argumentFlagsOf(tool);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    if (field.properties) return argumentsOf(tool, field, `${name}.`);
    return {
      argument: prefix + name,
      flag: flags.find(({ path }) => path.join(".") === prefix + name),
      type: field.enum?.map(code).join(", ") ?? (field.type === "array" ? "list of strings" : field.type),
      fallback: schema.required?.includes(name) ? "required" : code(field.default),
      meaning: prose(field.description),
    };
  });
}

function parametersOf(record: Command): Parameter[] {
  const onlyFlags = [
    ...argumentFlagsOf(record).filter(({ path }) => !isTool(record) || !(path[0] in record.input.shape)),
    ...runnerFlagsOf(record).filter(({ name }) => name !== "format"),
  ];
  return [
    ...(isTool(record) ? argumentsOf(record, inputSchemaOf(record)) : []),
    ...onlyFlags.map((flag) => ({ flag, fallback: code(flag.default), meaning: prose(flag.description) })),
  ];
}

function nameOf({ argument, flag }: Parameter): string | undefined {
  return flag ? `--${flag.name}` : argument;
}

function isSame(one: Parameter, other: Parameter): boolean {
  return nameOf(one) === nameOf(other) && one.fallback === other.fallback && one.meaning === other.meaning;
}

/** The optional parameters that several commands have alike. Where a name has several meanings, the commonest. */
function sharedParameters(records: Command[]): Parameter[] {
  const all = records.flatMap(parametersOf).filter(({ fallback }) => fallback !== "required");
  const uses = (parameter: Parameter): number => all.filter((other) => isSame(parameter, other)).length;
  // Of two that are alike, a tool's also names the argument.
  const rank = (parameter: Parameter): number => uses(parameter) + (parameter.argument ? 0.5 : 0);
  const commonest = Array.from(Map.groupBy(all, nameOf).values(), (named) =>
    named.reduce((best, other) => (rank(other) > rank(best) ? other : best)),
  );
  return commonest
    .filter((parameter) => uses(parameter) > 1)
    .sort((a, b) => (a.argument ?? "").localeCompare(b.argument ?? ""));
}

function parameterTable(parameters: Parameter[]): string {
  const flagOf = ({ flag }: Parameter): string => code(flag && spellingOf(flag));
  if (parameters.every(({ argument }) => !argument))
    return table(
      ["Flag", "Default", "Meaning"],
      parameters.map((each) => [flagOf(each), each.fallback, each.meaning]),
    );
  return table(
    ["Argument", "Flag", "Type", "Default", "Meaning"],
    parameters.map((each) => [code(each.argument), flagOf(each), each.type ?? "", each.fallback, each.meaning]),
  );
}

function sectionOf(record: Command, shared: Parameter[]): string {
  const parameters = parametersOf(record);
  const common = parameters.filter((parameter) => shared.some((other) => isSame(parameter, other)));
  const own = parameters.filter((parameter) => !common.includes(parameter));
  const names = common.map((parameter) => code(parameter.argument ?? nameOf(parameter)));
  const usage = code(`sitemap-scout ${usageOf(record)} [--format ${formatsOf(record).join("|")}]`);
  return [
    `### ${code(isTool(record) ? record.name : record.command.name)}`,
    usage,
    isTool(record) ? prose(record.description) : `${record.command.summary}. It is a command only.`,
    ...(own.length > 0 ? [parameterTable(own)] : []),
    ...(names.length > 0 ? [`It takes these [shared arguments](#shared-arguments): ${names.join(", ")}.`] : []),
  ].join("\n\n");
}

export function toolReference(): string {
  const records = [...TOOLS, ...COMMANDS.filter((record) => !isTool(record))];
  const shared = sharedParameters(records);
  return [...records.map((record) => sectionOf(record, shared)), "### Shared arguments", parameterTable(shared)].join(
    "\n\n",
  );
}

function flagTable(flags: readonly Flag[]): string {
  const rows = flags.map((flag) => [
    code(spellingOf(flag)),
    code(flag.environment),
    code(flag.default),
    `${flag.description}${flag.isRepeatable ? " Repeatable." : ""}`,
  ]);
  return table(["Flag", "Variable", "Default", "Meaning"], rows);
}

export function flagReference(): string {
  return [
    "### For the server",
    flagTable(SERVER_FLAGS),
    "### For the server and every command",
    flagTable(COMMON_FLAGS),
  ].join("\n\n");
}
