import { parseTarget } from "../../net/target.ts";
import type { Envelope } from "../../tools/envelope.ts";
import { type Tool, targetArgumentOf } from "../../tools/tool.ts";

/** Only the host: credentials, paths and queries can all hold secrets. */
function hostOf(typed: unknown): string | undefined {
  try {
    return new URL(parseTarget(typed as string).url).host;
  } catch {
    return undefined;
  }
}

/** One line of JSON for a call. */
export function logLine(tool: Tool, args: Record<string, unknown> | undefined, envelope: Envelope, ms: number): string {
  const outcome = envelope.ok
    ? {
        outcome: envelope.meta.coverage?.complete === false ? "incomplete" : "ok",
        warnings: envelope.meta.warnings.length,
      }
    : { outcome: envelope.error.code, reason: envelope.error.details.reason };
  const host = hostOf(args?.[targetArgumentOf(tool) ?? ""] ?? args?.url);
  return `${JSON.stringify({ time: new Date().toISOString(), tool: tool.name, host, ...outcome, ms })}\n`;
}
