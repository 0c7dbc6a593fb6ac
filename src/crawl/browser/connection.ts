// The DevTools protocol over a pair of pipes: each message is JSON, ended by a zero byte.
// https://chromedevtools.github.io/devtools-protocol/

import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";

interface Message {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** Emits each of the browser's events under its name, with its parameters and its session, and `close` at the end. */
export class Connection extends EventEmitter {
  isClosed = false;
  readonly #output: Writable;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown> & { sessionId?: string }>();
  #unended: Buffer[] = [];
  #lastId = 0;

  constructor(output: Writable, input: Readable) {
    super();
    this.#output = output;
    output.on("error", () => this.close());
    input.on("data", (chunk: Buffer) => this.#take(chunk));
    input.on("error", () => this.close()).on("close", () => this.close());
    this.on("Target.detachedFromTarget", ({ sessionId }: { sessionId: string }) => this.#giveUp(sessionId));
  }

  /** Without a session, the command is for the browser as a whole. */
  send<Result = unknown>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.isClosed) return Promise.reject(new Error("the browser has ended"));
    const [id, reply] = [++this.#lastId, Promise.withResolvers<unknown>()];
    this.#waiting.set(id, { ...reply, sessionId });
    this.#output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return reply.promise as Promise<Result>;
  }

  /** For a command that fails only if its request or its tab is gone already. */
  tell(method: string, params: object = {}, sessionId?: string): void {
    this.send(method, params, sessionId).catch(() => {});
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.emit("close");
    this.#giveUp();
  }

  /** On the replies of one session, or of all. */
  #giveUp(sessionId?: string): void {
    for (const [id, reply] of this.#waiting) {
      if (sessionId !== undefined && reply.sessionId !== sessionId) continue;
      this.#waiting.delete(id);
      reply.reject(new Error("the tab has closed"));
    }
  }

  #take(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      const text = Buffer.concat([...this.#unended, chunk.subarray(start, end)]).toString();
      [this.#unended, start] = [[], end + 1];
      this.#dispatch(JSON.parse(text));
    }
    if (start < chunk.length) this.#unended.push(chunk.subarray(start));
  }

  #dispatch({ id = 0, result, error, method, params, sessionId }: Message): void {
    if (method) this.emit(method, params, sessionId);
    const reply = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reply?.reject(new Error(error.message));
    else reply?.resolve(result);
  }
}
