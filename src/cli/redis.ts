import type { FrontierEntry } from "../answers/frontier.ts";
import { ScoutError } from "../base/errors.ts";
import { abortable } from "../base/waiting.ts";
import { usageError } from "../settings.ts";
import type { Entries } from "../urls/sink.ts";
import { scrapyRecord } from "./formats.ts";

/** Appends a frontier to a Redis list, one command a batch. Scrapy-Redis takes from the head, so the order holds. */
export class RedisQueue {
  /** Records that Redis has confirmed. */
  pushed = 0;
  /** Where the records go, without the password. */
  readonly name: string;
  readonly #client: Bun.RedisClient;
  readonly #key: string;
  readonly #timeoutMs: number;

  constructor(url: string, key: string, timeoutMs: number) {
    const { host, pathname } = new URL(url);
    if (!host || !/^\/?\d{0,9}$/.test(pathname))
      throw usageError("--to takes a host and a database number, like redis://localhost/0.");
    // Sending a batch again after a reconnection could push it twice.
    this.#client = new Bun.RedisClient(url, { autoReconnect: false, maxRetries: 0, connectionTimeout: timeoutMs });
    this.name = `${key} at ${host}`;
    this.#key = key;
    this.#timeoutMs = timeoutMs;
  }

  async #ask(command: Promise<unknown>, remedy: string): Promise<void> {
    try {
      await abortable(command, AbortSignal.timeout(this.#timeoutMs));
    } catch (error) {
      const message = `Redis failed (${(error as Error).message.replace(/\.$/, "")}). ${remedy}`;
      throw new ScoutError("UPSTREAM_ERROR", message, { reason: "redis" });
    }
  }

  connect(): Promise<void> {
    return this.#ask(this.#client.connect(), "Check the server, and the address, password and database in --to.");
  }

  async push(batch: Entries<FrontierEntry>, count: number): Promise<void> {
    const records = batch.entries(0, count).map((entry) => JSON.stringify(scrapyRecord(entry)));
    const remedy = `It did not confirm the next ${count} URLs. Check the server and the key, and empty the list: a new run pushes from the start.`;
    await this.#ask(this.#client.send("RPUSH", [this.#key, ...records]), remedy);
    this.pushed += count;
  }

  close(): void {
    this.#client.close();
  }
}
