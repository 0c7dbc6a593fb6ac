// Gives, for a page that only loads a viewer, the file that the viewer would show.

import type { Call } from "../../../base/call.ts";
import { isDeadline } from "../../../base/call.ts";
import { ScoutError } from "../../../base/errors.ts";
import { viewerIn } from "../../../content/viewers/viewer-page.ts";
import type { Fetched, Fetcher, FetchRequest, ShellAnswer } from "../fetcher.ts";
import { wasPutOff } from "../record.ts";
import { showing } from "./answer.ts";
import { shownByApiViewer } from "./api.ts";
import type { Menus } from "./docsify.ts";
import { DocsifyPages } from "./docsify.ts";
import { ViewedFiles } from "./files.ts";

/** It lasts as long as its fetcher, so that a run asks once for a site's shell and for each sidebar. */
export class Viewers {
  readonly #fetcher: Fetcher;
  readonly #sites = new Map<string, { answer: ShellAnswer; pages: DocsifyPages }>();
  readonly #menus: Menus = new Map();

  constructor(fetcher: Fetcher) {
    this.#fetcher = fetcher;
  }

  /** A further route of a shell that is known. */
  known(url: string, request: FetchRequest, call: Call): Promise<Fetched> | undefined {
    const site = request.route ? this.#sites.get(url) : undefined;
    return site && this.#docsifyPage(site.answer, site.pages, url, request, call);
  }

  /** Any other page is given as it came. */
  async open(answer: ShellAnswer, url: string, request: FetchRequest, call: Call): Promise<Fetched> {
    const shell = viewerIn(
      { bytes: answer.body.bytes, contentType: answer.headers.get("content-type") ?? undefined },
      url,
    );
    if (!shell) return answer;
    const files = new ViewedFiles(this.#fetcher, request, call);
    if (shell.viewer === "docsify") {
      const pages = await DocsifyPages.open(shell, url, files, this.#menus);
      if (pages.site.hasRoutes) this.#sites.set(url, { answer, pages });
      return this.#docsifyPage(answer, pages, url, request, call);
    }
    try {
      const shown = await shownByApiViewer(shell, url, files, request.viewed?.text !== "none");
      return shown ? showing(answer, shown) : answer;
    } catch (error) {
      if (!(error instanceof ScoutError) || isDeadline(error) || wasPutOff({ error }) || call.signal.aborted)
        throw error;
      // The page itself is there, also to those who do not read its text.
      return showing(answer, { links: [], error });
    }
  }

  async #docsifyPage(
    answer: ShellAnswer,
    pages: DocsifyPages,
    url: string,
    request: FetchRequest,
    call: Call,
  ): Promise<Fetched> {
    const { site } = pages;
    const asked = url + request.route;
    const path = site.pathAt(asked);
    // `#/guide.md` and `#/guide?id=start` are the page `#/guide`. The final `#/` keeps the old route off the home page.
    const name = site.urlOf(path);
    if (site.hasRoutes && name !== asked)
      return { status: 301, headers: new Headers(), redirect: path === "/" ? `${name}#/` : name };
    const shown = await pages.shownAt(path, new ViewedFiles(this.#fetcher, request, call), request.viewed ?? {});
    return shown ? showing(answer, shown, site.hasRoutes) : answer;
  }
}
