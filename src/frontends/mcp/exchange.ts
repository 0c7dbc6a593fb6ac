// One POST, or one line of standard input: from its arrival until its reply has been sent.

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  type ListToolsResult,
  McpError,
  RequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import { NAME, VERSION } from "../../base/product.ts";
import type { Lease } from "../../net/budget.ts";
import type { Admitted, Calls, Extra } from "./calls.ts";
import { isRequest, type Message } from "./messages.ts";
import type { Offer } from "./offer.ts";

/** The SDK's validator takes 2 ms to create, and is only used for elicitation, which we never do. */
const NO_VALIDATOR = {
  getValidator(): never {
    throw new Error("this server does not elicit");
  },
};

/** For each kind of request, a schema that accepts any parameters, so that our own check reports the error. */
const LENIENT = new Map<z.ZodObject, z.ZodObject>();

function checked(schema: z.ZodObject, request: unknown): unknown {
  const { data, error } = schema.safeParse(request);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new McpError(ErrorCode.InvalidParams, `${path.join(".")}: ${message}.`);
}

/** The SDK's low-level server, changed to report a bad parameter in one line instead of zod's whole report. */
class SdkServer extends Server {
  constructor(instructions: string) {
    const capabilities = { tools: {}, prompts: {} };
    super({ name: NAME, version: VERSION }, { capabilities, instructions, jsonSchemaValidator: NO_VALIDATOR });
  }

  override setRequestHandler<Schema extends Parameters<Server["setRequestHandler"]>[0]>(
    ...[given, handler]: Parameters<typeof Server.prototype.setRequestHandler<Schema>>
  ): void {
    const schema = given as unknown as z.ZodObject;
    const lenient = LENIENT.get(schema) ?? RequestSchema.extend({ method: schema.shape.method });
    LENIENT.set(schema, lenient);
    const handle: typeof handler = (request, extra) => handler(checked(schema, request) as never, extra);
    if (schema === (CallToolRequestSchema as z.ZodObject)) {
      // The SDK validates a registered tool-call handler's requests before we can, but not those of the fallback.
      this.fallbackRequestHandler = async (request, extra) => {
        if (request.method === "tools/call") return handle(request as never, extra);
        throw new McpError(ErrorCode.MethodNotFound, "Method not found");
      };
    } else {
      super.setRequestHandler(lenient, handle as never);
    }
  }
}

export class Exchange {
  /** Connect it to a transport that carries the messages. */
  readonly server: SdkServer;
  readonly #ending = Promise.withResolvers<void>();
  readonly #loadCalls: () => Promise<Calls>;
  /** By the id of each request. */
  readonly #cancellations = new Map<unknown, AbortController>();
  #lease: Lease | undefined;
  #replyBytes = 0;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(messages: Message[], { instructions, tools, prompts }: Offer, loadCalls: () => Promise<Calls>) {
    this.#loadCalls = loadCalls;
    for (const message of messages.filter(isRequest)) this.#cancellations.set(message?.id, new AbortController());
    this.server = new SdkServer(instructions);
    this.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }) as ListToolsResult);
    this.server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts }));
    this.server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
      this.#onceAdmitted(params.arguments, extra, (calls, admitted) =>
        calls.callTool(params.name, params.arguments, admitted),
      ),
    );
    this.server.setRequestHandler(GetPromptRequestSchema, ({ params }, extra) =>
      this.#onceAdmitted(params.arguments, extra, (calls, admitted) =>
        calls.getPrompt(params.name, params.arguments, admitted),
      ),
    );
  }

  /** Resolves when `end` is called, or when the only request is cancelled. */
  get ended(): Promise<void> {
    return this.#ending.promise;
  }

  /** A cancelled lone request gets no reply. One in a batch gets an error, since the others must still be answered. */
  cancel(id: unknown): void {
    this.#cancellations.get(id)?.abort();
    if (this.#cancellations.has(id) && this.#cancellations.size === 1) this.end();
  }

  /** Call this when the reply has been sent, or is no longer wanted. */
  end(): void {
    for (const cancellation of this.#cancellations.values()) cancellation.abort();
    void this.server.close();
    void this.#lastCall.then(() => this.#lease?.release());
    this.#ending.resolve();
  }

  /**
   * The calls of a batch run in turn under one lease. With a lease each, one could wait forever for the memory that the
   * batch's own unsent reply holds.
   */
  #onceAdmitted<T>(
    args: Record<string, unknown> | undefined,
    extra: Extra,
    work: (calls: Calls, admitted: Admitted) => Promise<T>,
  ): Promise<T> {
    const { signal } = this.#cancellations.get(extra.requestId) as AbortController;
    const hold = (bytes: number): void => {
      this.#replyBytes += bytes;
      this.#lease?.resize(this.#replyBytes);
    };
    const result = this.#lastCall.then(this.#loadCalls).then(async (calls) => {
      signal.throwIfAborted();
      this.#lease ??= await calls.admit(args, signal);
      return work(calls, { ...extra, signal, hold });
    });
    this.#lastCall = result.then(
      () => {},
      () => {},
    );
    return result;
  }
}
