// Traps that show in an address, whatever its page says.

import { pathEndOf } from "../../../base/urls.ts";
import { segmentsOf } from "./shapes.ts";

const MAX_SEGMENTS = 20;
const REPEATS = 3;
/** Real pages at one path are asked for in only a few ways. */
const MAX_PARAMETER_LISTS = 40;
const REVISION = /(?<=[?&])(?:(?:oldid|diff)=|(?:action|do)=(?:history|revisions|diff|edit|info|raw|backlink)(?=&|$))/i;

export interface Offence {
  /** What kind of trap it is, in words. */
  kind: string;
  /** Offences of one place share an allowance. */
  place: string;
}

function mostRepeats(segments: string[]): number {
  const counts = new Map<string, number>();
  for (const segment of segments) if (/\D/.test(segment)) counts.set(segment, (counts.get(segment) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** A relative link that every page under it repeats, or an address that holds the one before it. */
function growingPath(url: string, from: string): Offence | undefined {
  if (url.length <= from.length) return undefined;
  const segments = segmentsOf(url);
  const isRepeating =
    segments.length >= REPEATS && mostRepeats(segments) >= REPEATS && segments.length > segmentsOf(from).length;
  const isNested = /%252525/.test(url);
  return isRepeating || isNested || segments.length > MAX_SEGMENTS
    ? { kind: "addresses that keep growing", place: "" }
    : undefined;
}

function revision(url: string): Offence | undefined {
  return REVISION.test(url) ? { kind: "a wiki's revisions", place: "" } : undefined;
}

export class AddressRules {
  /** For each path, the lists of parameter names that it was linked with. */
  readonly #parameterLists = new Map<string, Set<string>>();

  offenceOf(url: string, from: string): Offence | undefined {
    return growingPath(url, from) ?? (url.includes("?") ? (revision(url) ?? this.#facets(url)) : undefined);
  }

  #facets(url: string): Offence | undefined {
    if (!url.includes("&")) return undefined;
    const path = url.slice(0, pathEndOf(url));
    const names = url.slice(path.length).replace(/=[^&]*/g, "");
    const lists = this.#parameterLists.get(path) ?? new Set();
    if (lists.size < MAX_PARAMETER_LISTS) this.#parameterLists.set(path, lists.add(names));
    return lists.has(names) ? undefined : { kind: "combinations of filters", place: path };
  }
}
