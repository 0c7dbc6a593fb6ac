// Runs one tool for a library call, on parts of its own that end with it.

import type { Meta } from "../answers/meta.ts";
import { Call, type CallOptions } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { MAX_MILLISECONDS } from "../base/limits.ts";
import { createServices, type Settings } from "../services.ts";
import {
  checkedFolder,
  checkedHost,
  checkedInteger,
  checkedProxy,
  checkedUserAgent,
  DEFAULTS,
  MAX_CONCURRENCY,
  MAX_STORE_LIMIT_MB,
} from "../settings.ts";
import { runTool } from "../tools/envelope.ts";
import type { Tool } from "../tools/tool.ts";
import type { Sink } from "../urls/sink.ts";
import type { Options } from "./api.ts";

interface Listeners extends Pick<CallOptions, "onMissing"> {
  sink?: Sink<never>;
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
    environment: process.env,
  };
}

export async function run(
  tool: Tool,
  args: unknown,
  options: Options,
  { sink, onMissing }: Listeners = {},
): Promise<{ meta: Meta; data: unknown }> {
  const { signal, onWarning } = options;
  signal?.throwIfAborted();
  const services = createServices(settingsOf(options), {});
  const call = new Call({ signal, onWarning, onMissing });
  const envelope = await runTool(tool, args, { services, call, sink });
  // Files that were started ahead would keep the program alive.
  call.cancel();
  services.close();
  signal?.throwIfAborted();
  if (!envelope.ok) throw new ScoutError(envelope.error.code, envelope.error.message, envelope.error.details);
  return { meta: envelope.meta, data: envelope.data };
}
