// One tab, which shows the pages of one site in turn.

import type { ScoutError } from "../../base/errors.ts";
import { abortable } from "../../base/waiting.ts";
import type { Connection } from "./connection.ts";
import { PREPARE } from "./page-scripts.ts";
import type { Snapshot } from "./snapshot.ts";

const WINDOW = { width: 1280, height: 1024 };

/** A request that the browser would have made, and holds until we answer it. */
export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; urlFragment?: string; method: string; headers: Record<string, string>; postData?: string };
}

export interface Reply {
  status: number;
  headers: Headers;
  body: Uint8Array;
}

export class Tab {
  /** Also the id of its main frame. */
  readonly id: string;
  readonly sessionId: string;
  /** Its cookies and storage. */
  readonly contextId: string;
  /** Without it, or if it gives no reply, a request fails. */
  answer: ((request: PausedRequest) => Promise<Reply | undefined>) | undefined;
  readonly #connection: Connection;
  readonly #life = new AbortController();

  private constructor(connection: Connection, id: string, sessionId: string, contextId: string) {
    this.#connection = connection;
    this.id = id;
    this.sessionId = sessionId;
    this.contextId = contextId;
  }

  static async open(connection: Connection, browserContextId: string): Promise<Tab> {
    const target = { url: "about:blank", browserContextId, newWindow: true, ...WINDOW };
    const { targetId } = await connection.send<{ targetId: string }>("Target.createTarget", target);
    const attached = await connection.send<{ sessionId: string }>("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab(connection, targetId, attached.sessionId, browserContextId);
    await Promise.all([
      tab.#send("Page.enable"),
      tab.#send("Page.addScriptToEvaluateOnNewDocument", { source: PREPARE }),
    ]);
    return tab;
  }

  /** Fires when it has crashed or been closed. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  #send<Result>(method: string, params?: object): Promise<Result> {
    return abortable(this.#connection.send<Result>(method, params, this.sessionId), this.signal);
  }

  async navigate(url: string): Promise<void> {
    await this.#send("Page.navigate", { url });
  }

  /** Whether a script gives `true`. One that fails does not. */
  async holds(expression: string): Promise<boolean> {
    const asked = this.#send<{ result: { value?: unknown } }>("Runtime.evaluate", { expression, awaitPromise: true });
    return (await asked.catch(() => this.signal.throwIfAborted()))?.result.value === true;
  }

  snapshot(): Promise<Snapshot> {
    return this.#send("DOMSnapshot.captureSnapshot", { computedStyles: ["display"] });
  }

  close(reason?: ScoutError): void {
    this.#life.abort(reason);
    this.#connection.tell("Target.closeTarget", { targetId: this.id });
  }
}
