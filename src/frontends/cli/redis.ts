import { ScoutError } from "../../base/errors.ts";
import { abortable } from "../../base/waiting.ts";
import type { FrontierEntry } from "../../schemas/frontier.ts";
import { usageError } from "../../tools/settings.ts";
import { scrapyRecord } from "./formats.ts";

/** Bun's client reads the database only from the path, so a `?db=` as redis-py accepts it is moved there. */
function addressOfDatabase(url: string): URL {
  const address = new URL(url);
  const { host, pathname, searchParams } = address;
  const [database = "0", ...others] = new Set(
    [pathname.replace(/^\/|\/$/g, ""), ...searchParams.getAll("db")].filter(Boolean),
  );
  if (!host || !/^\d{1,9}$/.test(database) || others.length > 0)
    throw usageError("--to takes a host and one database number, like redis://localhost/0.");
  if (searchParams.keys().some((name) => name !== "db"))
    throw usageError("--to takes no parameter but db. Write it like redis://user:password@localhost/0.");
  address.pathname = `/${database}`;
  address.search = "";
  return address;
}

/**
 * Appends a frontier to a Redis list, with one command for each batch. Scrapy-Redis pops from the head, so the order
 * holds.
 */
export class RedisQueue {
  /** Records that Redis has confirmed. */
  pushed = 0;
  /** Where the records go, without the password. */
  readonly name: string;
  readonly #client: Bun.RedisClient;
  readonly #key: string;
  readonly #timeoutMs: number;

  constructor(url: string, key: string, timeoutMs: number) {
    const { host, href } = addressOfDatabase(url);
    // Sending a batch again after a reconnection could push it twice.
    this.#client = new Bun.RedisClient(href, { autoReconnect: false, maxRetries: 0, connectionTimeout: timeoutMs });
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

  async push(entries: FrontierEntry[]): Promise<void> {
    const count = entries.length;
    if (count === 0) return;
    const records = entries.map((entry) => JSON.stringify(scrapyRecord(entry)));
    const remedy = `It did not confirm the next ${count} URLs. Check the server and the key, and empty the list: a new run pushes from the start.`;
    await this.#ask(this.#client.send("RPUSH", [this.#key, ...records]), remedy);
    this.pushed += count;
  }

  close(): void {
    this.#client.close();
  }
}
