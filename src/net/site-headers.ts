// Headers that a user gives for a site. They may hold secrets, so no message shows any part of one but its name.

import { ScoutError } from "../base/errors.ts";
import { originOf, siteOf } from "../base/urls.ts";
import { type HostAndPort, parseHostAndPort, portOf } from "./addresses.ts";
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

function refusal(message: string): ScoutError {
  return new ScoutError("INVALID_INPUT", message, { reason: "usage" });
}

function parseLine(option: string, line: string): SiteHeader {
  const [, where, written, rest] = LINE.exec(line.trim()) ?? [];
  const host = where === undefined ? undefined : parseHostAndPort(where);
  if (!written || (where && !host)) throw refusal(`${option} takes 'Name: value', or 'HOST[:PORT]=Name: value'.`);
  const [name, value] = [written.toLowerCase(), rest.trim()];
  if (RESERVED.test(name)) throw refusal(`${option} cannot set ${name}, which each request sets for itself.`);
  if (value === "") throw refusal(`${option} was given no value for ${name}. If a variable holds it, is that set?`);
  if (/[^\t -~]/.test(value)) throw refusal(`${option} takes one line of printable ASCII as the value of ${name}.`);
  return { host, name, value };
}

/** The origin of a target. One that is no URL has none, and is refused where it is read. */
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

  /** A line that names no host goes to the origins of `targets`. A server has none, so there each must name its host. */
  static parse(option: string, lines: readonly string[], targets?: readonly string[]): SiteHeaders {
    if (lines.length === 0) return SiteHeaders.NONE;
    const headers = lines.map((line) => parseLine(option, line));
    if (!targets && headers.some(({ host }) => !host)) {
      throw refusal(`A server reads any site, so ${option} must name the host: 'HOST[:PORT]=Name: value'.`);
    }
    return new SiteHeaders(headers, targets?.flatMap(originsOf) ?? []);
  }

  /** The headers to send with a request for this URL, with names in lower case. */
  for(address: string): Record<string, string> {
    const sent: Record<string, string> = {};
    if (this.#headers.length === 0) return sent;
    const url = new URL(address);
    for (const { host, name, value } of this.#headers) {
      const isMeant = host
        ? host.hostname === url.hostname && (host.port ?? portOf(url)) === portOf(url)
        : this.#origins.has(url.origin);
      if (isMeant) addHeader(sent, name, value);
    }
    return sent;
  }
}

/** A second value joins the first, as HTTP has it. */
export function addHeader(headers: Record<string, string>, name: string, value: string): void {
  headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}${name === "cookie" ? ";" : ","} ${value}` : value;
}

/** All that a caller shows to a target's site, in a fixed form, or "" if nothing. It must not be shown or stored. */
export function callerSecret({ url, credentials }: Target, headers: SiteHeaders): string {
  // A site may redirect to its twin (www or https), so the headers for the twin count too.
  const sent = TWINS.map((prefix) => `${prefix}${siteOf(originOf(url))}/`)
    .filter((twin) => URL.canParse(twin))
    .flatMap((twin) => Object.entries(headers.for(twin)).map(([name, value]) => `${name}: ${value}`));
  if (credentials) sent.push(`authorization: ${credentials.authorization}`);
  return [...new Set(sent)].sort().join("\n");
}
