// Real MCP clients, connected to the compiled binary.
import * as next from "@modelcontextprotocol/client";
import * as nextStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { BINARY, scratchFolder, startHttpServer } from "./binary.ts";
import type { Json } from "./scout.ts";

const LIBRARIES = {
  sdk: { Client, Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport },
  client: { Client: next.Client, Stdio: nextStdio.StdioClientTransport, Http: next.StreamableHTTPClientTransport },
};

export type Library = keyof typeof LIBRARIES;
export type Transport = "stdio" | "http";

/** Use with `await using`. */
export async function connect(library: Library, transport: Transport, flags = ["--allow-private"]) {
  const { Client, Stdio, Http } = LIBRARIES[library];
  const folder = scratchFolder();
  const server = transport === "http" ? await startHttpServer(flags) : undefined;
  const client: Json = new Client({ name: "tests", version: "1" });
  await client.connect(
    server
      ? new Http(new URL(server.url))
      : new Stdio({
          command: BINARY,
          args: ["--stdio", "--store", "store", "--render", "never", ...flags],
          cwd: folder.path,
          stderr: "ignore",
        }),
  );
  return {
    client,
    call(name: string, args: object, options?: object): Promise<Json> {
      const params = { name, arguments: args };
      return library === "sdk" ? client.callTool(params, undefined, options) : client.callTool(params, options);
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      await server?.[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

export const toolCall = (name: string, args: object, _meta?: object) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name, arguments: args, _meta },
});

export function post(
  url: string,
  body: object | string,
  { headers, signal }: { headers?: object; signal?: AbortSignal } = {},
) {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  });
}
