import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { originOf, shortened } from "../../base/urls.ts";
import { type ReadSiteServices, readSite } from "../../crawl/indexing/read-site.ts";
import type { SiteRequest } from "../../crawl/indexing/request.ts";
import { addressOfPassage, headingOfPassage } from "../../rank/passages/split.ts";
import type { AskAnswer, AskResult } from "../../schemas/ask.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { FoundPassage } from "../../store/pages/search.ts";

const LONGEST_TITLE = 120;
/** The answer is due after a third of the deadline, and finding the passages takes some of that. */
const READING_SHARE = 0.3;

function resultOf(passage: FoundPassage): AskResult {
  const title = shortened(passage.title, LONGEST_TITLE);
  const url = addressOfPassage(passage.url, passage);
  return {
    url,
    title,
    heading: headingOfPassage(passage) || title,
    text: passage.text,
    score: Number(passage.score.toPrecision(3)),
  };
}

function whyNoResults(pages: number, { rules }: SiteRequest, directory: string): string {
  if (pages > 0)
    return `The question's words are not in the ${counted(pages, "page")} read under ${shortened(directory)}. Try others, in the site's language.`;
  const hasRules = rules?.include?.length || rules?.exclude?.length;
  return `No page under ${shortened(directory)} ${hasRules ? "passes the rules" : "could be read"}.`;
}

export async function ask(
  services: ReadSiteServices,
  call: Call,
  request: SiteRequest & { question: string; limit: number },
): Promise<{ data: AskAnswer; coverage: Coverage }> {
  const { store, client } = services;
  const { question, limit, target } = request;
  const { scope, coverage } = await readSite(services, call, {
    ...request,
    patienceMs: call.deadlineMs * READING_SHARE,
  });
  const found = await call.wait(store.read("searchPages", { scope, question, limit }, call.signal));
  if (!found.isLastUsed) await call.wait(store.write("markUsed", scope.site, call.signal));
  for (const origin of new Set(found.passages.map(({ url }) => originOf(url)))) {
    if (origin !== originOf(target.url)) await call.wait(client.checkAddress(`${origin}/`, call.signal));
  }
  if (found.passages.length === 0 && !coverage.pages_pending)
    call.warn(whyNoResults(found.pagesIndexed, request, scope.directory));
  return { data: { pages_indexed: found.pagesIndexed, results: found.passages.map(resultOf) }, coverage };
}
