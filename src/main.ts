// Reads the configuration, and starts a server or a command. Each loads only what it needs.
import { ScoutError } from "./base/errors.ts";
import { NAME, VERSION } from "./base/product.ts";
import { allowSweeps } from "./base/sweeper.ts";
import { Configuration, GLOBAL_FLAGS, parseFlags } from "./cli/configuration.ts";
import { EXIT, exitStatusOf } from "./cli/exit.ts";
import { safeLine } from "./cli/safe-text.ts";

const HANDSHAKE_MS = 50;

/** The binary starts with its JIT compiler held back. */
function endStartUp(): void {
  Bun.unsafe.setJITPolicy(1);
}

async function serve(configuration: Configuration): Promise<void> {
  const { settings, deadlineMs } = configuration;
  const http = configuration.isOn("stdio") ? undefined : configuration.http;
  const { McpHandlers } = await import("./mcp/server.ts");
  const handlers = new McpHandlers(settings, deadlineMs);
  setTimeout(endStartUp, HANDSHAKE_MS).unref();
  // Once only, so that a second signal ends the program at once.
  const stop = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  if (http) await (await import("./mcp/http.ts")).serveHttp(handlers, http, stop);
  else await (await import("./mcp/stdio.ts")).serveStdio(handlers, stop);
}

async function runCommand(argv: string[]): Promise<number> {
  const { runCommandLine } = await import("./cli/command.ts");
  endStartUp();
  return runCommandLine(argv, process.env);
}

async function main(argv: string[]): Promise<number> {
  const { values, positionals } = parseFlags(argv, GLOBAL_FLAGS, false);
  if (values.version) console.log(VERSION);
  else if (values.help || positionals.length > 0) return runCommand(argv);
  else await serve(new Configuration(parseFlags(argv, GLOBAL_FLAGS, true).values, process.env));
  return EXIT.complete;
}

function reportFailure(cause: unknown): number {
  const error = ScoutError.from(cause);
  const status = exitStatusOf(error);
  console.error(`error: ${safeLine(error.message)}${status === EXIT.usage ? ` See ${NAME} --help.` : ""}`);
  return status;
}

allowSweeps();
const status = await main(process.argv.slice(2)).catch(reportFailure);
// Warnings may still be on their way into a pipe. Only `end` waits for them.
process.stderr.end(() => process.exit(status));
