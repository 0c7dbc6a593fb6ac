import { NAME, VERSION } from "../../base/product.ts";
import { COMMANDS } from "../../tools/table.ts";
import type { Command, Flag } from "../../tools/tool.ts";
import { argumentFlagsOf } from "./argument-flags.ts";
import { COMMON_FLAGS, SERVER_FLAGS } from "./flags.ts";
import { runnerFlagsOf } from "./formats.ts";

const WIDTH = 100;
const INDENT = 30;
const EXIT_STATUS = "Exit status: 0 complete, 1 failed or faults found, 2 usage, 3 incomplete.";

export function spellingOf({ name, short, value }: Flag): string {
  return `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`;
}

export function usageOf({ command }: Command): string {
  return [command.name, ...Object.values(command.positionals)].join(" ");
}

/** Descriptions are written for a model and name arguments like `max_pages`, so those are rewritten as flags. */
function commandFlagsOf(tool: Command): Flag[] {
  const flags = argumentFlagsOf(tool);
  const asFlag = (word: string): string => {
    const flag = flags.find(({ path }) => path.at(-1) === word);
    return flag ? `--${flag.name}` : word;
  };
  const shown = flags.filter(({ isHidden }) => !isHidden);
  return [
    ...shown.map((flag) => ({ ...flag, description: flag.description.replace(/\b[a-z]+(?:_[a-z]+)+\b/g, asFlag) })),
    ...runnerFlagsOf(tool),
  ];
}

function row(term: string, text: string): string {
  const margin = `\n${" ".repeat(INDENT)}`;
  const head = `  ${term} `;
  return `${head.length > INDENT ? head.trimEnd() + margin : head.padEnd(INDENT)}${Bun.wrapAnsi(text, WIDTH - INDENT).replaceAll("\n", margin)}`;
}

function section(title: string, flags: readonly Flag[]): string {
  const rows = flags.map((flag) => {
    const notes = [
      flag.isRepeatable && "repeatable",
      flag.default !== undefined && `default ${flag.default}`,
      flag.environment && `$${flag.environment}`,
    ].filter(Boolean);
    return row(spellingOf(flag), notes.length > 0 ? `${flag.description} (${notes.join("; ")})` : flag.description);
  });
  return `${title}:\n${rows.join("\n")}`;
}

export function helpFor(tool: Command | undefined): string {
  const parts = tool
    ? [`Usage: ${NAME} ${usageOf(tool)} [flags]`, `${tool.command.summary}.`, section("Flags", commandFlagsOf(tool))]
    : [
        `${NAME} ${VERSION} tells what a web site holds, says and has changed.`,
        `Usage:\n${row(NAME, "MCP over HTTP: POST /mcp, GET /health")}\n${row(`${NAME} --stdio`, "MCP over standard input and output")}\n${row(`${NAME} COMMAND ...`, "One tool from the shell; COMMAND --help shows its flags")}`,
        `Commands:\n${COMMANDS.map((each) => row(usageOf(each), each.command.summary)).join("\n")}`,
        section("Server flags", SERVER_FLAGS),
      ];
  return `${[...parts, section("Common flags", COMMON_FLAGS), EXIT_STATUS].join("\n\n")}\n`;
}
