// A client for servers that end a body by closing the connection. Unlike `fetch`, it tells a reset from a normal close.

import { type IncomingMessage, request as requestPlain } from "node:http";
import { request as requestSecure } from "node:https";

interface Options extends Pick<BunFetchRequestInit, "tls"> {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface SocketResponse {
  status: number;
  headers: Headers;
  body: ReadableStream<Uint8Array> | null;
}

function headersOf({ rawHeaders }: IncomingMessage): Headers {
  const headers = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2) headers.append(rawHeaders[at], rawHeaders[at + 1]);
  return headers;
}

export function socketFetch(
  address: string,
  { method, headers, body: sent, signal, tls }: Options,
): Promise<SocketResponse> {
  const { promise, resolve, reject } = Promise.withResolvers<SocketResponse>();
  const request = address.startsWith("https:") ? requestSecure : requestPlain;
  const options = { method, headers, signal, agent: false, servername: tls?.serverName, rejectUnauthorized: true };
  let failure: Error | undefined;
  request(address, options, (message) => {
    const chunks = message[Symbol.asyncIterator]();
    async function pull(stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
      const { done, value } = await chunks.next();
      if (!done) stream.enqueue(value);
      else if (failure) stream.error(failure);
      else stream.close();
    }
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    resolve({ status: message.statusCode ?? 0, headers: headersOf(message), body });
  })
    .on("error", (error) => {
      failure = error;
      reject(error);
    })
    .end(sent);
  return promise;
}
