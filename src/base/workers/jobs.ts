// The worker's side of a WorkerPool, and the messages between the two.

import type { Chunks } from "../bytes/chunks.ts";
import { type ErrorRecord, ScoutError } from "../errors.ts";
import { collectIfGrown } from "../memory.ts";

export type ToWorker = { id: number } & (
  | { kind: "start"; request: unknown }
  | { kind: "chunk"; chunk: Uint8Array }
  | { kind: "end" }
  | { kind: "drop" }
);

export type FromWorker = { id: number } & (
  | { kind: "read"; bytes: number }
  | { kind: "result"; result: unknown }
  | { kind: "error"; error: ErrorRecord }
);

export interface JobHandler<Request, Result> {
  run(request: Request, input: Chunks): Promise<Result>;
  /** The buffers of a result that can be handed over instead of copied. */
  buffersOf?(result: Result): ArrayBuffer[];
}

interface Inbox {
  chunks: Uint8Array[];
  state: "open" | "end" | "drop";
  wake?: () => void;
}

declare const self: Worker;

function reply(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, transfer);
}

async function* inputOf(id: number, inbox: Inbox): AsyncGenerator<Uint8Array> {
  while (inbox.state !== "drop") {
    const chunk = inbox.chunks.shift();
    if (chunk) {
      reply({ id, kind: "read", bytes: chunk.length });
      yield chunk;
    } else if (inbox.state === "end") {
      return;
    } else {
      await new Promise<void>((resolve) => {
        inbox.wake = resolve;
      });
    }
  }
  throw new Error("the job was dropped");
}

/** Call this before any top-level `await`, or the first message is lost. */
export function serveJobs<Request, Result>(handler: JobHandler<Request, Result>): void {
  const inboxes = new Map<number, Inbox>();

  async function start(id: number, request: Request): Promise<void> {
    const inbox: Inbox = { chunks: [], state: "open" };
    inboxes.set(id, inbox);
    try {
      const result = await handler.run(request, inputOf(id, inbox));
      reply({ id, kind: "result", result }, handler.buffersOf?.(result));
    } catch (error) {
      const { code, marked, details } = ScoutError.from(error);
      reply({ id, kind: "error", error: { code, message: marked, details } });
    } finally {
      inboxes.delete(id);
      collectIfGrown();
    }
  }

  self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
    if (data.kind === "start") return void start(data.id, data.request as Request);
    const inbox = inboxes.get(data.id);
    if (!inbox) return;
    if (data.kind === "chunk") inbox.chunks.push(data.chunk);
    else inbox.state = data.kind;
    inbox.wake?.();
  };
}
