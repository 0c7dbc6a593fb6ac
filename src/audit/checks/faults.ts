// The faults that checks find, and helpers that word them.

import type { ScoutError } from "../../base/errors.ts";
import { shortened, withoutCredentials } from "../../base/urls.ts";
import type { Place, Source } from "../../schemas/audit.ts";
import type { DetailElement } from "../../sitemaps/parse/details.ts";

/** A link that more pages hold comes from a template, and is one fault wherever it stands. */
export const MOST_PAGES_OF_A_LINK = 20;

/** What is wrong, at the subject's place unless it names another. It stands for `count` cases, by default one. */
export interface Fault extends Partial<Place> {
  detail: string;
  /** Every page that holds the link. The first is then the fault's place. */
  sources?: Source[];
  /** What a baseline knows it by: one name for all the spellings of `url`, or "" to go by the file alone. */
  address?: string;
  count?: number;
}

/** A site's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(withoutCredentials(text), 80));
}

export function nameOfPlace({ sitemap, line }: Place): string {
  return line ? `${sitemap}:${line}` : sitemap;
}

/** An error's first sentence. The rest is advice for a reader of the site, not for its owner. */
export function causeOf(error: ScoutError): string {
  return error.message.split(/\.\s|\.$/)[0];
}

/** A fault for each element for which `problem` returns a text. */
export function faultsOf(
  elements: DetailElement[],
  problem: (element: DetailElement, index: number) => string | false | undefined,
): Fault[] | undefined {
  let faults: Fault[] | undefined;
  for (let i = 0; i < elements.length; i++) {
    const detail = problem(elements[i], i);
    if (!detail) continue;
    faults ??= [];
    faults.push({ detail, line: elements[i].line });
  }
  return faults;
}
