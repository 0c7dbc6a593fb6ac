// The fetcher of every command that reads a site's pages. It asks by HTTP, and has a browser draw what scripts would.

import { LRUCache } from "lru-cache";
import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";
import { setting } from "../../base/message.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import type { PageSignals } from "../../content/facts/types.ts";
import type { HttpClient } from "../../net/client.ts";
import type { HttpServices, RequestContext } from "../../net/http/request-context.ts";
import type { RenderMode } from "../../schemas/fetch.ts";
import type { BrowserSettings } from "../browser/launch.ts";
import type { PageAccess } from "../browser/relay.ts";
import type { Renderer } from "../browser/renderer.ts";
import type { VisitResult } from "../browser/visit.ts";
import type { Drawn, Fetcher, Shell } from "./fetcher.ts";
import type { FetcherOptions } from "./http-fetcher.ts";
import { HttpFetcher } from "./http-fetcher.ts";
import { showing } from "./viewers/answer.ts";

const KEPT_BYTES = 24 * MIB;
const KEPT_MS = 60_000;

/** Loads the code that drives a browser only when a page needs one. */
export class LazyRenderer {
  /** The latest drawings for `fetch`, whose later pieces must come from the same text. */
  readonly kept = new LRUCache<string, { result: VisitResult; at: number; call: WeakRef<Call> }>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ result }, key) =>
      key.length + ("html" in result ? 2 * result.html.length + (result.file?.bytes.length ?? 0) : 0),
  });
  readonly #settings: BrowserSettings;
  #renderer: Promise<Renderer> | undefined;

  constructor(settings: BrowserSettings) {
    this.#settings = settings;
  }

  get(): Promise<Renderer> {
    this.#renderer ??= import("../browser/renderer.ts").then(({ Renderer }) => new Renderer(this.#settings));
    return this.#renderer;
  }

  close(): void {
    void this.#renderer?.then((renderer) => renderer.close());
  }
}

export interface BrowserServices extends HttpServices {
  render: RenderMode;
  renderer: LazyRenderer;
  /** It refuses every private address, whatever the settings permit. */
  publicClient: HttpClient;
}

export interface BrowserOptions extends FetcherOptions {
  /** The caller's choice. The operator's `never` wins. */
  render?: RenderMode;
  /** For one page that a caller wants all of. */
  loadsAll?: boolean;
}

function turnedOff(): ScoutError {
  const message = `It needs a browser, and rendering is turned off. The operator can let its JavaScript run with ${setting("render", "auto")}.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "no_browser", is_off: true });
}

/** A page must not use a secret that was given for another site alone: it could read the answer, and pass it on. */
function headersFrom(page: string, url: string, context: RequestContext): Record<string, string> {
  const known = context.headersFor(page);
  const headers = context.headersFor(url);
  if (siteOf(originOf(url)) === siteOf(originOf(page))) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([name, value]) => known[name] === value));
}

export class BrowserFetcher extends HttpFetcher implements Fetcher {
  readonly drawsAll: boolean;
  readonly #services: BrowserServices;
  readonly #options: BrowserOptions;
  readonly #isOff: boolean;
  #hasMenus = false;

  constructor(services: BrowserServices, options: BrowserOptions = {}) {
    super(services, options);
    const mode = services.render === "never" ? "never" : (options.render ?? services.render);
    this.drawsAll = mode === "always";
    this.#isOff = mode === "never";
    this.#services = services;
    this.#options = options;
  }

  wouldDraw({ needsScripts, mayNeedScripts, hasMore, blocker }: PageSignals): boolean {
    // A bot check asks us to stay out, and a browser must not pass it for us.
    if (blocker === "bot_check") return false;
    if (this.drawsAll || blocker) return this.drawsAll;
    return needsScripts || mayNeedScripts === true || (hasMore === true && this.#options.loadsAll === true);
  }

  async draw(shell: Shell, call: Call): Promise<Drawn> {
    if (this.#isOff) throw turnedOff();
    const result = await (this.#options.loadsAll ? this.#keptOrNew(shell, call) : this.#visit(shell, call));
    if ("redirect" in result) return result;
    const { html, file, ...verdict } = result;
    const headers = new Headers(shell.headers);
    headers.set("content-type", "text/html; charset=utf-8");
    const page = { status: shell.status, headers, body: { bytes: Buffer.from(html), isCut: false }, hasRoutes: true };
    return { ...verdict, page: file ? showing(page, { file, links: [] }) : page };
  }

  /** A drawing also serves the call that follows one which passed its deadline waiting for it. */
  async #keptOrNew(shell: Shell, call: Call): Promise<VisitResult> {
    const { kept } = this.#services.renderer;
    const key = JSON.stringify([shell.url, this.contextOf(call).headersFor(shell.url), this.#options.skipsRobots]);
    const held = kept.get(key);
    const earlier = held?.call.deref();
    const isRetryAfterDeadline = earlier?.deadline.hasPassed && Date.now() < (held?.at ?? 0) + KEPT_MS;
    if (held && (this.#options.isLaterPiece || earlier === call || isRetryAfterDeadline)) return held.result;
    const result = await this.#visit(shell, call);
    kept.set(key, { result, at: Date.now(), call: new WeakRef(call) });
    return result;
  }

  async #visit(shell: Shell, call: Call): Promise<VisitResult> {
    const { client, publicClient, renderer } = this.#services;
    const context = this.contextOf(call);
    const access: PageAccess = {
      client: (await client.isPrivate(shell.url, call.signal)) ? client : publicClient,
      permit: (address) => this.permit(address, call),
      headersFor: (address) => headersFrom(shell.url, address, context),
      reroute: context.reroute,
    };
    const isForOnePage = this.#options.loadsAll === true;
    // A site's pages share their menus, so those of the first that is drawn will do.
    const unfoldsMenus = !isForOnePage && !this.#hasMenus;
    const plan = { shell, access, loadsAll: this.drawsAll || isForOnePage, unfoldsMenus };
    const result = await (await renderer.get()).render(this, plan, call.signal);
    if ("redirect" in result) await access.client.checkAddress(result.redirect, call.signal);
    else this.#hasMenus ||= !result.error;
    call.noteFreshness(Date.now());
    return result;
  }
}
