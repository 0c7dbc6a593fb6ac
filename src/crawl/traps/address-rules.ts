// Finds the traps that can be told from an address alone, without reading its page.
import { pathEndOf } from "../../base/urls.ts";
import type { QueuedLink } from "./queued-link.ts";
import { areaOf, hasToken, segmentsOf, withoutTokens } from "./shapes.ts";

/** A page with more links of one form is a real list of things that have random ids. */
const MAX_TOKEN_LINKS = 4;

/** Finds links that may be known pages under a new random token, such as a session id. */
export class RandomTokens {
  readonly #known = new Set<string>();

  get bytes(): number {
    return 100 * this.#known.size;
  }

  /**
   * Returns the links whose form, apart from tokens, has been seen on an earlier page. `found` are one page's new
   * links.
   */
  repeatedAmong(found: QueuedLink[]): Set<QueuedLink> {
    const kinds = Map.groupBy(
      found.filter(({ url }) => hasToken(url)),
      ({ url }) => withoutTokens(url),
    );
    const repeated = [...kinds].flatMap(([kind, links]) =>
      this.#known.has(kind) && links.length <= MAX_TOKEN_LINKS ? links : [],
    );
    for (const kind of kinds.keys()) this.#known.add(kind);
    return new Set(repeated);
  }
}

const MAX_SEGMENTS = 20;
const MAX_REPEATS = 2;
/** A real path is linked with only a few different combinations of parameters. */
const MAX_PARAMETER_LISTS = 40;
const REVISION = /(?<=[?&])(?:oldid=|(?:action|do)=(?:history|revisions|diff|edit)(?=&|$))/i;

interface Violation {
  /** What kind of trap it is, in words. */
  kind: string;
  /** Violations with the same place share a budget. */
  place: string;
}

/** How many of a path's segments repeat an earlier one. A few repeated numbers, as in a date, are not counted. */
function repeatsIn(url: string): number {
  const { names = [], numbers = [] } = Object.groupBy(segmentsOf(url), (name) =>
    /\D/.test(name) ? "names" : "numbers",
  );
  return names.length - new Set(names).size + Math.max(numbers.length - new Set(numbers).size - MAX_REPEATS, 0);
}

/** Detects a relative link that every page below it repeats, or an address that embeds the previous address. */
function growingPath(url: string, from: string): Violation | undefined {
  if (url.length <= from.length) return undefined;
  const depth = segmentsOf(url).length;
  const repeatsBefore = depth > MAX_REPEATS + 1 ? repeatsIn(from) : 0;
  const isRepeating = repeatsBefore > 0 && repeatsIn(url) > Math.max(repeatsBefore, MAX_REPEATS);
  const isGrowing = isRepeating || url.includes("%252525") || depth > MAX_SEGMENTS;
  return isGrowing ? { kind: "addresses that keep growing", place: areaOf(url) } : undefined;
}

function revision(url: string): Violation | undefined {
  return REVISION.test(url) ? { kind: "a wiki's revisions", place: "" } : undefined;
}

export class AddressRules {
  /** For each path, the lists of parameter names that it was linked with. */
  readonly #parameterLists = new Map<string, Set<string>>();

  violationOf(url: string, from: string): Violation | undefined {
    const growing = growingPath(url, from);
    if (growing || !url.includes("?")) return growing;
    return revision(url) ?? this.#facets(url);
  }

  #facets(url: string): Violation | undefined {
    if (!url.includes("&")) return undefined;
    const path = url.slice(0, pathEndOf(url));
    const names = url.slice(path.length).replace(/=[^&]*/g, "");
    const lists = this.#parameterLists.get(path) ?? new Set();
    if (lists.size < MAX_PARAMETER_LISTS) this.#parameterLists.set(path, lists.add(names));
    return lists.has(names) ? undefined : { kind: "combinations of filters", place: path };
  }
}
