// Asks for the files that a viewer would load, as politely as for any page.

import { decoderFor } from "../../../base/bytes/decode.ts";
import type { Call } from "../../../base/call.ts";
import { isDeadline } from "../../../base/call.ts";
import { ScoutError } from "../../../base/errors.ts";
import { addressOf, shortened } from "../../../base/urls.ts";
import { isAction } from "../../../urls/unwanted.ts";
import type { Fetcher, FetchRequest, PageBody } from "../fetcher.ts";
import { outcomeOf } from "../record.ts";
import { flawOfBody } from "../verdict.ts";

export interface ViewedFile extends PageBody {
  url: string;
  contentType: string | undefined;
}

export function textOf({ bytes, contentType }: ViewedFile): string {
  return decoderFor(bytes, contentType, "xml").decode(bytes);
}

export function isAbsent(error: unknown): boolean {
  return error instanceof ScoutError && outcomeOf(error) !== "failed";
}

export class ViewedFiles {
  readonly #fetcher: Fetcher;
  readonly #request: FetchRequest;
  readonly #call: Call;

  /** `request` is that of the viewer's page, whose cookies its files may need. */
  constructor(fetcher: Fetcher, request: FetchRequest, call: Call) {
    this.#fetcher = fetcher;
    this.#request = request;
    this.#call = call;
  }

  /** Follows redirects. A failure names the file, since the caller asked for another address. */
  async get(href: string, base?: string): Promise<ViewedFile> {
    const url = URL.parse(href, base);
    try {
      if (!url?.protocol.startsWith("http") || isAction(url.href))
        throw new ScoutError("UPSTREAM_ERROR", "That is no address of a file.", { reason: "bad_url" });
      return await this.#follow(addressOf(url));
    } catch (cause) {
      if (!(cause instanceof ScoutError) || isDeadline(cause) || this.#call.signal.aborted) throw cause;
      const name = shortened(url?.host ? addressOf(url) : href);
      throw new ScoutError(cause.code, `The page takes its text from ${name}. ${cause.marked}`, cause.details);
    }
  }

  /** The text of a file that the viewer can do without. An outage is still a failure. */
  async textIfAny(href: string): Promise<string | undefined> {
    try {
      const text = textOf(await this.get(href));
      return isWebPage(text) ? undefined : text;
    } catch (error) {
      if (!isAbsent(error)) throw error;
      if (outcomeOf(error as ScoutError) !== "missing") this.#call.warn((error as ScoutError).marked);
      return undefined;
    }
  }

  async #follow(start: string): Promise<ViewedFile> {
    const chain = this.#request.chain.copy();
    for (let next = start; ; ) {
      const url = this.#fetcher.reroute?.(next) ?? next;
      const { headers, redirect, body } = await this.#fetcher.fetch(url, { chain, route: "" }, this.#call);
      if (!redirect) {
        const file = {
          bytes: new Uint8Array(),
          isCut: false,
          ...body,
          url,
          contentType: headers.get("content-type") ?? undefined,
        };
        const flaw = flawOfBody(file, "text");
        if (flaw) throw flaw;
        return file;
      }
      chain.moveTo(redirect);
      next = redirect;
    }
  }
}

/** Many hosts give the viewer's own page for any file that they lack. */
export function isWebPage(text: string): boolean {
  return /^\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html)/is.test(text.slice(0, 2000));
}
