// MCP on Bun's own standard streams. Loading Node's, as the SDK's transport does, adds a third to start-up.
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { MIB } from "../../base/limits.ts";
import { errorReply, faultOfBatch, isRequest, messagesIn } from "./messages.ts";
import type { McpHandlers } from "./server.ts";

const MAX_LINE_BYTES = 10 * MIB;
const LINE_FEED = 10;
const CLIENT = "stdio";

/** A line over the limit is truncated, so it fails to parse as JSON. */
async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      pieces = [];
      bytes = 0;
      chunk = chunk.subarray(end + 1);
    }
    bytes += chunk.length;
    if (bytes <= MAX_LINE_BYTES) pieces.push(Buffer.from(chunk));
  }
  yield Buffer.concat(pieces).toString();
}

class StdioServer {
  /** Resolves when standard output fails, which means that the client is gone. */
  readonly clientLeft = Promise.withResolvers<unknown>();
  isListening = true;
  readonly #handlers: McpHandlers;
  readonly #output = Bun.stdout.writer();
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(handlers: McpHandlers) {
    this.#handlers = handlers;
  }

  /** Resolves at the end of standard input. Reading pauses while too many requests are waiting. */
  async listen(): Promise<void> {
    for await (const line of linesOf(Bun.stdin.stream())) {
      await this.#handlers.untilRoom();
      if (!this.isListening) return;
      if (line.trim()) await this.#receive(line.trim());
    }
  }

  /** Resolves once the client has read the reply. */
  #write(reply: unknown): Promise<unknown> {
    const write = (): Promise<unknown> =>
      Promise.all([this.#output.write(`${JSON.stringify(reply)}\n`), this.#output.flush()]);
    this.#lastWrite = this.#lastWrite.then(write).catch(this.clientLeft.resolve);
    return this.#lastWrite;
  }

  async #receive(line: string): Promise<unknown> {
    let body: unknown;
    try {
      body = JSON.parse(line);
    } catch {
      return console.error("A line of input was no JSON, and was dropped.");
    }
    const messages = messagesIn(body);
    const fault = faultOfBatch(messages);
    if (fault) return this.#write(errorReply(ErrorCode.InvalidRequest, fault));
    const valid = messages.filter((message) => JSONRPCMessageSchema.safeParse(message).success);
    const replies = messages
      .filter((message) => !valid.includes(message) && (message?.id !== undefined || !message?.method))
      .map((message) => errorReply(ErrorCode.InvalidRequest, "This is no JSON-RPC 2.0 request.", message?.id));
    const expected = replies.length + valid.filter(isRequest).length;
    const exchange = this.#handlers.open(valid, line.length, CLIENT);
    const endIfAnswered = async (): Promise<void> => {
      if (replies.length < expected) return;
      if (expected > 0) await this.#write(Array.isArray(body) ? replies : replies[0]);
      exchange.end();
    };
    const transport: Transport = {
      start: async () => {},
      close: async () => transport.onclose?.(),
      send: async (message) => {
        if (!("id" in message)) return void this.#write(message);
        replies.push(message);
        await endIfAnswered();
      },
    };
    await exchange.server.connect(transport);
    void endIfAnswered();
    for (const message of valid) transport.onmessage?.(message as JSONRPCMessage);
  }
}

/** Serves until standard input ends or `stop` resolves, and then lets running calls answer. */
export async function serveStdio(handlers: McpHandlers, stop: Promise<unknown>): Promise<void> {
  const server = new StdioServer(handlers);
  const clientLeft = server.clientLeft.promise;
  await Promise.race([server.listen(), stop, clientLeft]);
  // Otherwise a busy client would keep the program from ending.
  server.isListening = false;
  await Promise.race([handlers.untilAllEnded(), clientLeft]);
}
