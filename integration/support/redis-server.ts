import { scratchFolder } from "../../test/support/binary.ts";
import { freePort } from "../../test/support/ports.ts";
import { waitFor } from "./run.ts";

/** A Redis of the test's own, which saves nothing. Use with `await using`. */
export async function startRedis(password?: string) {
  if (!Bun.which("redis-server"))
    throw new Error("These tests need redis-server on the PATH. Debian's package has that name.");
  const [folder, port] = [scratchFolder(), freePort()];
  const settings = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--requirepass", password ?? ""];
  const server = Bun.spawn(["redis-server", ...settings], { cwd: folder.path });
  await waitFor(server.stdout, /Ready to accept connections/);
  const url = `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}/2`;
  const client = new Bun.RedisClient(url, { autoReconnect: false });
  return {
    url,
    server,
    client,
    async [Symbol.asyncDispose]() {
      client.close();
      server.kill("SIGKILL");
      await server.exited;
      folder[Symbol.dispose]();
    },
  };
}
