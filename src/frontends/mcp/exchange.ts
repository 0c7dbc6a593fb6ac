// One POST, or one line of standard input: from its arrival until its reply has been sent.
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  type ListToolsResult,
} from "@modelcontextprotocol/sdk/types.js";
import type { Lease } from "../../net/budget.ts";
import type { Admitted, Calls, Extra } from "./calls.ts";
import { isRequest, type Message } from "./messages.ts";
import type { Offer } from "./offer.ts";
import { SdkServer } from "./sdk-server.ts";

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

  /** Resolves when `end` is called, or its only request is cancelled. */
  get ended(): Promise<void> {
    return this.#ending.promise;
  }

  /** A lone request then gets no reply. One of a batch gets an error, since the others must be answered. */
  cancel(id: unknown): void {
    this.#cancellations.get(id)?.abort();
    if (this.#cancellations.has(id) && this.#cancellations.size === 1) this.end();
  }

  /** The reply has been sent, or nobody wants it. */
  end(): void {
    for (const cancellation of this.#cancellations.values()) cancellation.abort();
    void this.server.close();
    void this.#lastCall.then(() => this.#lease?.release());
    this.#ending.resolve();
  }

  /** The calls of a batch take one turn, one after another: a turn each could wait for the batch's own reply. */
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
