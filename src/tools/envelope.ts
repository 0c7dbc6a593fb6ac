// Runs a tool, and wraps its result or error in the envelope that every frontend returns.

import { type ErrorRecord, ScoutError } from "../base/errors.ts";
import { MAX_WARNINGS, sizeAsJson } from "../base/limits.ts";
import { type Wording, worded } from "../base/message.ts";
import { shortened } from "../base/urls.ts";
import { type Meta, NO_SITEMAPS } from "../schemas/meta.ts";
import { parseArguments } from "./arguments.ts";
import type { Command, Context } from "./tool.ts";

/** `meta` comes before `data`, so that a client that cuts a reply keeps the cursor and the warnings. */
export type Envelope<Data = unknown> =
  { ok: true; meta: Meta; data: Data } | { ok: false; error: ErrorRecord; meta: { retrieved_at: string } };

/** The most bytes that a server's answer spends on naming the pages that were rendered. */
const RENDERED_BYTES = 400;

/** As many of the first texts as fit. */
function fitting(texts: string[], bytes: number): string[] {
  let left = bytes;
  const end = texts.findIndex((text) => {
    left -= sizeAsJson(text);
    return left < 0;
  });
  return end < 0 ? texts : texts.slice(0, end);
}

/** If not all warnings fit, the first and the last are kept: they say what the answer covers, and how to continue. */
function warningsOf(all: string[], bytes: number): string[] {
  if (all.length <= MAX_WARNINGS && fitting(all, bytes).length === all.length) return all;
  const last = shortened(all[all.length - 1], bytes / 3);
  const first = fitting(all.slice(0, Math.min(all.length, MAX_WARNINGS) - 1), (2 * bytes) / 3);
  const others = all.length - first.length - 1;
  return others > 0 ? [...first, last, `${others} more warnings are left out.`] : [...first, last];
}

export function failure(error: unknown, wording?: Wording): Envelope<never> {
  return {
    ok: false,
    error: ScoutError.from(error).toRecord(wording),
    meta: { retrieved_at: new Date().toISOString() },
  };
}

export async function runTool(tool: Command, args: unknown, context: Context): Promise<Envelope> {
  const { call } = context;
  try {
    const result = await tool.run(parseArguments(tool.input, args), context);
    const { data, source, nextCursor, commit } = result;
    if (commit && context.postpone) context.postpone(commit);
    else await commit?.();
    const coverage = call.isIncomplete ? { ...(result.coverage ?? NO_SITEMAPS), complete: false } : result.coverage;
    const bytes = tool.noticeBytes ?? Infinity;
    const renderedBytes = call.hasDeadline ? RENDERED_BYTES : Infinity;
    const missing = coverage?.missing && fitting(coverage.missing, bytes / 4);
    const warnings = [...call.warnings].map((warning) => worded(warning, call.wording));
    const meta: Meta = {
      source: shortened(source, bytes / 4),
      retrieved_at: new Date(Math.min(call.retrievedAt, Date.now())).toISOString(),
      warnings: warningsOf(warnings, (3 * bytes) / 4),
      pagination: { next_cursor: nextCursor ?? null },
      ...(coverage && { coverage: { ...coverage, ...(missing && { missing }) } }),
      ...(call.rendered.size > 0 && { rendered: fitting([...call.rendered], Math.min(bytes / 8, renderedBytes)) }),
    };
    return { ok: true, meta, data };
  } catch (error) {
    return failure(error, call.wording);
  } finally {
    call.end();
  }
}
