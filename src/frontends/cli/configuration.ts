// Reads the global flags and the environment.

import { parseArgs } from "node:util";
import { MAX_MILLISECONDS } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import { isLoopbackHost } from "../../net/addresses.ts";
import type { Environment } from "../../net/proxies.ts";
import type { Settings } from "../../tools/services.ts";
import {
  checkedFolder,
  checkedHost,
  checkedInteger,
  checkedProxy,
  checkedRenderMode,
  checkedUserAgent,
  MAX_CONCURRENCY,
  MAX_STORE_LIMIT_MB,
  usageError,
} from "../../tools/settings.ts";
import type { Flag } from "../../tools/tool.ts";
import type { HttpOptions } from "../mcp/http.ts";
import { COMMON_FLAGS, type FlagName, SERVER_FLAGS } from "./flags.ts";
import { didYouMean } from "./suggestions.ts";

export type Values = Record<string, string | boolean | (string | boolean)[] | undefined>;

export const GLOBAL_FLAGS: Flag[] = [...SERVER_FLAGS, ...COMMON_FLAGS];

export function parseFlags(args: string[], flags: Flag[], strict: boolean): { values: Values; positionals: string[] } {
  const options = flags.map(({ name, short, value, isRepeatable }) => {
    const option = { type: value ? "string" : "boolean", multiple: isRepeatable ?? false, ...(short && { short }) };
    return [name, option];
  });
  try {
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true, strict });
  } catch (error) {
    const withoutValue = /^Option '(?:-\w, )?(--?[\w-]+)[^']*' argument/.exec((error as Error).message)?.[1];
    if (withoutValue) throw usageError(`${withoutValue} needs a value. One that begins with a dash goes after "=".`);
    const unknown = /^Unknown option '-+([\w-]+)/.exec((error as Error).message)?.[1];
    const names = flags.map(({ name }) => name);
    throw usageError(
      `${(error as Error).message.split(/\.\s|\n/)[0]}.${unknown ? didYouMean(unknown, names, "--") : ""}`,
    );
  }
}

/** Reads each setting from its flag, else its variable, else its default. Errors name whichever one gave the value. */
export class Configuration {
  readonly #values: Values;
  readonly #environment: Environment;

  constructor(values: Values, environment: Environment) {
    this.#values = values;
    this.#environment = environment;
  }

  text(name: FlagName): [source: string, value: string] {
    const flag = GLOBAL_FLAGS.find((candidate) => candidate.name === name) as Flag;
    const variable = flag.environment && this.#environment[flag.environment]?.trim();
    if (this.#values[name] === undefined && variable) return [flag.environment as string, variable];
    return [`--${name}`, String(this.#values[name] ?? flag.default ?? "")];
  }

  isOn(name: FlagName): boolean {
    const [source, value] = this.text(name);
    if (!/^(?:1|true|0|false|)$/i.test(value))
      throw usageError(`${source} takes 1 or 0, not "${shortened(value, 40)}".`);
    return /^(?:1|true)$/i.test(value);
  }

  list<T>(name: FlagName, check: (source: string, value: string) => T): T[] {
    return ((this.#values[name] ?? []) as string[]).map((value) => check(`--${name}`, value));
  }

  get settings(): Settings {
    return {
      timeoutMs: checkedInteger(...this.text("timeout"), 1, MAX_MILLISECONDS),
      concurrency: checkedInteger(...this.text("concurrency"), 1, MAX_CONCURRENCY),
      userAgent: checkedUserAgent(...this.text("user-agent")),
      proxies: this.list("proxy-url", checkedProxy),
      ignoreRobots: this.isOn("ignore-robots-txt"),
      allowPrivate: this.isOn("allow-private"),
      allowedHosts: this.list("allow-host", checkedHost),
      store: checkedFolder(
        "--store",
        (this.#values.store as string | undefined) ?? (this.text("store")[1] || undefined),
      ),
      storeLimitMb: checkedInteger(...this.text("store-limit"), 1, MAX_STORE_LIMIT_MB),
      render: checkedRenderMode(...this.text("render")),
      browser: this.text("browser")[1] || undefined,
      noBrowserSandbox: this.isOn("no-browser-sandbox"),
      environment: this.#environment,
    };
  }

  get headerLines(): string[] {
    return this.list("header", (_, line) => line);
  }

  /** Which of the known tools to serve. */
  tools(known: string[]): string[] {
    const [source, text] = this.text("tools");
    const names = text.split(/[\s,]+/).filter(Boolean);
    if (names.length === 0 && this.#values.tools === undefined) return known;
    const unknown = names.length === 0 ? "" : names.find((name) => !known.includes(name));
    if (unknown === undefined) return names;
    throw usageError(
      `${source} takes ${known.join(", ")}, not "${shortened(unknown, 40)}".${didYouMean(unknown, known)}`,
    );
  }

  get deadlineMs(): number {
    return checkedInteger(...this.text("deadline"), 1, MAX_MILLISECONDS);
  }

  get http(): HttpOptions {
    const port = checkedInteger(...this.text("port"), 0, 65_535);
    const [source, host] = this.text("host");
    const token = this.text("token")[1].trim();
    if (checkedHost(source, host).port)
      throw usageError(`${source} takes an address alone. Give the port with --port.`);
    if (this.#values.token !== undefined && !token) throw usageError("--token is empty.");
    if (!token && !isLoopbackHost(host) && !this.isOn("no-auth")) {
      throw usageError(
        `${source} ${host} is beyond loopback, so it needs a token. Give --token, or --no-auth behind a gateway.`,
      );
    }
    return { host, port, token: token || undefined };
  }
}
