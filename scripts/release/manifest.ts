// The manifest of an MCP bundle: https://github.com/modelcontextprotocol/mcpb/blob/main/MANIFEST.md
import { description, license, name, version } from "../../package.json";
import { TOOLS } from "../../src/tools/table.ts";
import type { Platform } from "./platforms.ts";

/** The client fills these in. */
const variable = (key: string): string => `\${${key}}`;

/** Claude Desktop may unpack a bundle without its execute bits, so a shell sets the one that is needed. */
function launchOf(system: Platform["system"], path: string): { command: string; args: string[] } {
  if (system === "win32") return { command: path, args: ["--stdio"] };
  return { command: "/bin/sh", args: ["-c", '[ -x "$0" ] || chmod u+x "$0"; exec "$0" --stdio', path] };
}

export function manifestOf({ system }: Platform, executable: string): object {
  return {
    manifest_version: "0.3",
    name,
    display_name: "Sitemap Scout",
    version,
    description,
    author: { name: "The Sitemap Scout contributors" },
    license,
    server: {
      type: "binary",
      entry_point: executable,
      mcp_config: {
        ...launchOf(system, `${variable("__dirname")}/${executable}`),
        env: { SITEMAP_SCOUT_ALLOW_PRIVATE: variable("user_config.allow_private") },
      },
    },
    tools: TOOLS.map((tool) => ({ name: tool.name, description: tool.command.summary })),
    prompts_generated: true,
    user_config: {
      allow_private: {
        type: "boolean",
        title: "Allow private addresses",
        description: "Let the tools read sites on this computer and on its private network.",
        default: false,
      },
    },
    compatibility: { platforms: [system] },
  };
}
