import robotsParser from "robots-parser";
import { pathStartOf } from "../../base/urls.ts";
import type { Directive } from "./directives.ts";
import { targetOf } from "./encoding.ts";
import { type PathRule, rulesOf } from "./rule.ts";
import { RuleIndex } from "./rule-index.ts";

/** Any origin will do, as only paths are compared; it is never contacted. */
const ORIGIN = "http://robots.invalid";
/** Put before rules and paths alike, so that URL parsing leaves a path as it is: it would drop a final `?`. */
const VERBATIM = "/?";
const FIRST_RULE_LINE = 2;
const MOST_RULES_KEPT = 50_000;

/** The Disallow line that wins for a canonical path and query, if any does. */
type Decider = (target: string) => Directive | undefined;

/** Whether a rule's match can depend on where its texts stand in a URL, and not only on their being there. */
function dependsOnPlaces({ pattern, fragments }: PathRule): boolean {
  return pattern.endsWith("$") || fragments.length > 1;
}

function deciderFor(shortlist: readonly PathRule[], firstTarget: string): Decider {
  const lines = shortlist.map(({ directive, pattern }) => `${directive.field}: ${VERBATIM}${pattern}`);
  const parser = robotsParser(ORIGIN, ["user-agent: *", ...lines].join("\n"));
  const decide: Decider = (target) => {
    const winner = shortlist[parser.getMatchingLineNumber(ORIGIN + VERBATIM + target) - FIRST_RULE_LINE];
    return winner?.directive.field === "disallow" ? winner.directive : undefined;
  };
  if (shortlist.some(dependsOnPlaces)) return decide;
  const verdict = decide(firstTarget);
  return () => verdict;
}

/** robots-parser matches the rules and picks the winner. It tries every rule it has, so it is shown only a shortlist. */
export class RuleMatcher {
  readonly #disallows: RuleIndex;
  readonly #allows: RuleIndex;
  readonly #hasNoEscapes: boolean;
  readonly #deciders = new Map<number | string, Decider>();
  #rulesKept = 0;

  constructor(directives: readonly Directive[]) {
    const { allow = [], disallow = [] } = Object.groupBy(rulesOf(directives), ({ directive }) => directive.field);
    this.#disallows = new RuleIndex(disallow);
    this.#allows = new RuleIndex(allow);
    this.#hasNoEscapes = disallow.every(({ pattern }) => !pattern.includes("%"));
  }

  /** The line that forbids a URL, if any does. */
  forbiddingLine(url: string, mayEscapeAscii = true): Directive | undefined {
    // Without escapes on either side, a URL as it stands shows that no rule fits, which is so for most.
    const isPlain = this.#hasNoEscapes && !(mayEscapeAscii && url.includes("%"));
    if (isPlain && this.#disallows.shortlist(url, pathStartOf(url)).length === 0) return undefined;
    const target = targetOf(url);
    const disallows = this.#disallows.shortlist(target, 0);
    if (disallows.length === 0 || target === "/robots.txt") return undefined;
    const shortlist = [...disallows, ...this.#allows.shortlist(target, 0)];
    const key = shortlist.length === 1 ? shortlist[0].id : shortlist.map(({ id }) => id).join();
    return (this.#deciders.get(key) ?? this.#keep(key, shortlist, target))(target);
  }

  #keep(key: number | string, shortlist: PathRule[], target: string): Decider {
    this.#rulesKept += shortlist.length;
    if (this.#rulesKept > MOST_RULES_KEPT) {
      this.#deciders.clear();
      this.#rulesKept = shortlist.length;
    }
    return this.#deciders.getOrInsert(key, deciderFor(shortlist, target));
  }
}
