// The compiled binary, run in an empty folder with a bare environment, away from its sources.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { temporaryFolder as scratchFolder } from "./folders.ts";

export const BINARY = resolve(process.env.SCOUT ?? join(import.meta.dir, "../../dist/sitemap-scout"));

if (!existsSync(BINARY)) throw new Error("There is no binary to test: run `make build` first.");

export { scratchFolder };

export async function runBinary(
  args: string[],
  options: { input?: string | Uint8Array; cwd?: string; env?: Record<string, string> } = {},
) {
  using folder = scratchFolder();
  const { input = "", cwd = folder.path, env = {} } = options;
  const child = Bun.spawn([BINARY, ...args], {
    cwd,
    env: { SITEMAP_SCOUT_STORE: join(folder.path, "store"), SITEMAP_SCOUT_RENDER: "never", ...env },
    stdin: new Blob([input as BlobPart]),
    stdout: "pipe",
    stderr: "pipe",
  });
  const [stdout, stderr, status] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, status };
}

/** An HTTP server on a free port unless one is given. Use with `await using`. */
export async function startHttpServer(args: string[] = []) {
  const folder = scratchFolder();
  const child = Bun.spawn([BINARY, "--port", "0", "--allow-private", ...args], {
    cwd: folder.path,
    env: { SITEMAP_SCOUT_STORE: join(folder.path, "store"), SITEMAP_SCOUT_RENDER: "never" },
    stderr: "pipe",
  });
  const listening = Promise.withResolvers<string>();
  let log = "";
  const logged = (async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      log += text;
      const url = /Serving MCP at (\S+)\n/.exec(log)?.[1];
      if (url) listening.resolve(url);
    }
    listening.reject(new Error(`The server ended: ${log}`));
  })();
  const url = await listening.promise;
  return {
    url,
    child,
    log: () => log,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await logged;
      folder[Symbol.dispose]();
    },
  };
}
