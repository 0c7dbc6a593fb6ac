import { originOf, siteOf } from "../../base/urls.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { type RobotsTxt, robotsTxtOf } from "../../net/robots/robots-txt.ts";
import type { WalkMemory } from "./memory.ts";
import type { Roots } from "./roots.ts";

/**
 * Finds the robots.txt for a listed URL: that of an origin which served the seed or a sitemap, or of its `www` or https
 * twin. No host is contacted merely because a URL names it.
 */
export class RobotsDirectory {
  readonly #context: RequestContext;
  readonly #memory: WalkMemory;
  readonly #roots: () => Promise<Roots>;
  /** The first serving origin of each site. */
  readonly #twins = new Map<string, string>();
  #originsSeen = 0;

  constructor(context: RequestContext, memory: WalkMemory, roots: () => Promise<Roots>) {
    this.#context = context;
    this.#memory = memory;
    this.#roots = roots;
  }

  #servingOrigin(origin: string): string | undefined {
    const { origins } = this.#memory;
    if (origins.has(origin)) return origin;
    if (origins.size !== this.#originsSeen) {
      for (const served of [...origins].reverse()) this.#twins.set(siteOf(served), served);
      this.#originsSeen = origins.size;
    }
    return this.#twins.get(siteOf(origin));
  }

  async of(origin: string): Promise<RobotsTxt | undefined> {
    const context = this.#context;
    const serving = this.#servingOrigin(originOf(context.reroute(`${origin}/`)));
    if (serving === undefined) return undefined;
    const ofSeed = (await this.#roots()).robots;
    return ofSeed?.url === `${serving}/robots.txt` ? ofSeed : context.call.wait(robotsTxtOf(serving, context));
  }
}
