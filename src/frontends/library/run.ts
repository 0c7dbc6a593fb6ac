// Runs one tool for a library call, on services that end with it.
import { Call, type CallOptions } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_MILLISECONDS } from "../../base/limits.ts";
import { PLAIN_WORDING, type Setting, type Wording } from "../../base/message.ts";
import type { Lease } from "../../net/budget.ts";
import { SiteHeaders } from "../../net/site-headers.ts";
import type { Meta } from "../../schemas/meta.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { type Envelope, runTool } from "../../tools/envelope.ts";
import { createServices, type Settings } from "../../tools/services.ts";
import {
  checkedFolder,
  checkedHost,
  checkedInteger,
  checkedProxy,
  checkedRenderMode,
  checkedUserAgent,
  DEFAULTS,
  MAX_CONCURRENCY,
  MAX_STORE_LIMIT_MB,
  usageError,
} from "../../tools/settings.ts";
import { TOOLS } from "../../tools/table.ts";
import { type Command, targetArgumentOf } from "../../tools/tool.ts";
import type { Sink } from "../../urls/sink.ts";
import type { Answer, Options, ToolName, Tools } from "./api.ts";

const OPTIONS: Record<Setting, keyof Options> = {
  "allow-host": "allowedHosts",
  "allow-private": "allowPrivate",
  browser: "browser",
  header: "headers",
  "ignore-robots-txt": "ignoreRobots",
  "no-browser-sandbox": "noBrowserSandbox",
  "proxy-url": "proxies",
  render: "render",
  store: "store",
  "store-limit": "storeLimitMb",
  timeout: "timeoutMs",
  "user-agent": "userAgent",
};

/** A program that uses the library knows settings as options. */
export const LIBRARY_WORDING: Wording = {
  ...PLAIN_WORDING,
  setting(flag, value): string {
    const written = JSON.stringify(flag === "allow-host" ? [value] : value);
    return `the option ${OPTIONS[flag]}${value ? `: ${written}` : ""}`;
  },
  robotsOverride: () => "the option ignoreRobots",
};

interface Listeners extends Pick<CallOptions, "onMissing" | "wording"> {
  sink?: Sink<never>;
}

function headersOf({ headers = {} }: Options, tool: Command, args: unknown): SiteHeaders {
  const lines = Object.entries(headers instanceof Headers ? headers.toJSON() : headers).map(
    ([name, value]) => `${name}: ${value ?? ""}`,
  );
  if (lines.length === 0) return SiteHeaders.NONE;
  return SiteHeaders.parse("headers", lines, [String(parseArguments(tool.input, args)[targetArgumentOf(tool) ?? ""])]);
}

function settingsOf(options: Options): Settings {
  return {
    timeoutMs: checkedInteger("timeoutMs", options.timeoutMs ?? DEFAULTS.timeoutMs, 1, MAX_MILLISECONDS),
    concurrency: checkedInteger("concurrency", options.concurrency ?? DEFAULTS.concurrency, 1, MAX_CONCURRENCY),
    userAgent: checkedUserAgent("userAgent", options.userAgent ?? DEFAULTS.userAgent),
    proxies: (options.proxies ?? []).map((proxy) => checkedProxy("proxies", proxy)),
    // Only `true` lifts a guard: the text "false", from some configuration, must not.
    ignoreRobots: options.ignoreRobots === true,
    allowPrivate: options.allowPrivate === true,
    allowedHosts: (options.allowedHosts ?? []).map((host) => checkedHost("allowedHosts", host)),
    store: checkedFolder("store", options.store ?? (process.env.SITEMAP_SCOUT_STORE?.trim() || undefined)),
    storeLimitMb: checkedInteger("storeLimitMb", options.storeLimitMb ?? DEFAULTS.storeLimitMb, 1, MAX_STORE_LIMIT_MB),
    render: checkedRenderMode(
      "render",
      options.render ?? (process.env.SITEMAP_SCOUT_RENDER?.trim() || DEFAULTS.render),
    ),
    browser: options.browser || process.env.SITEMAP_SCOUT_BROWSER?.trim() || undefined,
    noBrowserSandbox: options.noBrowserSandbox === true,
    environment: process.env,
  };
}

export async function run(
  tool: Command,
  args: unknown,
  options: Options,
  { sink, onMissing, wording = LIBRARY_WORDING }: Listeners = {},
): Promise<{ meta: Meta; data: unknown }> {
  const { signal, onWarning } = options;
  signal?.throwIfAborted();
  const services = createServices({ ...settingsOf(options), headers: headersOf(options, tool, args) }, {});
  const answer = async (lease?: Lease): Promise<Envelope> => {
    const call = new Call({ signal, onMissing, onWarning, wording });
    const envelope = await runTool(tool, args, { services, call, sink });
    // Files that were started ahead would keep the program alive.
    call.cancel();
    lease?.release();
    return envelope;
  };
  // A stream takes no turn: its reader may leave it unfinished, or make other calls while it waits.
  const answering = sink ? answer() : services.scheduler.admitCall(signal).then(answer);
  const envelope = await answering.finally(() => services.close());
  signal?.throwIfAborted();
  if (!envelope.ok) throw new ScoutError(envelope.error.code, envelope.error.message, envelope.error.details);
  return { meta: envelope.meta, data: envelope.data };
}

export async function callTool<Name extends ToolName>(
  name: Name,
  args: Tools[Name]["args"],
  options: Options = {},
): Promise<Answer<Name>> {
  const tool = TOOLS.find((each) => each.name === name);
  if (!tool) throw usageError(`"${name}" is not a tool. Use ${TOOLS.map((each) => each.name).join(", ")}.`);
  return (await run(tool, args, options)) as Answer<Name>;
}
