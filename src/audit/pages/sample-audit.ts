// `check_pages`: requests some of the listed pages.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { setting } from "../../base/message.ts";
import { originOf } from "../../base/urls.ts";
import { withPages } from "../../crawl/run/tally.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { Entry } from "../entry-reader.ts";
import type { Findings } from "../findings.ts";
import { SiteGraph } from "./graph.ts";
import type { LiveSite } from "./live-site.ts";
import { elsewhereWarning, judgePages, type PageAudit, type PagesJudged, unjudgedWarnings } from "./page-audit.ts";
import { PageSample } from "./sample.ts";

export class SampleAudit implements PageAudit {
  readonly checksLinks = false;
  readonly #wanted: number;
  readonly #site: LiveSite;
  readonly #services: HttpServices;
  readonly #sample: PageSample;
  readonly graph: SiteGraph;
  #ask: ((call: Call) => Promise<void>) | undefined;
  readonly #passedOver = { elsewhere: 0, forbidden: 0 };

  constructor(wanted: number, site: LiveSite, services: HttpServices, isExcluded?: UrlMatcher) {
    this.#wanted = wanted;
    this.#site = site;
    this.#services = services;
    this.#sample = new PageSample(wanted);
    this.graph = new SiteGraph(site, { exclude: isExcluded });
  }

  get bytes(): number {
    return this.#sample.bytes + this.graph.bytes;
  }

  offer({ url, place, host: { robotsTxt } }: Entry, isNew: boolean): void {
    if (!isNew || this.graph.isExcluded(url)) return;
    const { ignoreRobots, userAgent } = this.#services;
    if (!robotsTxt) this.#passedOver.elsewhere++;
    else if (ignoreRobots || (!robotsTxt.isUnavailable && robotsTxt.file.forAgent(userAgent).allows(url))) {
      this.#sample.offer(url, place);
    } else this.#passedOver.forbidden++;
  }

  async run(call: Call): Promise<void> {
    const [site, graph] = [this.#site, this.graph];
    if (graph.listed.length === 0) for (const page of this.#sample.pages()) graph.list(page.url, page);
    const origins = new Set(graph.listed.map(({ address }) => originOf(address)));
    for (const origin of origins) site.addOrigin(origin);
    for (const origin of origins) await call.wait(site.catchAll.probe(`${origin}/`, call));
    this.#ask ??= site.requesting(
      graph.listed.values().filter(({ answer }) => !answer),
      { graph },
    );
    await this.#ask(call);
  }

  judge(findings: Findings): PagesJudged {
    const graph = this.graph;
    judgePages(graph, findings);
    const pending = graph.listed.filter(({ answer }) => !answer).length;
    const unjudged = graph.listed.filter(({ answer }) => answer?.kind === "unjudged");
    const lacking = this.#wanted - graph.listed.length;
    const { elsewhere, forbidden } = lacking > 0 ? this.#passedOver : { elsewhere: 0, forbidden: 0 };
    const warnings = unjudgedWarnings(unjudged, "page", graph);
    if (elsewhere > 0) warnings.push(elsewhereWarning(elsewhere));
    if (forbidden > 0) {
      warnings.push(
        `No request was made for ${counted(forbidden, "URL")}, as robots.txt does not allow it or could not be read. The site's owner may give ${setting("ignore-robots-txt")}.`,
      );
    }
    if (pending > 0)
      warnings.push(`${counted(pending, "sampled page")} still to be checked: call again with the same arguments.`);
    const checked = graph.listed.length - pending - unjudged.length;
    const left = Math.min(lacking, elsewhere + forbidden);
    const counts = { read: checked, failed: unjudged.length, pending, left };
    return { checked, warnings, coverage: withPages({ complete: true }, counts) };
  }
}
