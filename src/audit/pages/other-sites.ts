// Whether a link to another host still leads somewhere. Only its status is read.

import type { Call } from "../../base/call.ts";
import { originOf } from "../../base/urls.ts";
import { STATUS } from "../../crawl/page/details.ts";
import { HttpFetcher } from "../../crawl/page/http-fetcher.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { ListRun } from "../../crawl/run/list-run.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import { answerOf } from "./answers.ts";
import type { LinkTarget, SiteGraph } from "./graph.ts";
import { unjudgedWarnings } from "./page-audit.ts";
import { interleaved } from "./sample.ts";

/** What sites answer to a program that they do not want. 999 is LinkedIn's. */
const REFUSALS = new Set<unknown>([401, 403, 429, 999]);
/** These lie with us, and could hide every broken link. */
const OWN_OBSTACLES = new Set<unknown>(["private_address", "proxy"]);
const HOSTS_AT_ONCE = 4;
/** A stranger's Retry-After or Crawl-delay must not hold up a build. Its links then get no verdict. */
const LONGEST_WAIT_MS = 15_000;

export class OtherSites {
  readonly #services: HttpServices;
  readonly #graph: SiteGraph;
  #run: ListRun | undefined;

  constructor(services: HttpServices, graph: SiteGraph) {
    this.#services = services;
    this.#graph = graph;
  }

  /** Where the site's links and entries end, if that is on another host. */
  #targets(): LinkTarget[] {
    const graph = this.#graph;
    return graph.needed().filter(({ address }) => !graph.naming.isOwn(address));
  }

  get pending(): number {
    return this.#targets().filter(({ answer }) => !answer).length;
  }

  get wereAllAsked(): boolean {
    return !this.#targets().some(({ answer }) => answer?.kind === "unjudged" && OWN_OBSTACLES.has(answer.reason));
  }

  /** The site's credentials stay behind. */
  #begin(): ListRun {
    const reader = new PageReader(new HttpFetcher(this.#services, { maxWaitMs: LONGEST_WAIT_MS }), STATUS);
    const addresses = this.#targets().flatMap(({ answer, address }) => (answer ? [] : address));
    const urls = interleaved([...Map.groupBy(addresses, originOf).values()]);
    return new ListRun<unknown>({ reader, urls, atOnce: HOSTS_AT_ONCE * this.#services.concurrency, givesUp: true });
  }

  async run(call: Call): Promise<void> {
    this.#run ??= this.#begin();
    for await (const { asked, step } of this.#run.steps(call)) {
      const page = step as PageRecord;
      const refusal = { kind: "unjudged", cause: "The host turns programs away" } as const;
      this.#graph.record(this.#graph.at(asked), REFUSALS.has(page.status) ? refusal : answerOf(page, true));
    }
  }

  warnings(): string[] {
    return unjudgedWarnings(this.#targets(), "external link", this.#graph);
  }
}
