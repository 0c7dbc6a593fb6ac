// The Bun process that does the work for a Node program. `bin/library.js` starts it, and asks for each piece of a call.

import { ScoutError } from "../../base/errors.ts";
import { allowCollection } from "../../base/memory.ts";
import type { Options } from "./api.ts";
import { callTool } from "./run.ts";
import { piecesOfPages, piecesOfUrls } from "./streams.ts";

/** The first message with an id opens the call. Each message but a cancellation gets one reply. */
interface Request {
  id: number;
  open?: { kind: keyof typeof CALLS; args: unknown[]; options: Options };
  cancels?: boolean;
}

async function* pieceOfAnswer(...args: Parameters<typeof callTool>): AsyncGenerator<object, void> {
  yield { entries: [await callTool(...args)] };
}

const CALLS = { urls: piecesOfUrls, pages: piecesOfPages, tool: pieceOfAnswer };

type Pieces = AsyncGenerator<object, void>;

const running = new Map<number, { pieces: Pieces; cancellation: AbortController }>();

function send(message: object): void {
  process.send?.(message);
}

function begin(id: number, { kind, args, options }: NonNullable<Request["open"]>): void {
  const cancellation = new AbortController();
  const own: Options = { ...options, signal: cancellation.signal, onWarning: (warning) => send({ id, warning }) };
  running.set(id, { pieces: (CALLS[kind] as (...args: unknown[]) => Pieces)(...args, own), cancellation });
}

/** An error loses its message in JSON. */
function sendable(piece: object): object {
  if (!("failure" in piece)) return piece;
  const { url, error } = piece.failure as { url: string; error: ScoutError };
  return { failure: { url, error: error.toRecord() } };
}

async function serve({ id, open, cancels }: Request): Promise<void> {
  try {
    if (open) begin(id, open);
    const call = running.get(id);
    if (!call) return;
    if (cancels) {
      running.delete(id);
      call.cancellation.abort();
      await call.pieces.return();
      return;
    }
    const { done, value } = await call.pieces.next();
    if (done) running.delete(id);
    send({ id, piece: done ? undefined : sendable(value) });
  } catch (error) {
    running.delete(id);
    send({ id, error: ScoutError.from(error).toRecord() });
  }
}

allowCollection();
process.on("message", (request) => serve(request as Request));
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole process group, and whether to stop is for the program to decide.
process.on("SIGINT", () => {});
