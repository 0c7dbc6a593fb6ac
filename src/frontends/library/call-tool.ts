import { usageError } from "../../tools/settings.ts";
import { TOOLS } from "../../tools/table.ts";
import type { Answer, Options, ToolName, Tools } from "./api.ts";
import { run } from "./run.ts";

export async function callTool<Name extends ToolName>(
  name: Name,
  args: Tools[Name]["args"],
  options: Options = {},
): Promise<Answer<Name>> {
  const tool = TOOLS.find((each) => each.name === name);
  if (!tool) throw usageError(`"${name}" is not a tool. Use ${TOOLS.map((each) => each.name).join(", ")}.`);
  return (await run(tool, args, options)) as Answer<Name>;
}
