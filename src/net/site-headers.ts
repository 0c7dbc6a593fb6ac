// Headers that a user gives for a site. They may hold secrets, so no message shows any part of one but its name.

import { ScoutError } from "../base/errors.ts";
import { originOf, siteOf } from "../base/urls.ts";
import { type HostAndPort, isAtHost, parseHostAndPort } from "./addresses.ts";
import { parseTarget, type Target } from "./target.ts";

const LINE = /^(?:((?:https?:\/\/)?(?:\[[^\]]*\]|[^\s:=]+)(?::\d+)?\/?)=)?([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;
/** They would change where a request goes, or what its answer means. */
const RESERVED = /^(?:host|connection|upgrade|expect|te|transfer-encoding|content-length|range|if-.*|proxy-.*)$/;
const TWINS = ["http://", "https://", "http://www.", "https://www."];

interface SiteHeader {
  /** Absent for a header that goes to the targets' origins. */
  host?: HostAndPort;
  name: string;
  value: string;
}

function usageError(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message, { reason: "usage" });
}

function parseLine(option: string, line: string): SiteHeader {
  const [, where, written, rest] = LINE.exec(line.trim()) ?? [];
  const host = where === undefined ? undefined : parseHostAndPort(where);
  if (!written || (where && !host)) throw usageError(`${option} takes 'Name: value', or 'HOST[:PORT]=Name: value'.`);
  const name = written.toLowerCase();
  const value = rest.trim();
  if (RESERVED.test(name)) throw usageError(`${option} cannot set ${name}, which each request sets for itself.`);
  if (value === "") throw usageError(`${option} was given no value for ${name}. If a variable holds it, is that set?`);
  if (/[^\t -~]/.test(value)) throw usageError(`${option} takes one line of printable ASCII as the value of ${name}.`);
  return { host, name, value };
}

/** A target's origin. An invalid target has none; it is reported later, when it is read. */
function originsOf(target: string): string[] {
  try {
    return [new URL(parseTarget(target).url).origin];
  } catch {
    return [];
  }
}

export class SiteHeaders {
  static readonly NONE = new SiteHeaders([], []);
  readonly #headers: readonly SiteHeader[];
  readonly #origins: ReadonlySet<string>;

  private constructor(headers: readonly SiteHeader[], origins: readonly string[]) {
    this.#headers = headers;
    this.#origins = new Set(origins);
  }

  /**
   * A header without a host goes to the origins of `targets`. A server has no targets, so its headers must name a host.
   */
  static parse(option: string, lines: readonly string[], targets?: readonly string[]): SiteHeaders {
    if (lines.length === 0) return SiteHeaders.NONE;
    const headers = lines.map((line) => parseLine(option, line));
    if (!targets && headers.some(({ host }) => !host)) {
      throw usageError(`A server reads any site, so ${option} must name the host: 'HOST[:PORT]=Name: value'.`);
    }
    return new SiteHeaders(headers, targets?.flatMap(originsOf) ?? []);
  }

  /** The headers to send with a request for this URL, with names in lower case. */
  for(address: string): Record<string, string> {
    const sent: Record<string, string> = {};
    if (this.#headers.length === 0) return sent;
    const url = new URL(address);
    for (const { host, name, value } of this.#headers) {
      if (host ? isAtHost(url, host) : this.#origins.has(url.origin)) addHeader(sent, name, value);
    }
    return sent;
  }
}

/** Joins a repeated header's values, as HTTP specifies. */
export function addHeader(headers: Record<string, string>, name: string, value: string): void {
  headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}${name === "cookie" ? ";" : ","} ${value}` : value;
}

/**
 * All the headers and credentials that a caller sends to a site, in a fixed order, or "". Never show or store the
 * result.
 */
export function callerSecret({ url, credentials }: Target, headers: SiteHeaders): string {
  // A site may redirect to its twin (www or https), so the headers for the twin count too.
  const sent = TWINS.map((prefix) => `${prefix}${siteOf(originOf(url))}/`)
    .filter((twin) => URL.canParse(twin))
    .flatMap((twin) => Object.entries(headers.for(twin)).map(([name, value]) => `${name}: ${value}`));
  if (credentials) sent.push(`authorization: ${credentials.authorization}`);
  return [...new Set(sent)].sort().join("\n");
}
