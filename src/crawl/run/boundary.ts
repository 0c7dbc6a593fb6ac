// Which part of a site a run is about, and which addresses it may request.

import { originOf, pathEndOf, pathStartOf } from "../../base/urls.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import { manualOf } from "../../rank/manual.ts";
import { tidied } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { asDirectory, directoryOf, parentOf, Scope } from "../../urls/scope.ts";
import { isAction, isAsset } from "../../urls/unwanted.ts";
import type { PageRecord } from "../page/record.ts";

export type LinkRefusal = "outside" | "asset" | "action" | "excluded" | "robots";

export interface Judgement {
  /** What the run calls the address. */
  url: string;
  refusal?: LinkRefusal;
}

export interface ScopeChoice {
  /** Whether a sitemap lists a page below a directory, which helps to settle the scope. */
  isListedBelow?(scope: Scope): boolean;
  /** A page with none below it stands for its manual, and not only for its directory. */
  standsForManual?: boolean;
}

/** The directory that a URL stands for, given that it led to `page` at `url`. */
export function scopeOf(
  asked: string,
  url: string,
  page: PageRecord,
  { isListedBelow = () => false, standsForManual }: ScopeChoice = {},
): Scope {
  const askedFor = new Scope(asDirectory(asked));
  const reached = new Scope(asDirectory(url));
  // A directory that sends visitors on to one of its pages, such as `/` to `/en/home`, is still what was asked for.
  if (askedFor.hasBelow(url) || (askedFor.has(url) && isListedBelow(askedFor)))
    return new Scope(originOf(url) + askedFor.directory.slice(askedFor.origin.length));
  if (isListedBelow(reached)) return reached;
  const linked = page.outcome === "ok" ? page.facts.links.map((link) => link.url) : [];
  const pages = linked.filter((link) => !isAsset(link));
  const directory = directoryOf(url, pages);
  return new Scope(standsForManual ? manualOf(url, directory, pages) : directory);
}

/** The deepest directory on `origin` that holds the path of `asked` and every listed page, as a site's owner wants. */
export function scopeHolding(asked: string, origin: string, listed: string[]): Scope {
  const url = origin + asked.slice(pathStartOf(asked), pathEndOf(asked));
  const site = new Scope(`${origin}/`);
  let scope = new Scope(listed.length === 0 && /\.\w+$/.test(url) ? parentOf(url) : asDirectory(url));
  for (const page of listed) while (site.has(page) && !scope.has(page)) scope = new Scope(parentOf(scope.directory));
  return scope;
}

export class Boundary {
  readonly scope: Scope;
  readonly #rules: AgentRules | undefined;
  readonly #exclude: UrlMatcher | undefined;

  constructor(scope: Scope, rules: AgentRules | undefined, exclude: UrlMatcher | undefined) {
    this.scope = scope;
    this.#rules = rules;
    this.#exclude = exclude;
  }

  judge(link: string): Judgement {
    const tidy = tidied(link);
    if (!this.scope.has(tidy)) return { url: tidy, refusal: "outside" };
    const url = this.scope.respelled(tidy);
    return { url, refusal: this.#refusalOf(url) };
  }

  #refusalOf(url: string): LinkRefusal | undefined {
    if (isAsset(url)) return "asset";
    if (this.#exclude?.(url)) return "excluded";
    if (this.#rules?.allows(url) === false) return "robots";
    return isAction(url) ? "action" : undefined;
  }
}
