// The changes that a crawler should visit: the added and changed URLs that robots.txt allows.

import type { Call } from "../base/call.ts";
import { originOf } from "../base/urls.ts";
import type { HttpServices } from "../net/http/request-context.ts";
import { robotsUnavailable } from "../net/robots/robots-txt.ts";
import type { AgentRules } from "../net/robots/rules.ts";
import type { Change } from "../schemas/changes.ts";
import type { Site } from "../urls/source.ts";

export class CrawlerFilter {
  forbidden = 0;
  readonly #rulesOf: (origin: string) => Promise<AgentRules | undefined>;
  readonly #rules = new Map<string, AgentRules | undefined>();

  constructor({ ignoreRobots, userAgent }: HttpServices, site: (call: Call) => Promise<Site>, call: Call) {
    this.#rulesOf = async (origin) => {
      const robots = ignoreRobots ? undefined : await (await site(call)).robotsOf(origin);
      if (robots?.isUnavailable) throw robotsUnavailable(robots, "Try again later: no change is lost.");
      return robots?.file.forAgent(userAgent);
    };
  }

  async keep(changes: Change[]): Promise<boolean[]> {
    const toVisit = changes.filter(({ change }) => change !== "removed");
    for (const origin of new Set(toVisit.map(({ url }) => originOf(url))))
      if (!this.#rules.has(origin)) this.#rules.set(origin, await this.#rulesOf(origin));
    const isKept = changes.map(
      ({ url, change }) => change !== "removed" && this.#rules.get(originOf(url))?.allows(url) !== false,
    );
    this.forbidden += toVisit.length - isKept.filter(Boolean).length;
    return isKept;
  }
}
