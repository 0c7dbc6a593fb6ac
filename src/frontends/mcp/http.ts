// MCP over Streamable HTTP, without state: one server and one transport for each POST.

import { timingSafeEqual } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { firstBytes } from "../../base/bytes/chunks.ts";
import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";
import { VERSION } from "../../base/product.ts";
import { isLoopbackHost, withoutBrackets } from "../../net/addresses.ts";
import { errorReply, faultOfBatch, isCall, messagesIn } from "./messages.ts";
import { PIECE_BYTES, pacedByClient } from "./paced-body.ts";
import type { McpHandlers } from "./server.ts";

function digest(text: string): Buffer {
  return Bun.CryptoHasher.hash("sha256", text);
}

function hasToken(request: Request, token: string): boolean {
  const given = /^Bearer\s+(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
  return timingSafeEqual(digest(given), digest(token));
}

/** Stops web pages from using the server. It checks Origin, and on loopback also Host, which reveals DNS rebinding. */
export function isForeign(request: Request, isOnLoopback: boolean): boolean {
  const host = URL.parse(`http://${request.headers.get("host")}`);
  const header = request.headers.get("origin");
  const origin = header === null ? undefined : URL.parse(header);
  if (!isOnLoopback) return origin !== undefined && origin?.host !== host?.host;
  return !isLoopbackHost(host?.hostname ?? "") || (origin !== undefined && !isLoopbackHost(origin?.hostname ?? ""));
}

const MAX_REQUEST_BYTES = MIB;
/** A client that reads nothing of its reply for this long is disconnected, since other calls wait for that memory. */
const STALL_SECONDS = 20;
const SERVER_ERROR = -32000;
/** Clients echo this header. No state is kept under it: it only tells whose request a cancellation refers to. */
const CLIENT_HEADER = "mcp-session-id";

export interface HttpOptions {
  host: string;
  port: number;
  token?: string;
}

interface Post {
  body: unknown;
  bytes: number;
}

function refuse(status: number, message: string, headers?: HeadersInit, code: number = SERVER_ERROR): Response {
  return Response.json(errorReply(code, message), { status, headers });
}

async function readMessages(request: Request): Promise<Post | Response> {
  try {
    const bytes = request.body ? await firstBytes(request.body, MAX_REQUEST_BYTES + 1) : Buffer.alloc(0);
    if (bytes.length > MAX_REQUEST_BYTES)
      return refuse(413, `The request is larger than the limit of ${MAX_REQUEST_BYTES / MIB} MiB.`);
    return { body: JSON.parse(bytes.toString()), bytes: bytes.length };
  } catch {
    return refuse(400, "The request is not JSON.", undefined, ErrorCode.ParseError);
  }
}

/** A POST must get JSON or a stream, but a cancelled request should get no reply. So it gets an empty stream. */
function noReply(): Response {
  return new Response(": cancelled\n\n", { headers: { "content-type": "text/event-stream" } });
}

/** The SDK answers a batch of one request with a bare reply, so this wraps it in an array again. */
async function jsonOf(response: Response, isBatch: boolean): Promise<Blob> {
  const json = await response.blob();
  const isBare = isBatch && response.ok && (await json.slice(0, 1).text()) === "{";
  return isBare ? new Blob(["[", json, "]"]) : json;
}

async function answer(
  request: Request,
  post: Post,
  handlers: McpHandlers,
  http: Bun.Server<undefined>,
): Promise<Response> {
  const messages = messagesIn(post.body);
  const isBatch = Array.isArray(post.body);
  const fault = faultOfBatch(messages);
  if (fault) return refuse(400, fault, undefined, ErrorCode.InvalidRequest);
  const calls = messages.filter(isCall);
  if (calls.length > 0 && handlers.isFull)
    return refuse(429, "The queue of waiting calls is full. Try again shortly.", { "retry-after": "1" });
  if (request.signal.aborted) return noReply();
  const exchange = handlers.open(messages, post.bytes, request.headers.get(CLIENT_HEADER) ?? undefined);
  request.signal.addEventListener("abort", () => exchange.end());
  // An event stream is needed only to carry progress.
  const wantsProgress = calls.some((message) => message?.params?._meta?.progressToken !== undefined);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
  await exchange.server.connect(transport);
  const replying = transport.handleRequest(request, { parsedBody: isBatch ? messages : messages[0] });
  const response = await Promise.race([replying, exchange.ended.then(noReply)]);
  if (messages[0]?.method === "initialize") response.headers.set(CLIENT_HEADER, crypto.randomUUID());
  const json = wantsProgress ? undefined : await jsonOf(response, isBatch);
  if (json && json.size <= PIECE_BYTES) {
    exchange.end();
    return new Response(json.size > 0 ? json : null, response);
  }
  const body = pacedByClient(json?.stream() ?? (response.body as ReadableStream<Uint8Array>), {
    onWaiting: (isForClient) => http.timeout(request, isForClient ? STALL_SECONDS : 0),
    onEnd: () => exchange.end(),
  });
  return new Response(body, response);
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
      return answer(request, read, handlers, server);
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
