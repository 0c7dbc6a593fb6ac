import type { AgentRules } from "../../net/robots/rules.ts";
import { tidied } from "../../urls/names.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { Scope } from "../../urls/scope.ts";
import type { Judgement, LinkRefusal } from "./types.ts";
import { isAction, isAsset } from "./unwanted.ts";

/** Which addresses a crawl may request, and what it calls them. */
export class Boundary {
  readonly scope: Scope;
  readonly rules: AgentRules | undefined;
  readonly #exclude: UrlMatcher | undefined;

  constructor(scope: Scope, rules: AgentRules | undefined, exclude: UrlMatcher | undefined) {
    this.scope = scope;
    this.rules = rules;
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
    if (this.rules?.allows(url) === false) return "robots";
    return isAction(url) ? "action" : undefined;
  }
}
