// The settings that the command line and the library share, with their defaults and checks.
import { ScoutError } from "../base/errors.ts";
import { NAME, VERSION } from "../base/product.ts";
import { shortened } from "../base/urls.ts";
import { type HostAndPort, parseHostAndPort } from "../net/addresses.ts";
import { parseProxy } from "../net/proxies.ts";
import type { RenderMode } from "../schemas/fetch.ts";

/** Not imported from the schemas, because this file is loaded at start-up and they bring in zod. */
const RENDER_MODES: RenderMode[] = ["auto", "always", "never"];

export const DEFAULTS = {
  timeoutMs: 30_000,
  concurrency: 5,
  userAgent: `${NAME}/${VERSION}`,
  storeLimitMb: 2048,
  render: "auto",
} as const;

export const MAX_CONCURRENCY = 256;
export const MAX_STORE_LIMIT_MB = 2 ** 20;

export function usageError(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message, { reason: "usage" });
}

export function checkedInteger(name: string, given: string | number, least: number, most: number): number {
  const number = /^\s*\d+\s*$/.test(String(given)) ? Number(given) : Number.NaN;
  if (number >= least && number <= most) return number;
  const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
  throw usageError(`${name} takes a whole number ${range}, not "${shortened(String(given), 40)}".`);
}

export function checkedRenderMode(name: string, given: string): RenderMode {
  const mode = RENDER_MODES.find((each) => each === String(given).toLowerCase());
  if (mode) return mode;
  throw usageError(`${name} takes auto, always or never, not "${shortened(String(given), 40)}".`);
}

export function checkedUserAgent(name: string, given: string): string {
  if (/^[!-~][ -~]*$/.test(given.trim())) return given.trim();
  throw usageError(`${name} takes printable ASCII text, like mybot/1.0.`);
}

/** The value is not shown, since it may hold a password. */
export function checkedProxy(name: string, given: string): URL {
  const proxy = parseProxy(given);
  if (proxy) return proxy;
  throw usageError(`${name} takes an http:// or https:// URL. SOCKS proxies are not supported.`);
}

export function checkedHost(name: string, given: string): HostAndPort {
  const host = parseHostAndPort(given.trim());
  if (host) return host;
  throw usageError(`${name} takes a host or host:port, not "${shortened(given.replace(/^.*@/s, ""), 80)}".`);
}

/** An empty name, as from an unset variable, must not mean the current folder. */
export function checkedFolder(name: string, given: string | undefined): string | undefined {
  if (given === undefined || given.trim()) return given;
  throw usageError(`${name} is empty. Give a folder, or leave it out.`);
}
