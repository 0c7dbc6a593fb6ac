// Finds what a site gives in place of a 404, by asking for an address that it cannot have.

import type { Call } from "../../base/call.ts";
import { originOf, pathEndOf } from "../../base/urls.ts";
import { isNamedNotFound } from "../../content/facts/not-found.ts";
import type { Wants } from "../../content/facts/types.ts";
import { withPlainEscapes } from "../../urls/names.ts";
import { differingWords, UNKNOWN_NAME, wordsOf } from "./catch-all-words.ts";
import { htmlFacts } from "./details.ts";
import type { Fetcher } from "./fetcher.ts";
import { isHomePage } from "./home.ts";
import { PageReader } from "./reader.ts";
import type { PageAnswer, Redirect, Redirection, Step } from "./record.ts";
import { wasPutOff } from "./record.ts";

/** How often an origin is asked again, to learn which numbers of its page change by themselves. */
const MAX_REPEATS = 4;
/** Characters by which two showings of one page may differ, besides those of the address that they repeat. */
const LENGTH_LEEWAY = 200;

/** Like `/oops` and `/Error.aspx`. */
const ERROR_PAGE = /\/(?:error(?:[-_]?page)?|oops|missing|fehler|erreur)(?:\.\w+|\/)?$/i;

interface CatchAllPage {
  words: string[];
  textLength: number;
  isOwnCanonical: boolean;
  /** The places of the words that differ from one request to the next, such as a time. */
  changing: Set<number>;
  repeats: number;
  /** The latest of those requests. */
  repeat?: Promise<void>;
}

/** What an unknown address in `directory` gets: a page, a redirect to the home page, or neither. */
interface Probed {
  directory: string;
  page?: CatchAllPage;
  homeStatus?: number;
}

export class CatchAll {
  /** Finds each such page `missing`. */
  readonly reader: PageReader<never>;
  readonly #reader: PageReader;
  readonly #probes = new Map<string, Promise<Probed>>();
  readonly #sentHome = new Set<string>();

  constructor(fetcher: Fetcher, wants: Wants = {}) {
    this.reader = new PageReader(fetcher, htmlFacts(wants), { catchAll: this });
    this.#reader = new PageReader(fetcher, htmlFacts({}), { isProbe: true });
  }

  /** Asks once for each origin: at its first page, unless a directory of it has been named here before. */
  probe(directory: string, call: Call): Promise<Probed> {
    const origin = originOf(directory);
    return this.#probes.getOrInsertComputed(origin, () =>
      this.#probe(directory, call).catch((error) => {
        this.#probes.delete(origin);
        throw error;
      }),
    );
  }

  #askForUnknown(directory: string, call: Call): Promise<Step> {
    // A site may first add a slash or a language, or send it to its error page. A login would tell nothing.
    const follows = ({ to }: Redirection): boolean => {
      const path = to.slice(0, pathEndOf(to));
      const isOwn = originOf(this.#addressOf(to)) === originOf(directory);
      return isOwn && (path.includes(UNKNOWN_NAME) || isNamedNotFound(path) || ERROR_PAGE.test(path));
    };
    return this.#reader.readWhile(directory + UNKNOWN_NAME, call, follows);
  }

  async #probe(directory: string, call: Call): Promise<Probed> {
    const page = await this.#askForUnknown(directory, call);
    if ("to" in page) {
      const isSentHome = isHomePage(this.#addressOf(page.to), directory);
      return { directory, homeStatus: isSentHome ? page.redirects.at(-1)?.status : undefined };
    }
    if (wasPutOff(page) && call.hasDeadline) throw page.error;
    const { textLength, needsScripts } = page.facts.signals;
    // Where scripts draw every page, all look alike.
    if (textLength === 0 || needsScripts) return { directory };
    const words = wordsOf(page, page.url);
    const isOwnCanonical = this.#isOwnCanonical(page, page.url);
    return { directory, page: { words, textLength, isOwnCanonical, changing: new Set(), repeats: 0 } };
  }

  #addressOf(url: string): string {
    return withPlainEscapes(this.#reader.fetcher.reroute?.(url) ?? url);
  }

  #isOwnCanonical({ facts }: PageAnswer, url: string): boolean {
    return facts.signals.canonicals.some((canonical) => this.#addressOf(canonical) === this.#addressOf(url));
  }

  /** Many sites give their home page for any address, and that page is not missing itself. */
  async matches(answer: PageAnswer, url: string, call: Call): Promise<boolean> {
    const { directory, page } = await this.probe(`${originOf(url)}/`, call);
    if (!page || isHomePage(url, directory)) return false;
    if (Math.abs(answer.facts.signals.textLength - page.textLength) > LENGTH_LEEWAY + 4 * url.length) return false;
    if (!page.isOwnCanonical && this.#isOwnCanonical(answer, url)) return false;
    const differing = differingWords(page.words, wordsOf(answer, url), url);
    if (!differing) return false;
    // A price or a page's number makes another page, and a time or a request's number does not.
    const isSame = (): boolean => differing.every((place) => page.changing.has(place));
    await page.repeat;
    if (isSame() || page.repeats >= MAX_REPEATS) return isSame();
    page.repeat ??= this.#learnChanges(page, directory, call).finally(() => {
      page.repeat = undefined;
    });
    await page.repeat;
    return isSame();
  }

  async #learnChanges(page: CatchAllPage, directory: string, call: Call): Promise<void> {
    page.repeats++;
    const again = await this.#askForUnknown(directory, call);
    if ("to" in again) return;
    for (const place of differingWords(page.words, wordsOf(again, again.url), again.url) ?? [])
      page.changing.add(place);
  }

  /** A site that sends unknown addresses home with one status may still move a page there with another. */
  async noteRedirect(from: string, { status, url }: Redirect, call: Call): Promise<void> {
    if (originOf(this.#addressOf(url)) !== originOf(from)) return;
    const { directory, homeStatus } = await this.probe(`${originOf(from)}/`, call);
    if (status === homeStatus && isHomePage(this.#addressOf(url), directory) && !isHomePage(from, directory))
      this.#sentHome.add(this.#addressOf(from));
  }

  /** Whether the reader has seen this address sent to the home page, as any unknown one is. */
  sendsHome(url: string): boolean {
    return this.#sentHome.has(this.#addressOf(url));
  }
}
