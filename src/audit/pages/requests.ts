// Gets an answer for each of some targets, a few at a time, over as many calls as that takes.
import type { Call } from "../../base/call.ts";
import type { PageOutcome } from "../../net/http/pages.ts";
import type { LinkTarget, SiteGraph } from "./graph.ts";
import { checkRequested, type LiveSite } from "./live-site.ts";

export class Requests {
  readonly #atOnce: number;
  /** They outlast a call's deadline, so that no page is requested twice. */
  readonly #underWay = new Map<LinkTarget, Promise<void>>();

  constructor(atOnce: number) {
    this.#atOnce = atOnce;
  }

  /** `ask` records the answer. Throws at the deadline, or if the site asks for a wait that outlasts it. */
  async answer(targets: LinkTarget[], call: Call, ask: (target: LinkTarget) => Promise<void>): Promise<void> {
    const waiting = targets.toReversed();
    const work = async (): Promise<void> => {
      for (let target = waiting.pop(); target; target = waiting.pop()) {
        await call.wait(this.#underWay.get(target)?.catch(() => undefined) ?? Promise.resolve());
        if (target.answer) continue;
        const asked = ask(target).finally(() => this.#underWay.delete(target));
        this.#underWay.set(target, asked);
        await call.wait(asked);
        call.reportPage(waiting.length + this.#underWay.size);
      }
    };
    const ends = await Promise.allSettled(Array.from({ length: this.#atOnce }, work));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
  }
}

export interface Asking {
  site: LiveSite;
  graph: SiteGraph;
  call: Call;
  /** Whether a redirect to this address of the site may be followed. By default all are. */
  mayFollow?(address: string): boolean;
  /** Whether the links of the page that answers are wanted. */
  wantsLinksOf?(page: LinkTarget): boolean;
}

function recordChain(start: LinkTarget, got: PageOutcome, { site, graph, wantsLinksOf }: Asking): void {
  let target = start;
  for (const { url } of got.redirects) {
    graph.record(target, { kind: "redirect", to: url });
    target = graph.at(url);
  }
  if (got.kind === "vetoed") return;
  const { answer, facts } = site.read(got);
  graph.record(target, answer);
  if (facts && wantsLinksOf?.(target)) graph.addLinks(target, facts);
}

/** Requests one of the site's own addresses, and follows its redirects on the site. */
export async function askSite(start: LinkTarget, asking: Asking): Promise<void> {
  const { site, graph, call, mayFollow } = asking;
  const follows = (next: string): boolean => {
    const address = site.addressOf(next);
    return (
      site.isOwn(address) && mayFollow?.(address) !== false && !graph.isExcluded(next) && !graph.find(next)?.answer
    );
  };
  let address = start.address;
  let after: PageOutcome | undefined;
  do {
    after = await site.downloader(call).download(address, { follows, after });
    checkRequested(after);
    recordChain(start, after, asking);
    // A `meta` refresh goes on in the same chain, which bounds its length.
    address = graph.endOf(start).address;
  } while (after.kind === "page" && follows(address));
}
