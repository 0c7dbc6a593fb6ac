// Gives the crawl a live site's pages, each with what the audit wants to know of it.
import type { PageFacts } from "../../content/facts/index.ts";
import { textLinesOf } from "../../content/facts/text-lines.ts";
import { decodeHtml } from "../../content/markup/decode.ts";
import { type Answered, crawledPage, SiteLoader } from "../../crawl/links/loader.ts";
import type { CrawledPage, Loaded, PageLoader } from "../../crawl/links/types.ts";
import type { AddressAnswer } from "./graph.ts";
import type { LiveSite } from "./live-site.ts";

export type AuditedPage = CrawledPage & { answer: AddressAnswer; facts?: PageFacts };

function read(answered: Answered, site: LiveSite): Loaded<AuditedPage> {
  const { answer, facts } = site.read(answered);
  if (answer.kind === "redirect") return { redirect: answer.to, status: answered.status };
  if (!facts || answered.kind !== "page") return { page: { answer, links: [], text: () => "" } };
  const page = crawledPage(facts, () => textLinesOf(decodeHtml(answered)), answered.headers);
  // An alternate may be the only way to a translation.
  const links = [...facts.links, ...facts.signals.alternates].map(({ url }) => ({ url: site.addressOf(url) }));
  return { page: { ...page, links, answer, facts, bytes: answered.bytes.length } };
}

/** On a staging server, a redirect to production stays within the crawl. */
function rerouted(loaded: Loaded<AuditedPage>, site: LiveSite): Loaded<AuditedPage> {
  if ("page" in loaded) return loaded;
  const { redirect, status, follow } = loaded;
  return {
    redirect: site.addressOf(redirect),
    status,
    follow: follow && (async (call) => rerouted(await follow(call), site)),
  };
}

export function loaderOf(site: LiveSite): PageLoader<AuditedPage> {
  const loader = new SiteLoader((call) => site.downloader(call), { read: (answered) => read(answered, site) });
  return {
    load: async (url, call) => rerouted(await loader.load(url, call), site),
    rulesOf: (origin, call) => loader.rulesOf(origin, call),
  };
}
