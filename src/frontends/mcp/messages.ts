// What a client sent in one POST or on one line, before the SDK has checked it.

/** A batch's replies go out together, so all are held until the last is ready. */
const MAX_CALLS_IN_BATCH = 16;
const MAX_MESSAGES_IN_BATCH = 100;

export type Message = {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; _meta?: { progressToken?: unknown } };
} | null;

export function isCall(message: Message): boolean {
  return message?.method === "tools/call" || message?.method === "prompts/get";
}

export function isRequest(message: Message): boolean {
  return message?.method !== undefined && message.id !== undefined;
}

/** Many clients write `null` for a parameter that they leave out, such as a cursor. */
function withoutNulls(message: Message): Message {
  if (message?.params === undefined) return message;
  const { params, ...rest } = message;
  if (params === null) return rest;
  if (params.constructor !== Object) return message;
  return { ...rest, params: Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null)) };
}

export function messagesIn(body: unknown): Message[] {
  return ([body].flat() as Message[]).map(withoutNulls);
}

/** Why these messages are not an acceptable batch, or `undefined` if they are. */
export function faultOfBatch(messages: Message[]): string | undefined {
  const { length } = messages;
  if (length > 0 && length <= MAX_MESSAGES_IN_BATCH && messages.filter(isCall).length <= MAX_CALLS_IN_BATCH) return;
  return `A batch holds 1 to ${MAX_MESSAGES_IN_BATCH} messages, with at most ${MAX_CALLS_IN_BATCH} calls among them.`;
}

export function errorReply(code: number, message: string, id: unknown = null): object {
  return { jsonrpc: "2.0", id, error: { code, message } };
}
