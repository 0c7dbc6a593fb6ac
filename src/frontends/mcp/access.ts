// Who may use the HTTP server.
import { timingSafeEqual } from "node:crypto";
import { isLoopbackHost } from "../../net/addresses.ts";

function digest(text: string): Buffer {
  return Bun.CryptoHasher.hash("sha256", text);
}

export function hasToken(request: Request, token: string): boolean {
  const given = /^Bearer\s+(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
  return timingSafeEqual(digest(given), digest(token));
}

/** Stops web pages from using the server: by their Origin and, on loopback, by a Host that DNS rebinding leaves. */
export function isForeign(request: Request, isOnLoopback: boolean): boolean {
  const host = URL.parse(`http://${request.headers.get("host")}`);
  const header = request.headers.get("origin");
  const origin = header === null ? undefined : URL.parse(header);
  if (!isOnLoopback) return origin !== undefined && origin?.host !== host?.host;
  return !isLoopbackHost(host?.hostname ?? "") || (origin !== undefined && !isLoopbackHost(origin?.hostname ?? ""));
}
