// Whether a link to another host still leads somewhere. Only its status is read.
import type { Call } from "../../base/call.ts";
import { originOf } from "../../base/urls.ts";
import { PageDownloader, type PageOutcome } from "../../net/http/pages.ts";
import { type HttpServices, RequestContext } from "../../net/http/request-context.ts";
import type { AddressAnswer, LinkTarget, SiteGraph } from "./graph.ts";
import { answerOfStranger } from "./live-site.ts";
import { unjudgedWarnings } from "./page-audit.ts";
import { Requests } from "./requests.ts";
import { interleaved } from "./sample.ts";
import { traitsOf } from "./traits.ts";

/** What sites answer to a program that they do not want. 999 is LinkedIn's. */
const REFUSALS = new Set<unknown>([401, 403, 429, 999]);
/** These lie with us, and could hide every broken link. */
const OWN_OBSTACLES = new Set<unknown>(["private_address", "proxy"]);
const HOSTS_AT_ONCE = 4;
/** A stranger's Retry-After or Crawl-delay must not hold up a build. Its links then get no verdict. */
const LONGEST_WAIT_MS = 15_000;

function answerOf(got: PageOutcome): AddressAnswer {
  if (got.kind !== "failed") return { kind: "loaded", traits: traitsOf(got.url) };
  return REFUSALS.has(got.status)
    ? { kind: "unjudged", cause: "The host turns programs away" }
    : answerOfStranger(got.error);
}

export class OtherSites {
  readonly #services: HttpServices;
  readonly #graph: SiteGraph;
  readonly #requests: Requests;

  constructor(services: HttpServices, graph: SiteGraph) {
    this.#services = services;
    this.#graph = graph;
    this.#requests = new Requests(HOSTS_AT_ONCE * services.concurrency);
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

  /** The site's credentials stay behind, as this context has none. */
  async run(call: Call): Promise<void> {
    const context = new RequestContext(this.#services, call, {
      freshness: { since: call.startedAt, revalidate: false },
    });
    const obeysRobots = !this.#services.ignoreRobots;
    const downloader = new PageDownloader(context, {
      prefers: "html",
      obeysRobots,
      wantsBody: () => false,
      maxWaitMs: LONGEST_WAIT_MS,
    });
    const byHost = Map.groupBy(this.#targets(), ({ address }) => originOf(address));
    await this.#requests.answer(interleaved([...byHost.values()]), call, async (target) => {
      this.#graph.record(target, answerOf(await downloader.download(target.address)));
    });
  }

  warnings(): string[] {
    return unjudgedWarnings(this.#targets(), "external link", this.#graph);
  }
}
