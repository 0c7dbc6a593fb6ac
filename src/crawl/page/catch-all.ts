// Finds the page that a site gives in place of a 404, by asking for an address that it cannot have.

import type { Call } from "../../base/call.ts";
import { originOf, pathEndOf } from "../../base/urls.ts";
import { isNamedNotFound } from "../../content/facts/not-found.ts";
import type { PageFacts, Wants } from "../../content/facts/types.ts";
import { LANGUAGE_TAG } from "../../rank/words/languages.ts";
import { stemOf, withPlainEscapes } from "../../urls/names.ts";
import { htmlFacts } from "./details.ts";
import type { Fetcher } from "./fetcher.ts";
import { PageReader } from "./reader.ts";
import type { Redirection } from "./record.ts";
import { wasPutOff } from "./record.ts";

const UNKNOWN_NAME = "sitemap-scout-probe-of-an-unknown-address";
const LANGUAGE_DIRECTORY = new RegExp(`/${LANGUAGE_TAG}$`, "i");

interface Likeness {
  /** Equal for two pages with the same title and text. */
  text: string;
  isOwnCanonical: boolean;
}

export class CatchAll {
  /** Finds each such page `missing`. */
  readonly reader: PageReader<never>;
  readonly #reader: PageReader;
  readonly #probes = new Map<string, Promise<void>>();
  readonly #byOrigin = new Map<string, Likeness & { directory: string }>();

  constructor(fetcher: Fetcher, wants: Wants = {}) {
    this.reader = new PageReader(fetcher, htmlFacts({ ...wants, fingerprint: true }), { catchAll: this });
    this.#reader = new PageReader(fetcher, htmlFacts({ fingerprint: true }), { isProbe: true });
  }

  /** Asks once for each origin: at its first page, unless a directory of it has been named here before. */
  probe(directory: string, call: Call): Promise<void> {
    const origin = originOf(directory);
    return this.#probes.getOrInsertComputed(origin, () =>
      this.#probe(directory, call).catch((error) => {
        this.#probes.delete(origin);
        throw error;
      }),
    );
  }

  async #probe(directory: string, call: Call): Promise<void> {
    const origin = originOf(directory);
    // A site may first add a slash or a language, or send it to its error page. Its home page or a login would tell nothing.
    const follows = ({ to }: Redirection): boolean => {
      const path = to.slice(0, pathEndOf(to));
      return originOf(this.#addressOf(to)) === origin && (path.includes(UNKNOWN_NAME) || isNamedNotFound(path));
    };
    const page = await this.#reader.readWhile(directory + UNKNOWN_NAME, call, follows);
    if ("to" in page) return;
    if (wasPutOff(page) && call.hasDeadline) throw page.error;
    const { textLength, needsScripts } = page.facts.signals;
    // Where scripts draw every page, all look alike.
    if (textLength > 0 && !needsScripts)
      this.#byOrigin.set(origin, { ...this.#likenessOf(page.facts, page.url), directory });
  }

  #addressOf(url: string): string {
    return withPlainEscapes(this.#reader.fetcher.reroute?.(url) ?? url);
  }

  #likenessOf({ fingerprint, signals }: PageFacts, url: string): Likeness {
    const isOwnCanonical = signals.canonicals.some((canonical) => this.#addressOf(canonical) === this.#addressOf(url));
    return { text: `${fingerprint} ${signals.documentTitle} ${signals.heading}`, isOwnCanonical };
  }

  /** Many sites give their home page for any address, and that page is not missing itself. */
  async matches(facts: PageFacts, url: string, call: Call): Promise<boolean> {
    await this.probe(`${originOf(url)}/`, call);
    const catchAll = this.#byOrigin.get(originOf(url));
    if (!catchAll) return false;
    const stem = stemOf(url);
    if ([stem, stem.replace(LANGUAGE_DIRECTORY, "")].includes(stemOf(catchAll.directory))) return false;
    const { text, isOwnCanonical } = this.#likenessOf(facts, url);
    return text === catchAll.text && (catchAll.isOwnCanonical || !isOwnCanonical);
  }
}
