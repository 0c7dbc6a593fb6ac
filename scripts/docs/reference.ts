// The tool and flag reference, from the same records that the program runs on.
import { argumentFlagsOf } from "../../src/frontends/cli/argument-flags.ts";
import { COMMON_FLAGS, SERVER_FLAGS } from "../../src/frontends/cli/flags.ts";
import { runnerFlagsOf } from "../../src/frontends/cli/formats.ts";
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

function argumentRows(tool: Tool, schema: JsonSchema, prefix = ""): string[][] {
  const flags = argumentFlagsOf(tool);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    if (field.properties) return argumentRows(tool, field, `${name}.`);
    const flag = flags.find(({ path }) => path.join(".") === prefix + name);
    const type = field.enum?.map(code).join(", ") ?? (field.type === "array" ? "list of strings" : (field.type ?? ""));
    const fallback = schema.required?.includes(name) ? "required" : code(field.default);
    return [[code(prefix + name), type, fallback, code(flag && `--${flag.name}`), prose(field.description)]];
  });
}

function flagList(flags: Flag[]): string {
  return flags.map((flag) => `- ${code(spellingOf(flag))}: ${prose(flag.description)}`).join("\n");
}

function sectionOfCommand(record: Command): string {
  const flags = flagList([...argumentFlagsOf(record), ...runnerFlagsOf(record)]);
  return [`### ${code(`sitemap-scout ${usageOf(record)}`)}`, `${record.command.summary}. A command only.`, flags].join(
    "\n\n",
  );
}

function sectionOf(tool: Tool): string {
  const ownFlags = argumentFlagsOf(tool).filter(({ path }) => !(path[0] in tool.input.shape));
  return [
    `### ${code(tool.name)}`,
    prose(tool.description),
    table(["Argument", "Type", "Default", "Flag", "Meaning"], argumentRows(tool, inputSchemaOf(tool))),
    `As a command: ${code(`sitemap-scout ${usageOf(tool)}`)}`,
    flagList([...ownFlags, ...runnerFlagsOf(tool)]),
  ].join("\n\n");
}

export function toolReference(): string {
  return [
    ...TOOLS.map(sectionOf),
    ...COMMANDS.filter((record) => !TOOLS.includes(record as Tool)).map(sectionOfCommand),
  ].join("\n\n");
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
