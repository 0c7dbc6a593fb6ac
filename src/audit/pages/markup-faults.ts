// The faults that show in a page's own markup, without a request for what it names.

import { detached } from "../../base/url-text.ts";
import { originOf, shortened, withoutCredentials } from "../../base/urls.ts";
import type { PageFacts, PageLink, Resource } from "../../content/facts/types.ts";
import { withoutFragment } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { quoted } from "../checks/faults.ts";
import { problemWithTag } from "../language-tags.ts";
import { isWrongOrigin } from "../scope.ts";
import { type LinkPlace, Mentions } from "./mentions.ts";

export type MarkupCode =
  "link_invalid" | "wrong_host" | "mixed_content" | "link_to_development" | "invalid_hreflang" | "json_ld_invalid";

interface Page {
  address: string;
}

/** What must be known of the site that is audited. */
export interface Publication {
  /** Whether visitors get this page over https. */
  isSecure(address: string): boolean;
  /** Whether the site is meant to be at this origin, though that may be a developer's machine. */
  isMeantFor(origin: string): boolean;
}

interface MarkupFault {
  detail: string;
  mentions: Mentions<Page>;
}

const BLOCKED_IF_INSECURE: Partial<Record<Resource["role"], string>> = {
  script: "script",
  style: "style sheet",
  frame: "frame",
};

function problemWithJson(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return shortened((error as Error).message.replace(/^JSON Parse error: /, "It is no JSON: "));
  }
}

export class MarkupFaults {
  /** How many places are kept in all. */
  places = 0;
  readonly #site: Publication;
  readonly #isExcluded: UrlMatcher;
  readonly #byCode = new Map<MarkupCode, Map<string, MarkupFault>>();
  readonly #developmentOrigins = new Map<string, boolean>();

  constructor(site: Publication, isExcluded: UrlMatcher) {
    this.#site = site;
    this.#isExcluded = isExcluded;
  }

  of(code: MarkupCode): Iterable<MarkupFault> {
    return this.#byCode.get(code)?.values() ?? [];
  }

  /** Whether the address is wrong in itself, so that it does not matter whether it loads. */
  hasErrorFor(url: string): boolean {
    return Boolean(this.#byCode.get("wrong_host")?.has(url) || this.#byCode.get("mixed_content")?.has(url));
  }

  isOnDevelopmentHost(url: string): boolean {
    const origin = originOf(url);
    return (
      this.#developmentOrigins.get(origin) ??
      this.#developmentOrigins.getOrInsert(
        detached(origin),
        isWrongOrigin(origin, []) && !this.#site.isMeantFor(origin),
      )
    );
  }

  /** Gives the page's resources that have no fault here, and so are still to be requested. */
  add(page: Page, { resources, markup, signals }: PageFacts): Resource[] {
    for (const invalid of markup?.invalidAddresses ?? [])
      this.#note("link_invalid", withoutCredentials(invalid.href.trim()), invalid.problem, page, invalid);
    for (const block of markup?.dataBlocks ?? []) {
      const problem = problemWithJson(block.text);
      if (problem) this.#note("json_ld_invalid", page.address, problem, page, block, `${page.address} ${block.line}`);
    }
    this.#addAlternates(page, signals.alternates);
    const sound = resources.filter((resource) => !this.#hasFault(page, resource));
    // A header may name one too.
    for (const url of signals.canonicals)
      this.#hasFault(page, { url, role: "canonical", line: 0, label: "", isInsecure: false });
    return sound;
  }

  /** A manual that sends readers to their own machine shows them the address. */
  addOutwardLink(page: Page, link: PageLink): void {
    if (!this.isOnDevelopmentHost(link.url) || link.label.toLowerCase().includes(new URL(link.url).hostname)) return;
    const detail = `${originOf(link.url)} is a development address`;
    this.#note("link_to_development", withoutFragment(link.url), detail, page, link);
  }

  #hasFault(page: Page, resource: Resource): boolean {
    const { role, isInsecure } = resource;
    const url = withoutFragment(resource.url);
    if (role !== "frame" && this.isOnDevelopmentHost(url)) {
      this.#note("wrong_host", url, `${originOf(url)} is a development address`, page, resource);
      return true;
    }
    const kind = isInsecure && BLOCKED_IF_INSECURE[role];
    // A staging server may name itself over http.
    if (!kind || !this.#site.isSecure(page.address) || originOf(url) === originOf(page.address)) return false;
    this.#note("mixed_content", url, `An https page loads this ${kind} over http`, page, resource);
    return true;
  }

  #addAlternates(page: Page, alternates: PageFacts["signals"]["alternates"]): void {
    const firstUrls = new Map<string, string>();
    for (const alternate of alternates) {
      const [url, tag] = [withoutFragment(alternate.url), alternate.hreflang.toLowerCase()];
      const isAmbiguous = firstUrls.getOrInsert(tag, url) !== url;
      const problem = problemWithTag(tag) ?? (isAmbiguous && "is given to two different pages");
      if (problem)
        this.#note(
          "invalid_hreflang",
          url,
          `${quoted(alternate.hreflang)} ${problem}`,
          page,
          alternate,
          `${url} ${tag}`,
        );
    }
  }

  /** Faults with one `key` are one occurrence. */
  #note(code: MarkupCode, url: string, detail: string, page: Page, place: LinkPlace, key = url): void {
    if (/^https?:\/\/[^/]+\//.test(url) && this.#isExcluded(url)) return;
    const faults = this.#byCode.getOrInsertComputed(code, () => new Map());
    const fault =
      faults.get(key) ?? faults.getOrInsert(detached(key), { detail: detached(detail), mentions: new Mentions(url) });
    if (fault.mentions.add(page, place)) this.places++;
  }
}
