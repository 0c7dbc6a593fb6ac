// Runs MCP tool calls and the fetch prompt.
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolResult,
  ErrorCode,
  type GetPromptResult,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { Call, type Progress } from "../../base/call.ts";
import { PLAIN_WORDING, type Wording } from "../../base/message.ts";
import type { Lease } from "../../net/budget.ts";
import { parseTarget } from "../../net/target.ts";
import { type Envelope, runTool } from "../../tools/envelope.ts";
import { fetchForPerson } from "../../tools/fetch/tool.ts";
import { MAX_LIMIT } from "../../tools/result-page.ts";
import { createServices, type Services, type Settings } from "../../tools/services.ts";
import { TOOLS } from "../../tools/table.ts";
import { type Tool, targetArgumentOf } from "../../tools/tool.ts";

/** Only the host is logged, since credentials, paths and queries can all hold secrets. */
function hostOf(typed: unknown): string | undefined {
  try {
    return new URL(parseTarget(typed as string).url).host;
  } catch {
    return undefined;
  }
}

/** One line of JSON for a call. */
function logLine(tool: Tool, args: Record<string, unknown> | undefined, envelope: Envelope, ms: number): string {
  const outcome = envelope.ok
    ? {
        outcome: envelope.meta.coverage?.complete === false ? "incomplete" : "ok",
        warnings: envelope.meta.warnings.length,
      }
    : { outcome: envelope.error.code, reason: envelope.error.details.reason };
  const host = hostOf(args?.[targetArgumentOf(tool) ?? ""] ?? args?.url);
  return `${JSON.stringify({ time: new Date().toISOString(), tool: tool.name, host, ...outcome, ms })}\n`;
}

const PROGRESS_INTERVAL_MS = 250;

/** Until a reply is sent, memory holds its text, the objects behind it, and the JSON of both. */
const BYTES_PER_CHARACTER = 4;
const CHARACTERS_PER_ENTRY = 100;

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A request that the scheduler has admitted. */
export interface Admitted extends Extra {
  /** Charges the reply's size to the memory budget for calls. */
  hold(bytes: number): void;
}

function progressSender({ _meta, sendNotification }: Extra): ((progress: Progress) => void) | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let lastSentAt = 0;
  let lastRead = 0;
  return ({ sitemapsRead, sitemapsPending, urls, pagesRead, pagesPending }) => {
    const read = sitemapsRead + pagesRead;
    // The protocol wants the number to rise with each notification.
    if (read <= lastRead || Date.now() - lastSentAt < PROGRESS_INTERVAL_MS) return;
    lastSentAt = Date.now();
    lastRead = read;
    const message =
      pagesRead > 0
        ? `${pagesRead} pages read, ${pagesPending} to go`
        : `${sitemapsRead} sitemap files and ${urls} URLs read`;
    const params = { progressToken, progress: read, total: read + sitemapsPending + pagesPending, message };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** Estimates a reply's memory from how much the call asks for. */
function expectedBytesOf({ limit, max_length }: Record<string, unknown> = {}): number {
  const characters = Number(limit) * CHARACTERS_PER_ENTRY || Number(max_length) || 0;
  return BYTES_PER_CHARACTER * Math.min(characters, MAX_LIMIT * CHARACTERS_PER_ENTRY);
}

export class Calls {
  readonly #services: Services;
  readonly #tools: Tool[];
  readonly #deadlineMs: number;
  readonly #wording: Wording;

  constructor(settings: Settings, deadlineMs: number, names: string[]) {
    this.#tools = TOOLS.filter(({ name }) => names.includes(name));
    this.#services = createServices(settings, { deadlineMs });
    this.#deadlineMs = deadlineMs;
    this.#wording = {
      ...PLAIN_WORDING,
      tool: (name) => (names.includes(name) ? name : undefined),
      robotsOverride: () => (names.includes(fetchForPerson.name) ? PLAIN_WORDING.robotsOverride() : undefined),
    };
  }

  /** Waits for room in memory. A call's deadline starts only afterwards. */
  admit(args: Record<string, unknown> | undefined, signal: AbortSignal): Promise<Lease> {
    return this.#services.scheduler.admitCall(signal, expectedBytesOf(args));
  }

  #textOf(tool: Tool, envelope: Envelope, admitted: Admitted): string {
    const text = envelope.ok && tool.text ? tool.text(envelope.data, envelope.meta.warnings) : JSON.stringify(envelope);
    admitted.hold(BYTES_PER_CHARACTER * text.length);
    return text;
  }

  async #run(tool: Tool, args: Record<string, unknown> | undefined, admitted: Admitted): Promise<Envelope> {
    const call = new Call({
      signal: admitted.signal,
      deadlineMs: this.#deadlineMs,
      wording: this.#wording,
      onProgress: progressSender(admitted),
    });
    const envelope = await runTool(tool, args, { services: this.#services, call });
    process.stderr.write(logLine(tool, args, envelope, Date.now() - call.startedAt));
    return envelope;
  }

  async callTool(name: string, args: Record<string, unknown> | undefined, admitted: Admitted): Promise<CallToolResult> {
    const tool = this.#tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new McpError(
        ErrorCode.InvalidParams,
        `No such tool. Use one of ${this.#tools.map((known) => known.name).join(", ")}.`,
      );
    const envelope = await this.#run(tool, args, admitted);
    const text = this.#textOf(tool, envelope, admitted);
    return { content: [{ type: "text", text }], structuredContent: envelope, isError: !envelope.ok };
  }

  async getPrompt(
    name: string,
    args: Record<string, string> | undefined,
    admitted: Admitted,
  ): Promise<GetPromptResult> {
    if (name !== fetchForPerson.name || !this.#tools.some((tool) => tool.name === name))
      throw new McpError(ErrorCode.InvalidParams, "No such prompt. prompts/list names them.");
    const envelope = await this.#run(fetchForPerson, args, admitted);
    if (!envelope.ok && envelope.error.details.reason === "bad_argument")
      throw new McpError(ErrorCode.InvalidParams, envelope.error.message);
    const text = envelope.ok ? this.#textOf(fetchForPerson, envelope, admitted) : envelope.error.message;
    const description = envelope.ok ? `Contents of ${envelope.meta.source}` : "The page could not be read";
    return { description, messages: [{ role: "user", content: { type: "text", text } }] };
  }
}
