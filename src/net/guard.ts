import { lookup } from "node:dns/promises";
import { ScoutError } from "../base/errors.ts";
import { setting } from "../base/message.ts";
import { type HostAndPort, isAtHost, isLoopbackHost, isName, isPublicAddress, withoutBrackets } from "./addresses.ts";

export interface GuardOptions {
  allowPrivate: boolean;
  allowedHosts: readonly HostAndPort[];
}

export type Resolver = (hostname: string) => Promise<string[]>;

async function resolveBySystem(hostname: string): Promise<string[]> {
  const found = await lookup(hostname, { all: true });
  // IPv4 first: a network with broken IPv6 is commoner than the reverse, and would cost a wait.
  return found.sort((a, b) => a.family - b.family).map(({ address }) => address);
}

function privateAddress({ host }: URL): ScoutError {
  const message = `${host} is a private or local address, which is refused. The operator can permit it with ${setting("allow-host", host)}, or all with ${setting("allow-private")}.`;
  return new ScoutError("INVALID_INPUT", message, { reason: "private_address" });
}

function unresolved({ hostname }: URL): ScoutError {
  const message = `DNS has no address for ${hostname}. Check the spelling; behind a proxy, start with ${setting("proxy-url")}.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "dns" });
}

/** Decides which addresses may be dialled. */
export class AddressGuard {
  readonly #options: GuardOptions;
  readonly #resolve: Resolver;

  constructor(options: GuardOptions, resolve: Resolver = resolveBySystem) {
    this.#options = options;
    this.#resolve = resolve;
  }

  #trusts(url: URL): boolean {
    const { allowPrivate, allowedHosts } = this.#options;
    return allowPrivate || allowedHosts.some((host) => isAtHost(url, host));
  }

  async #lookUp(url: URL): Promise<{ all: string[]; permitted: string[] }> {
    const host = withoutBrackets(url.hostname);
    const isNamed = isName(host);
    const all = isNamed ? await this.#resolve(host).catch((): string[] => []) : [host];
    return { all, permitted: all.filter((address) => this.#trusts(url) || isPublicAddress(address, isNamed)) };
  }

  /** The addresses to dial. The request goes to these and is not resolved again, so DNS cannot change its answer. */
  async addressesOf(url: URL): Promise<string[]> {
    const { all, permitted } = await this.#lookUp(url);
    if (all.length === 0) throw unresolved(url);
    if (permitted.length === 0) throw privateAddress(url);
    return permitted;
  }

  /** Throws if a request would be refused as private. A name that does not resolve passes. */
  async check(url: URL): Promise<void> {
    if (this.#trusts(url)) return;
    const { all, permitted } = await this.#lookUp(url);
    if (all.length > 0 && permitted.length === 0) throw privateAddress(url);
  }

  /**
   * A proxy picks the address itself, so all of a name's addresses must be public. A name that does not resolve here
   * passes.
   */
  async checkForProxy(url: URL): Promise<void> {
    if (this.#trusts(url)) return;
    if (isLoopbackHost(url.hostname.replace(/\.$/, ""))) throw privateAddress(url);
    const { all, permitted } = await this.#lookUp(url);
    if (permitted.length < all.length) throw privateAddress(url);
  }
}
