// Classifies IP addresses and parses hosts. Nothing here does I/O.
import ipaddr from "ipaddr.js";

const BENCHMARKING = ipaddr.IPv4.parseCIDR("198.18.0.0/15");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}

/** Whether a URL's host is a name, and not an address. */
export function isName(hostname: string): boolean {
  return !ipaddr.isValid(withoutBrackets(hostname));
}

/**
 * `isResolved` means that the address came from DNS. Some VPNs resolve every name into 198.18.0.0/15, so that range
 * then passes.
 */
export function isPublicAddress(text: string, isResolved: boolean): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4)
    return address.range() === "unicast" || (isResolved && address.match(BENCHMARKING));
  // On an IPv6-only network every IPv4 site is reached this way, so the address inside decides.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."), false);
  return address.range() === "unicast" && address.match(GLOBAL_UNICAST);
}

export function isLoopbackHost(hostname: string): boolean {
  const host = withoutBrackets(hostname).toLowerCase();
  if (host === "localhost" || host.endsWith(".localhost")) return true;
  return ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback";
}

export function isInBlock(hostname: string, block: string): boolean {
  const host = withoutBrackets(hostname);
  if (!ipaddr.isValid(host) || !ipaddr.isValidCIDR(block)) return false;
  const address = ipaddr.parse(host);
  const range = ipaddr.parseCIDR(block);
  return address.kind() === range[0].kind() && address.match(range);
}

export interface HostAndPort {
  hostname: string;
  /** Absent if any port matches. */
  port?: string;
}

/** Reads `host`, `host:port`, an IPv6 address or an origin, with the host spelled as URLs spell it. */
export function parseHostAndPort(text: string): HostAndPort | undefined {
  if (/^https?:\/\//i.test(text)) {
    const url = URL.parse(text);
    return url ? { hostname: url.hostname, port: portOf(url) } : undefined;
  }
  const authority = ipaddr.IPv6.isValid(text) ? `[${text}]` : text;
  const hostname = /[/?#@*\s]/.test(authority) ? undefined : URL.parse(`http://${authority}`)?.hostname;
  return hostname ? { hostname, port: /:0*(\d+)$/.exec(authority)?.[1] } : undefined;
}

export function isAtHost(url: URL, { hostname, port }: HostAndPort): boolean {
  return hostname === url.hostname && (port === undefined || port === portOf(url));
}

export function portOf(url: URL): string {
  return url.port || (url.protocol === "https:" ? "443" : "80");
}
