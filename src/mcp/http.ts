// MCP over Streamable HTTP, without state: one server and one transport for each POST.
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { ScoutError } from "../base/errors.ts";
import { MIB } from "../base/limits.ts";
import { VERSION } from "../base/product.ts";
import { firstBytes } from "../bytes/chunks.ts";
import { isLoopbackHost, withoutBrackets } from "../net/addresses.ts";
import { hasToken, isForeign } from "./access.ts";
import type { McpHandlers } from "./server.ts";

const MAX_REQUEST_BYTES = MIB;
const MAX_RUNNING_CALLS = 64;
const SERVER_ERROR = -32000;
/** Clients repeat this header. Nothing is kept under it: it only tells whose request a cancellation means. */
const CLIENT_HEADER = "mcp-session-id";

export interface HttpOptions {
  host: string;
  port: number;
  token?: string;
}

type Message = {
  id?: unknown;
  method?: string;
  params?: { requestId?: unknown; _meta?: { progressToken?: unknown } };
} | null;

function refuse(status: number, message: string, headers?: HeadersInit, code: number = SERVER_ERROR): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}

async function readMessages(request: Request): Promise<{ body: unknown } | Response> {
  try {
    const bytes = request.body ? await firstBytes(request.body, MAX_REQUEST_BYTES + 1) : Buffer.alloc(0);
    if (bytes.length > MAX_REQUEST_BYTES)
      return refuse(413, `The request is larger than the limit of ${MAX_REQUEST_BYTES / MIB} MiB.`);
    return { body: JSON.parse(bytes.toString()) };
  } catch {
    return refuse(400, "The request is not JSON.", undefined, ErrorCode.ParseError);
  }
}

function nameOfCall(request: Request, id: unknown): string | undefined {
  const client = request.headers.get(CLIENT_HEADER);
  return client ? JSON.stringify([client, id]) : undefined;
}

async function answer(request: Request, body: unknown, handlers: McpHandlers): Promise<Response> {
  const messages = [body].flat() as Message[];
  const calls = messages.filter((message) => message?.method === "tools/call" || message?.method === "prompts/get");
  if (calls.length > 0 && handlers.runningCalls + calls.length > MAX_RUNNING_CALLS) {
    return refuse(429, `The limit of ${MAX_RUNNING_CALLS} running calls is reached. Try again shortly.`, {
      "retry-after": "1",
    });
  }
  for (const message of messages) {
    const name = message?.method === "notifications/cancelled" && nameOfCall(request, message.params?.requestId);
    if (name) handlers.cancel(name);
  }
  // An event stream is needed only to carry progress.
  const wantsProgress = calls.some((message) => message?.params?._meta?.progressToken !== undefined);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
  const server = handlers.createServer(calls.length === 1 ? nameOfCall(request, calls[0]?.id) : undefined);
  await server.connect(transport);
  if (request.signal.aborted) return new Response(null);
  const cancelled = Promise.withResolvers<Response>();
  server.onclose = (): void => cancelled.resolve(new Response(null, { status: 202 }));
  request.signal.addEventListener("abort", () => server.close());
  const response = await Promise.race([transport.handleRequest(request, { parsedBody: body }), cancelled.promise]);
  if (messages[0]?.method === "initialize") response.headers.set(CLIENT_HEADER, crypto.randomUUID());
  return response;
}

function listen(handlers: McpHandlers, { host, port, token }: HttpOptions): Bun.Server<undefined> {
  const isOnLoopback = isLoopbackHost(host);
  return Bun.serve({
    hostname: withoutBrackets(host),
    port,
    development: false,
    reusePort: false,
    async fetch(request, server): Promise<Response> {
      if (isForeign(request, isOnLoopback)) return refuse(403, "The request's Host or Origin is not this server's.");
      const path = URL.parse(request.url, "http://localhost")?.pathname;
      if (path === "/health") return Response.json({ status: "healthy", version: VERSION });
      if (path !== "/mcp" && path !== "/mcp/") return refuse(404, "Nothing is here. MCP is served at POST /mcp.");
      if (token && !hasToken(request, token))
        return refuse(401, "Send the token as Authorization: Bearer.", { "www-authenticate": "Bearer" });
      if (request.method !== "POST")
        return refuse(405, "The server keeps no sessions, so it takes only POST.", { allow: "POST" });
      const read = await readMessages(request);
      if (read instanceof Response) return read;
      // A call may be quiet until its deadline, far longer than the server's idle time-out.
      server.timeout(request, 0);
      return answer(request, read.body, handlers);
    },
  });
}

/** Serves until `stop` resolves, and then lets running calls answer. */
export async function serveHttp(handlers: McpHandlers, options: HttpOptions, stop: Promise<unknown>): Promise<void> {
  let server: Bun.Server<undefined>;
  try {
    server = listen(handlers, options);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).message;
    throw new ScoutError(
      "UPSTREAM_ERROR",
      `Cannot listen on ${options.host}:${options.port} (${cause}). Choose another --port or --host.`,
    );
  }
  console.error(`Serving MCP at ${server.url}mcp`);
  await stop;
  await server.stop();
}
