// A running browser. It opens tabs, hands each request to the tab that made it, and keeps within its memory.

import type { Connection } from "./connection.ts";
import { crashed, MAX_MEMORY_BYTES, overLimit } from "./failures.ts";
import type { BrowserProcess, BrowserSettings } from "./launch.ts";
import { launch } from "./launch.ts";
import { processSizes } from "./memory.ts";
import type { PausedRequest, Reply } from "./tab.ts";
import { Tab } from "./tab.ts";

const MEMORY_CHECK_MS = 400;
/** A frame's first request may be told of before the frame is. */
const FRAME_WAIT_MS = 100;

function fulfilment({ status, headers, body }: Reply): object {
  return {
    responseCode: status,
    // The browser refuses a status that it has no phrase for.
    responsePhrase: "Relayed",
    responseHeaders: [...headers].map(([name, value]) => ({ name, value })),
    body: Buffer.from(body.buffer, body.byteOffset, body.length).toString("base64"),
  };
}

export class Browser {
  readonly #process: BrowserProcess;
  readonly #connection: Connection;
  /** By their sessions. */
  readonly #tabs = new Map<string, Tab>();
  readonly #frames = new Map<string, Tab>();
  /** By site and caller. One lasts while it has a tab. */
  readonly #contexts = new Map<string, { id: Promise<string>; tabs: number }>();
  /** When a process was last killed for its size, which the browser tells as any other crash. */
  #killedAt = Number.NEGATIVE_INFINITY;

  private constructor(process: BrowserProcess) {
    this.#process = process;
    const { connection } = process;
    this.#connection = connection;
    const watch = setInterval(() => this.#checkMemory().catch(() => {}), MEMORY_CHECK_MS).unref();
    connection
      .on("Fetch.requestPaused", (request: PausedRequest) => this.#relay(request))
      .on("Page.frameAttached", ({ frameId }: { frameId: string }, session: string) => {
        const tab = this.#tabs.get(session);
        if (tab) this.#frames.set(frameId, tab);
      })
      .on("Page.frameDetached", ({ frameId }: { frameId: string }) => this.#frames.delete(frameId))
      .on("Page.javascriptDialogOpening", ({ type }: { type: string }, session: string) =>
        connection.tell("Page.handleJavaScriptDialog", { accept: type === "beforeunload" }, session),
      )
      .on("Inspector.targetCrashed", (_, session: string) => this.#lose(this.#tabs.get(session)))
      .on("Target.detachedFromTarget", ({ sessionId }: { sessionId: string }) => this.#lose(this.#tabs.get(sessionId)))
      .on("close", () => {
        clearInterval(watch);
        for (const tab of this.#tabs.values()) this.#lose(tab);
      });
  }

  static async start(settings: BrowserSettings): Promise<Browser> {
    const browser = new Browser(await launch(settings));
    // On the browser's own session, this also covers workers and frames.
    await browser.#connection.send("Fetch.enable");
    return browser;
  }

  get hasEnded(): boolean {
    return this.#connection.isClosed;
  }

  /** Only tabs with the same key share cookies and storage. */
  async openTab(key: string): Promise<Tab> {
    const context = this.#contexts.getOrInsertComputed(key, () => ({ id: this.#newContext(), tabs: 0 }));
    context.tabs++;
    const tab = await Tab.open(this.#connection, await context.id);
    this.#tabs.set(tab.sessionId, tab);
    this.#frames.set(tab.id, tab);
    tab.signal.addEventListener("abort", () => {
      this.#tabs.delete(tab.sessionId);
      for (const [id, owner] of this.#frames) if (owner === tab) this.#frames.delete(id);
      if (--context.tabs > 0) return;
      this.#contexts.delete(key);
      this.#connection.tell("Target.disposeBrowserContext", { browserContextId: tab.contextId });
    });
    return tab;
  }

  close(): void {
    this.#connection.close();
  }

  async #newContext(): Promise<string> {
    const context = await this.#connection.send<{ browserContextId: string }>("Target.createBrowserContext");
    await this.#connection.send("Browser.setDownloadBehavior", { behavior: "deny", ...context });
    return context.browserContextId;
  }

  #lose(tab: Tab | undefined): void {
    const wasKilled = performance.now() - this.#killedAt < 5 * MEMORY_CHECK_MS;
    tab?.close(wasKilled ? overLimit(`${MAX_MEMORY_BYTES / 1e9} GB of memory`) : crashed());
  }

  /** No request is ever let through: it gets our reply, or fails. That of a service worker has no tab. */
  async #relay(request: PausedRequest): Promise<void> {
    const { requestId, frameId } = request;
    if (!this.#frames.has(frameId)) await new Promise((done) => setTimeout(done, FRAME_WAIT_MS));
    const reply = await this.#frames.get(frameId)?.answer?.(request);
    // With any other reason, a refused navigation would put an error page in the place of the page.
    const fail = (): void => this.#connection.tell("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    if (reply) this.#connection.send("Fetch.fulfillRequest", { requestId, ...fulfilment(reply) }).catch(fail);
    else fail();
  }

  async #checkMemory(): Promise<void> {
    const sizes = await processSizes(this.#process);
    if (sizes.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_MEMORY_BYTES) return;
    // A process takes a moment to give its memory back.
    if (performance.now() - this.#killedAt < 2 * MEMORY_CHECK_MS) return;
    this.#killedAt = performance.now();
    if (sizes[0].isRenderer) process.kill(sizes[0].pid, "SIGKILL");
    else this.close();
  }
}
