// What went wrong with a request, in words that name the cause and the next step.

import { type Reason, ScoutError } from "../base/errors.ts";
import { setting } from "../base/message.ts";

const PROXY_HINT = `If this network needs a proxy, start with ${setting("proxy-url")}.`;
const TRANSIENT_STATUSES = new Set([408, 429, 502, 503, 504]);

function upstream(reason: Reason, message: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", message, { reason });
}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code ?? "unknown");
}

export function connectionFailure(error: unknown, { host }: URL): ScoutError {
  if (error instanceof ScoutError) return error;
  const code = codeOf(error);
  if (/ECONNRESET|EPIPE|ConnectionClosed/.test(code)) {
    return upstream("connection_reset", `${host} closed the connection before the answer was whole. Try again later.`);
  }
  if (code === "ECONNREFUSED") {
    return upstream("connection_refused", `${host} refused the connection. Check the host and port. ${PROXY_HINT}`);
  }
  if (/Malformed_HTTP|^HPE_|InvalidHTTP|InvalidContentLength|HeadersTooLarge|UnsupportedTransferEncoding/i.test(code)) {
    return upstream("not_http", `${host} did not answer in valid HTTP (${code}). Check the scheme and the port.`);
  }
  if (/CERT|TLS|SSL|EPROTO|VERIFY|ISSUER/.test(code)) {
    const remedy = /CERT|VERIFY|ISSUER/.test(code)
      ? "Check the site's certificate, or add its authority to the system's certificate store."
      : "Check the port, and whether the site serves only http://.";
    return upstream("tls", `The TLS handshake with ${host} failed (${code}). ${remedy}`);
  }
  return upstream("connection", `The connection to ${host} failed (${code}). Check the address. ${PROXY_HINT}`);
}

export function proxyFailure(proxy: URL, cause: string): ScoutError {
  return upstream("proxy", `The proxy ${proxy.host} ${cause}. Check ${setting("proxy-url")} or the proxy variables.`);
}

export function noAnswer({ host }: URL, ms: number): ScoutError {
  const message = `${host} sent nothing for ${ms} ms and timed out. Try again later, or raise ${setting("timeout")}. ${PROXY_HINT}`;
  return new ScoutError("TIMEOUT", message, { reason: "no_answer" });
}

export function slowLookup({ hostname }: URL, ms: number): ScoutError {
  const message = `DNS gave no answer for ${hostname} in ${ms} ms and timed out. Try again later. ${PROXY_HINT}`;
  return new ScoutError("TIMEOUT", message, { reason: "dns" });
}

export function slowDownload({ host }: URL, ms: number): ScoutError {
  const message = `${host} sends so slowly that the download timed out after ${ms} ms. Try again later, or raise ${setting("timeout")}.`;
  return new ScoutError("TIMEOUT", message, { reason: "too_slow" });
}

export function rateLimited(host: string, waitMs: number, status?: number): ScoutError {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const message = `${host} is limiting requests${status ? ` (HTTP ${status})` : ""}. Try again in ${seconds} s.`;
  return new ScoutError("RATE_LIMITED", message, { retry_after: seconds, ...(status && { status }) });
}

export function crawlDelayed(host: string, delayMs: number, waitMs: number): ScoutError {
  const seconds = Math.ceil(waitMs / 1000);
  const message = `${host} asks for ${delayMs / 1000} s between pages (Crawl-delay in robots.txt). Try again in ${seconds} s.`;
  return new ScoutError("RATE_LIMITED", message, { reason: "crawl_delay", retry_after: seconds });
}

function remedyFor(status: number, headers: Headers): string {
  if (status === 404 || status === 410) return "Nothing is at this address: check it.";
  if (status === 401) {
    return /(?:^|,)\s*basic\b/i.test(headers.get("www-authenticate") ?? "")
      ? "The site wants credentials: give them in the URL, as https://user:password@host/."
      : `The site wants a login, a token or a cookie, which the operator can send with ${setting("header")}.`;
  }
  if (status === 408) return "The server stopped waiting for the request: try again later.";
  if (status === 403) return `The site refuses this client; its owner may admit another ${setting("user-agent")}.`;
  return status >= 500 ? "The server is failing: try again later." : "The site rejects the request: check the address.";
}

export function httpFailure(status: number, headers: Headers, { host }: URL): ScoutError {
  const message = `${host} answered HTTP ${status}. ${remedyFor(status, headers)}`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "http_status", status });
}

export function partialContent({ host }: URL): ScoutError {
  return upstream("cut_short", `${host} sent only a part (HTTP 206), though the whole was asked for. Try again later.`);
}

export function botCheck(host: string, status: number): ScoutError {
  const message = `${host} answered with a bot check (HTTP ${status}), which only a browser can pass. Its owner can admit this ${setting("user-agent")}, or give you a token for ${setting("header")}.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "blocked", blocked_by: "bot_check", status });
}

export function badRedirect(problem: string): ScoutError {
  return upstream("redirect", `The address ${problem}. Check it, or give the final address.`);
}

export function isTransientStatus(status: number | undefined): boolean {
  return status !== undefined && TRANSIENT_STATUSES.has(status);
}

/** Whether the body ended early. The part that arrived is valid. */
export function isCutOff(error: unknown): boolean {
  return error instanceof ScoutError && ["connection_reset", "cut_short"].includes(error.details.reason ?? "");
}
