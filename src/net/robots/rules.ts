// Parses robots.txt into each agent's rules, and judges URLs by them.

import { LRUCache } from "lru-cache";
import robotsParser from "robots-parser";
import { pathStartOf, shortened, withoutCredentials } from "../../base/urls.ts";
import { type Directive, readDirectives } from "./directives.ts";
import { type PathRule, rulesOf, targetOf } from "./rule.ts";
import { RuleIndex } from "./rule-index.ts";

/** Any origin will do, as only paths are compared; it is never contacted. */
const ORIGIN = "http://robots.invalid";
/**
 * Prefixed to both rules and paths, so that URL parsing leaves a path unchanged. It would otherwise drop a final `?`.
 */
const VERBATIM = "/?";
const FIRST_RULE_LINE = 2;
const MAX_RULES_KEPT = 50_000;

/** The Disallow line that wins for a canonical path and query, if any does. */
type Decider = (target: string) => Directive | undefined;

/** Whether a rule's match can depend on where its texts stand in a URL, and not only on their being there. */
function dependsOnPosition({ pattern, fragments }: PathRule): boolean {
  return pattern.endsWith("$") || fragments.length > 1;
}

function deciderFor(shortlist: readonly PathRule[], firstTarget: string): Decider {
  const lines = shortlist.map(({ directive, pattern }) => `${directive.field}: ${VERBATIM}${pattern}`);
  const parser = robotsParser(ORIGIN, ["user-agent: *", ...lines].join("\n"));
  const decide: Decider = (target) => {
    const winner = shortlist[parser.getMatchingLineNumber(ORIGIN + VERBATIM + target) - FIRST_RULE_LINE];
    return winner?.directive.field === "disallow" ? winner.directive : undefined;
  };
  if (shortlist.some(dependsOnPosition)) return decide;
  const verdict = decide(firstTarget);
  return () => verdict;
}

/** robots-parser matches the rules and picks the winner. It tries every rule it has, so it is shown only a shortlist. */
class RuleMatcher {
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
    // Fast path: if neither the rules nor the URL have escapes, the raw URL is enough to show that no rule matches.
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
    if (this.#rulesKept > MAX_RULES_KEPT) {
      this.#deciders.clear();
      this.#rulesKept = shortlist.length;
    }
    return this.#deciders.getOrInsert(key, deciderFor(shortlist, target));
  }
}

/** What a file says to one agent. */
interface AgentGroups {
  /** The Allow and Disallow lines of each group that names the agent. Agents named together share one list. */
  groups: Set<Directive[]>;
  crawlDelay?: number;
}

/** The name in a User-agent line or a User-Agent header: its first word, without a version, in lower case. */
function agentName(userAgent: string): string {
  const name = /^(?:\*(?!\S)|[\p{L}\d_.-]+)/u.exec(userAgent.trim());
  return name ? name[0].toLowerCase() : "";
}

/** Groups by agent name. Only a rule ends a run of User-agent lines (RFC 9309, 2.2.4). */
function groupByAgent(directives: readonly Directive[]): Map<string, AgentGroups> {
  const byAgent = new Map<string, AgentGroups>();
  let group: Directive[] = [];
  // A Crawl-delay applies to the agents named above it, even if the group goes on to name more.
  let awaitingDelay: AgentGroups[] = [];
  for (const directive of directives) {
    if (directive.field === "allow" || directive.field === "disallow") group.push(directive);
    else if (directive.field === "user-agent") {
      if (group.length > 0) {
        group = [];
        awaitingDelay = [];
      }
      const name = agentName(directive.value);
      if (name === "") continue;
      const own = byAgent.get(name) ?? { groups: new Set() };
      byAgent.set(name, own);
      own.groups.add(group);
      awaitingDelay.push(own);
    } else if (directive.field === "crawl-delay") {
      const seconds = Number.parseFloat(directive.value.replace(",", "."));
      if (!Number.isFinite(seconds) || seconds < 0) continue;
      for (const own of awaitingDelay.splice(0)) own.crawlDelay ??= seconds;
    }
  }
  return byAgent;
}

export interface Refusal {
  /** The line as written, without its comment, such as `Disallow: /private`. */
  rule: string;
  /** From 1, in the original file. */
  line: number;
}

/** URLs are absolute and in WHATWG normal form. Only their path and query count. */
export interface AgentRules {
  /** Faster if `mayEscapeAscii` is false, which promises that no escape in the URL stands for an ASCII character. */
  allows(url: string, mayEscapeAscii?: boolean): boolean;
  refusal(url: string): Refusal | undefined;
  /** Seconds. */
  readonly crawlDelay: number | undefined;
}

export interface RobotsFile {
  /** Absolute http(s) addresses, in order and unique. */
  readonly sitemaps: readonly string[];
  /** The values of `Sitemap:` lines that are not http(s) addresses. */
  readonly unusableSitemaps: readonly { written: string; line: number }[];
  /** Takes a name or a whole User-Agent string, whose first word is the name. */
  forAgent(userAgent: string): AgentRules;
}

const AGENTS_KEPT = 8;

/** Parses a robots.txt by RFC 9309, and tolerates common mistakes. Any text is a valid file. */
export function parseRobots(text: string, robotsUrl: string): RobotsFile {
  const directives = [...readDirectives(text)];
  const byAgent = groupByAgent(directives);
  const fallback = byAgent.get("*") ?? { groups: new Set() };
  const compiled = new LRUCache<AgentGroups, AgentRules>({ max: AGENTS_KEPT, memoMethod: agentRules });
  // A crawl asks for the same agent at every page.
  let last: { userAgent: string; rules: AgentRules } | undefined;
  return {
    ...declaredSitemaps(directives, robotsUrl),
    forAgent(userAgent) {
      if (last?.userAgent !== userAgent)
        last = { userAgent, rules: compiled.memo(byAgent.get(agentName(userAgent)) ?? fallback) };
      return last.rules;
    },
  };
}

function agentRules({ groups, crawlDelay }: AgentGroups): AgentRules {
  const matcher = new RuleMatcher([...groups].flat());
  return {
    crawlDelay,
    allows: (url, mayEscapeAscii) => matcher.forbiddingLine(url, mayEscapeAscii) === undefined,
    refusal(url) {
      const directive = matcher.forbiddingLine(url);
      return directive && { rule: directive.text, line: directive.line };
    },
  };
}

function declaredSitemaps(directives: readonly Directive[], robotsUrl: string): Omit<RobotsFile, "forAgent"> {
  const base = new URL(robotsUrl);
  const ownHost = base.host.replace(/^www\./, "");
  const addresses = new Set<string>();
  const unusableSitemaps: { written: string; line: number }[] = [];
  for (const { field, value, line } of directives) {
    if (field !== "sitemap") continue;
    // Several on one line, or one in quotes or angle brackets.
    for (const written of value.split(/(?:,?\s|,)(?=https?:\/\/)/i)) {
      const address = written.trim().replace(/^["'<](.*)["'>]$/, "$1");
      const lacksScheme = address.replace(/^www\./, "").startsWith(`${ownHost}/`);
      const url = address === "" ? null : URL.parse(lacksScheme ? `//${address}` : address, base);
      if (url?.protocol === "http:" || url?.protocol === "https:") addresses.add(url.href);
      else if (address !== "") unusableSitemaps.push({ written: shortened(withoutCredentials(address)), line });
    }
  }
  return { sitemaps: [...addresses], unusableSitemaps };
}
