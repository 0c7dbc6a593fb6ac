import type { Directive } from "./directives.ts";

/** What a file says to one agent. */
export interface AgentGroups {
  /** The Allow and Disallow lines of each group that names the agent. Agents named together share one list. */
  groups: Set<Directive[]>;
  crawlDelay?: number;
}

/** The name in a User-agent line or a User-Agent header: its first word, without a version, in lower case. */
export function agentName(userAgent: string): string {
  const name = /^(?:\*(?!\S)|[\p{L}\d_.-]+)/u.exec(userAgent.trim());
  return name ? name[0].toLowerCase() : "";
}

/** Groups by agent name. Only a rule ends a run of User-agent lines (RFC 9309, 2.2.4). */
export function groupByAgent(directives: readonly Directive[]): Map<string, AgentGroups> {
  const byAgent = new Map<string, AgentGroups>();
  let group: Directive[] = [];
  // A delay is meant for the agents above it, even where the group goes on to name more.
  let awaitingDelay: AgentGroups[] = [];
  for (const directive of directives) {
    if (directive.field === "allow" || directive.field === "disallow") group.push(directive);
    else if (directive.field === "user-agent") {
      if (group.length) [group, awaitingDelay] = [[], []];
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
