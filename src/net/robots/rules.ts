import { LRUCache } from "lru-cache";
import { shortened, withoutCredentials } from "../../base/urls.ts";
import { type Directive, readDirectives } from "./directives.ts";
import { type AgentGroups, agentName, groupByAgent } from "./groups.ts";
import { RuleMatcher } from "./rule-matcher.ts";

export interface Refusal {
  /** The line as written, without its comment, such as `Disallow: /private`. */
  rule: string;
  /** From 1, in the original file. */
  line: number;
}

/** URLs are absolute and in WHATWG normal form. Only their path and query count. */
export interface AgentRules {
  /** It is quicker if told that no escape in the URL stands for ASCII. */
  allows(url: string, mayEscapeAscii?: boolean): boolean;
  refusal(url: string): Refusal | undefined;
  /** Seconds. */
  readonly crawlDelay: number | undefined;
}

export interface RobotsFile {
  /** Absolute http(s) addresses, in order and unique. */
  readonly sitemaps: readonly string[];
  /** What `Sitemap:` lines name that is no http(s) address. */
  readonly unusableSitemaps: readonly { written: string; line: number }[];
  /** Takes a name or a whole User-Agent string, whose first word is the name. */
  forAgent(userAgent: string): AgentRules;
}

const AGENTS_KEPT = 8;

/** Reads a robots.txt by RFC 9309, forgiving common slips. Any text is a valid file. */
export function parseRobots(text: string, robotsUrl: string): RobotsFile {
  const directives = [...readDirectives(text)];
  const byAgent = groupByAgent(directives);
  const fallback = byAgent.get("*") ?? { groups: new Set() };
  const compiled = new LRUCache<AgentGroups, AgentRules>({ max: AGENTS_KEPT, memoMethod: agentRules });
  return {
    ...declaredSitemaps(directives, robotsUrl),
    forAgent: (userAgent) => compiled.memo(byAgent.get(agentName(userAgent)) ?? fallback),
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
