// The state that both transports share: the open exchanges. Nothing about a client is kept between them.
import { MIB } from "../../base/limits.ts";
import type { Settings } from "../../tools/services.ts";
import type { Calls } from "./calls.ts";
import { Exchange } from "./exchange.ts";
import type { Message } from "./messages.ts";
import type { Offer } from "./offer.ts";

/** The memory for requests whose reply has not been sent. The replies to calls count against the scheduler's budget. */
const MAX_WAITING_BYTES = 64 * MIB;
const EXCHANGE_BYTES = 32 * 1024;

export class McpHandlers {
  readonly deadlineMs: number;
  readonly #settings: Settings;
  readonly #offer: Offer;
  /** Each with the name of its client, if that is known. */
  readonly #open = new Map<Exchange, string | undefined>();
  #bytes = 0;
  #nextEnd = Promise.withResolvers<void>();
  #calls: Promise<Calls> | undefined;

  constructor(settings: Settings, deadlineMs: number, offer: Offer) {
    this.#settings = settings;
    this.deadlineMs = deadlineMs;
    this.#offer = offer;
  }

  get isFull(): boolean {
    return this.#bytes >= MAX_WAITING_BYTES;
  }

  async untilRoom(): Promise<void> {
    while (this.isFull) await this.#nextEnd.promise;
  }

  async untilAllEnded(): Promise<void> {
    while (this.#open.size > 0) await this.#nextEnd.promise;
  }

  /** `bytes` is the raw size of the messages. A cancellation among them affects only the same client's calls. */
  open(messages: Message[], bytes: number, client: string | undefined): Exchange {
    for (const message of messages) {
      if (message?.method !== "notifications/cancelled" || !client) continue;
      for (const [exchange, owner] of this.#open) if (owner === client) exchange.cancel(message.params?.requestId);
    }
    const exchange = new Exchange(messages, this.#offer, () => this.#loadCalls());
    this.#open.set(exchange, client);
    this.#bytes += bytes + EXCHANGE_BYTES;
    void exchange.ended.then(() => {
      this.#open.delete(exchange);
      this.#bytes -= bytes + EXCHANGE_BYTES;
      this.#nextEnd.resolve();
      this.#nextEnd = Promise.withResolvers();
    });
    return exchange;
  }

  /** The tools are loaded at the first call, so that start-up does not wait for them. */
  #loadCalls(): Promise<Calls> {
    const names = this.#offer.tools.map(({ name }) => name);
    this.#calls ??= import("./calls.ts").then(({ Calls }) => new Calls(this.#settings, this.deadlineMs, names));
    return this.#calls;
  }
}
