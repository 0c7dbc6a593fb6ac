// Reads the configuration, and starts a server or a command. Each loads only what it needs.
import { ScoutError } from "./base/errors.ts";
import { allowCollection } from "./base/memory.ts";
import { VERSION } from "./base/product.ts";
import { safeLine } from "./base/safe-text.ts";
import { Configuration, GLOBAL_FLAGS, parseFlags } from "./frontends/cli/configuration.ts";
import { EXIT, exitStatusOf, withHelpHint } from "./frontends/cli/exit.ts";

const HANDSHAKE_MS = 50;
/** For the replies of calls that ran until their deadline. */
const LAST_REPLIES_MS = 250;

/** A binary that has a JIT compiler starts with it held back. */
function endStartUp(): void {
  Bun.unsafe.setJITPolicy(1);
}

async function serve(configuration: Configuration): Promise<void> {
  const { settings, deadlineMs, headerLines } = configuration;
  const http = configuration.isOn("stdio") ? undefined : configuration.http;
  const [{ McpHandlers }, { offerOf, TOOL_NAMES }] = await Promise.all([
    import("./frontends/mcp/server.ts"),
    import("./frontends/mcp/offer.ts"),
  ]);
  const headers =
    headerLines.length > 0
      ? (await import("./net/site-headers.ts")).SiteHeaders.parse("--header", headerLines)
      : undefined;
  const handlers = new McpHandlers({ ...settings, headers }, deadlineMs, offerOf(configuration.tools(TOOL_NAMES)));
  setTimeout(endStartUp, HANDSHAKE_MS).unref();
  // Once only, so that a second signal ends the program at once.
  const stop = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  // A client that has stopped reading must not keep the program alive.
  void stop
    .then(() => Bun.sleep(deadlineMs))
    .then(() => setTimeout(() => process.exit(EXIT.complete), LAST_REPLIES_MS));
  if (http) await (await import("./frontends/mcp/http.ts")).serveHttp(handlers, http, stop);
  else await (await import("./frontends/mcp/stdio.ts")).serveStdio(handlers, stop);
}

async function runCommand(argv: string[]): Promise<number> {
  const { runCommandLine } = await import("./frontends/cli/command.ts");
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
  console.error(
    `error: ${safeLine(status === EXIT.usage ? withHelpHint(error.message, error.details.command) : error.message)}`,
  );
  return status;
}

allowCollection();
const status = await main(process.argv.slice(2)).catch(reportFailure);
// Warnings may still be on their way into a pipe. Only `end` waits for them.
process.stderr.end(() => process.exit(status));
