// Requests the sampled pages, over as many calls as that takes.

import type { Place } from "../answers/audit.ts";
import { ScoutError } from "../base/errors.ts";
import { addressOf, shortened } from "../base/urls.ts";
import type { RobotsTxt } from "../http/robots-txt.ts";
import type { Visit } from "../http/visit.ts";
import { PageDownloader } from "../page/download.ts";
import { causeOf } from "./checks/files.ts";
import type { Findings } from "./findings.ts";
import { PageSample, type SampledPage } from "./page-sample.ts";
import { signalsOf } from "./page-signals.ts";
import type { PageSubject } from "./subjects.ts";

/** Failures that come of our own limits, and say nothing against the page. */
const OUR_REASONS = new Set<unknown>([
  "robots_disallowed",
  "robots_unavailable",
  "private_address",
  "too_large",
  "proxy",
]);

export class PageChecker {
  checked = 0;
  readonly wanted: number;
  readonly #sample: PageSample;
  readonly #passedOver = { elsewhere: 0, forbidden: 0 };
  #pages: SampledPage[] | undefined;
  /** By the page's number in the sample, so that findings do not depend on which answer came first. */
  readonly #outcomes: (PageSubject | "unjudged" | undefined)[] = [];
  #reported = 0;

  constructor(wanted: number) {
    this.wanted = wanted;
    this.#sample = new PageSample(wanted);
  }

  get bytes(): number {
    return this.#sample.bytes;
  }

  /** Pages that are chosen but not yet dealt with. */
  get pending(): number {
    return (this.#pages?.length ?? 0) - this.#reported;
  }

  /** Only the site's own hosts have a `robots`. */
  offer(url: string, place: Place, robots: RobotsTxt | undefined, { services }: Visit): void {
    if (this.wanted === 0) return;
    const { ignoreRobots, userAgent } = services;
    if (!robots) this.#passedOver.elsewhere++;
    else if (ignoreRobots || (!robots.isUnavailable && robots.file.forAgent(userAgent).allows(url))) {
      this.#sample.offer(url, place);
    } else this.#passedOver.forbidden++;
  }

  /** Throws at the deadline, or if the site asks for a wait that outlasts it. */
  async run(visit: Visit, findings: Findings): Promise<void> {
    this.#pages ??= this.#choose(visit);
    const downloader = new PageDownloader(visit, { prefers: "html", obeysRobots: !visit.services.ignoreRobots });
    const waiting = [...this.#pages.entries()].filter(([number]) => !this.#outcomes[number]).reverse();
    const work = async (): Promise<void> => {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        this.#outcomes[next[0]] = await request(next[1], downloader, visit);
        this.#report(findings);
      }
    };
    const ends = await Promise.allSettled(Array.from({ length: visit.services.concurrency }, work));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
  }

  #choose({ call }: Visit): SampledPage[] {
    const pages = this.#sample.pages();
    const { elsewhere, forbidden } = this.#passedOver;
    if (pages.length < this.wanted && elsewhere > 0) {
      call.warn(`${elsewhere} URLs on other hosts were not requested. If this is a staging server, give stands_for.`);
    }
    if (pages.length < this.wanted && forbidden > 0) {
      call.warn(`${forbidden} URLs were not requested, as robots.txt does not allow it or could not be read.`);
    }
    return pages;
  }

  #report(findings: Findings): void {
    for (let outcome = this.#outcomes[this.#reported]; outcome; outcome = this.#outcomes[++this.#reported]) {
      if (outcome === "unjudged") continue;
      findings.examine("page", outcome);
      this.checked++;
    }
  }
}

async function request(page: SampledPage, downloader: PageDownloader, visit: Visit): Promise<PageSubject | "unjudged"> {
  const { call, reroute } = visit;
  const subject = { place: page, addresses: [page.url, reroute(page.url)] };
  const hop = await call.wait(downloader.hop(addressOf(page.url)).catch(ScoutError.from));
  if (!(hop instanceof ScoutError)) {
    return "redirect" in hop ? { ...subject, ...hop } : { ...subject, signals: signalsOf(hop.arrived, page.url) };
  }
  // Without a status, the page was never requested: its turn comes after the deadline.
  if (hop.code === "INTERNAL_ERROR" || (hop.code === "RATE_LIMITED" && !hop.details.status)) throw hop;
  if (hop.code !== "RATE_LIMITED" && !OUR_REASONS.has(hop.details.reason)) return { ...subject, failure: hop };
  call.warn(`${shortened(page.url)} was not checked. ${causeOf(hop)}.`);
  return "unjudged";
}
