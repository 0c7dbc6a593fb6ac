import type { Lead } from "../links/lead.ts";
import { hasToken, withoutTokens } from "./shapes.ts";

/** A page with more links of one kind is a list of things that have random ids. */
const MAX_STAMPED_LINKS = 4;

/** Finds links that may be known ones under a new random token. */
export class Tokens {
  readonly #known = new Set<string>();

  get bytes(): number {
    return 100 * this.#known.size;
  }

  /** `found` are the new leads of one page. */
  repeatedAmong(found: Lead[]): Set<Lead> {
    const kinds = Map.groupBy(
      found.filter(({ url }) => hasToken(url)),
      ({ url }) => withoutTokens(url),
    );
    const repeated = [...kinds].flatMap(([kind, leads]) =>
      this.#known.has(kind) && leads.length <= MAX_STAMPED_LINKS ? leads : [],
    );
    for (const kind of kinds.keys()) this.#known.add(kind);
    return new Set(repeated);
  }
}
