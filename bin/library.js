// The library under Node. The work is done by src/frontends/library/host.ts, in one Bun process that all calls share, as
// they share each host's limits. The types and their comments are in src/frontends/library/api.ts.
import { startBun, whyNotStarted } from "./bun.js";

/** Starting takes a moment, so the process waits this long for another call. It never keeps the program alive. */
const IDLE_MS = 10_000;

export class ScoutError extends Error {
  name = "ScoutError";

  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

const errorFrom = ({ code, message, details }) => new ScoutError(code, message, details);

class Host {
  /** Why it serves no more calls. */
  error;
  #child = startBun("frontends/library/host.ts", [], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    windowsHide: true,
  });
  /** What takes the messages of each call. */
  #listeners = new Map();
  #lastId = 0;
  #awaited = 0;
  #idleTimer;

  constructor() {
    this.#child.on("message", (message) => this.#listeners.get(message.id)?.(message));
    this.#child.on("error", (error) => this.#fail(whyNotStarted(error)));
    this.#child.on("exit", (status, signal) =>
      this.#fail(`The library's Bun process ended (${signal ?? `status ${status}`}). Call again.`),
    );
    this.#child.channel?.unref?.();
  }

  #fail(message) {
    this.error ??= { code: "INTERNAL_ERROR", message, details: { reason: "worker_died" } };
    for (const listener of this.#listeners.values()) listener({ error: this.error });
  }

  /** Only a reply that is awaited keeps the program alive, so a stream may be left unfinished. */
  #countAwaited(change) {
    this.#awaited += change;
    if (this.#awaited > 0) this.#child.ref();
    else this.#child.unref();
  }

  /** A message is lost only if the process has ended, and its exit tells of that. */
  #send(message) {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #stop() {
    this.#fail("The library's Bun process was idle.");
    if (this.#child.connected) this.#child.disconnect();
  }

  async *pieces(open, { signal, onWarning }) {
    const id = ++this.#lastId;
    let reply;
    /** What has ended the call on this side, kept for its next turn. */
    let ending;
    const end = (reason) => {
      ending ??= { reason };
      reply?.reject(ending.reason);
      this.#send({ id, cancels: true });
    };
    const onAbort = () => end(signal.reason);
    const ask = (message) =>
      new Promise((resolve, reject) => {
        this.#countAwaited(1);
        reply = { resolve, reject };
        if (ending) reject(ending.reason);
        else this.#send(message);
      }).finally(() => this.#countAwaited(-1));
    this.#listeners.set(id, ({ warning, error, piece }) => {
      try {
        if (error) throw errorFrom(error);
        if (warning === undefined) reply.resolve(piece);
        else onWarning?.(warning);
      } catch (reason) {
        end(reason);
      }
    });
    clearTimeout(this.#idleTimer);
    try {
      signal?.addEventListener("abort", onAbort);
      for (let piece = await ask({ id, open }); piece; piece = await ask({ id })) yield piece;
    } finally {
      end();
      signal?.removeEventListener("abort", onAbort);
      this.#listeners.delete(id);
      if (this.#listeners.size === 0) this.#idleTimer = setTimeout(() => this.#stop(), IDLE_MS).unref();
    }
  }
}

let current;

/** Relative paths and the environment mean what they do at the time of the call, as they would under Bun. */
function host() {
  const surroundings = JSON.stringify([process.cwd(), process.env]);
  if (current?.surroundings !== surroundings || current.host.error) current = { surroundings, host: new Host() };
  return current.host;
}

/** JSON would drop these, or turn them into null, which stands for the default. */
function sendable(key, value) {
  if (typeof value === "function") return true;
  if (value instanceof Headers) return Object.fromEntries(value);
  if (key === "signal") return undefined;
  return typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value;
}

async function* batchesOf(kind, args, options) {
  options.signal?.throwIfAborted();
  const open = JSON.parse(JSON.stringify({ kind, args, options }, sendable));
  for await (const { entries, failure, meta } of host().pieces(open, options)) {
    if (entries) yield entries;
    else if (failure) await options.onFailure?.({ url: failure.url, error: errorFrom(failure.error) });
    else await options.onEnd?.(meta);
  }
}

async function* entriesOf(kind, url, options) {
  for await (const batch of batchesOf(kind, [url], options)) {
    for (const entry of batch) {
      options.signal?.throwIfAborted();
      yield entry;
    }
  }
}

async function allOf(kind, args, options) {
  const batches = [];
  for await (const batch of batchesOf(kind, args, options)) batches.push(batch);
  return batches.flat();
}

export function streamUrls(sitemapUrl, options = {}) {
  return entriesOf("urls", sitemapUrl, options);
}

export function listUrls(sitemapUrl, options = {}) {
  return allOf("urls", [sitemapUrl], options);
}

export function streamPages(url, options = {}) {
  return entriesOf("pages", url, options);
}

export async function callTool(name, args, options = {}) {
  return (await allOf("tool", [name, args], options))[0];
}
