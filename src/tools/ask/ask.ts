import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { originOf, shortened } from "../../base/urls.ts";
import { warningsOnPages } from "../../crawl/indexing/page-warnings.ts";
import { type ReadSiteServices, readSite, type StoredSite } from "../../crawl/indexing/read-site.ts";
import type { SiteRequest } from "../../crawl/indexing/request.ts";
import type { Asked } from "../../rank/passages/question.ts";
import type { PageScope } from "../../store/pages/rows.ts";
import type { FoundPassages } from "../../store/pages/search.ts";

/** The answer is due after a third of the deadline, and finding the passages takes some of that. */
const READING_SHARE = 0.3;
/** With less of the question than this in any passage, the site most likely does not answer it. */
const WEAK_FIT = 0.4;
/** With this much, a passage is worth giving before the whole site is read. */
const GOOD_FIT = 0.55;
const MOST_WORDS_NAMED = 10;
const LONGEST_WORD = 40;

export type AskRequest = SiteRequest & Asked & { limit: number };

export interface Findings extends FoundPassages, StoredSite {
  isWeak: boolean;
  /** It fits badly, and is about words for which the site has nothing. */
  isOffTopic: boolean;
}

/** An index that an earlier release built is rebuilt first, from the stored text. */
async function search(
  { store }: ReadSiteServices,
  call: Call,
  { question, terms, limit }: AskRequest,
  scope: PageScope,
): Promise<FoundPassages> {
  const read = (): Promise<FoundPassages> =>
    call.wait(store.read("searchPages", { scope, question, terms, limit }, call.signal));
  const found = await read();
  if (!found.isOutdated) return found;
  while (await call.wait(store.write("reindexSome", scope.site, call.signal)));
  return read();
}

function quoted(words: string[]): string {
  return words.map((word) => `"${word}"`).join(", ");
}

function warningsOn(findings: Findings, { rules, terms = [] }: AskRequest): string[] {
  const { pagesIndexed, passages, unmatched, replacements, isWeak, scope, coverage } = findings;
  const directory = shortened(scope.directory);
  if (pagesIndexed === 0) {
    const hasRules = rules?.include?.length || rules?.exclude?.length;
    // Pages that failed have a warning of their own, with the cause.
    return coverage.pages_pending || coverage.pages_failed
      ? []
      : [`No page under ${directory} ${hasRules ? "passes the rules" : "could be read"}.`];
  }
  const pages = `the ${counted(pagesIndexed, "page")} read under ${directory}`;
  const sentences: string[] = [];
  if (unmatched.length > 0)
    sentences.push(`${quoted(unmatched)} ${unmatched.length > 1 ? "are" : "is"} not in ${pages}.`);
  else if (passages.length === 0) sentences.push(`The question's words are not in ${pages}.`);
  const readings = replacements
    .slice(0, MOST_WORDS_NAMED)
    .map(
      ({ written, readAs }) => `"${shortened(written, LONGEST_WORD)}" was read as "${shortened(readAs, LONGEST_WORD)}"`,
    );
  if (readings.length > 0) sentences.push(`${readings.join(", and ")}.`);
  if (isWeak && passages.length > 0)
    sentences.push("The answer is weak: no passage has much of the question, so the site may not cover it.");
  if (sentences.length > 0 && !coverage.complete)
    sentences.push("Some pages are still unread, and may have what is missing.");
  const remedy = terms.length > 0 ? "Try other words" : `Try ${option("terms")} with words that the page would use`;
  if (isWeak) sentences.push(`${remedy}, in the site's language.`);
  return sentences.length > 0 ? [sentences.join(" ")] : [];
}

/** A warning on a page matters if the page is a result, or if a word that was not found may be in its missing part. */
function mayAffectAnswer({ passages, unmatched }: Findings, page: string): boolean {
  return passages.length === 0 || unmatched.length > 0 || passages.some(({ url }) => url === page);
}

export async function ask(services: ReadSiteServices, call: Call, request: AskRequest): Promise<Findings> {
  const { store, client } = services;
  const hasAnswer = async (scope: PageScope): Promise<boolean> =>
    (await search(services, call, request, scope)).fit >= GOOD_FIT;
  const earlyAnswer = call.hasDeadline && { patienceMs: call.deadlineMs * READING_SHARE, hasAnswer };
  const site = await readSite(services, call, { ...request, ...earlyAnswer });
  const found = await search(services, call, request, site.scope);
  if (!found.isLastUsed) await call.wait(store.write("markUsed", site.scope.site, call.signal));
  for (const origin of new Set([...found.passages, ...found.morePages].map(({ url }) => originOf(url)))) {
    if (origin !== originOf(request.target.url)) await call.wait(client.checkAddress(`${origin}/`, call.signal));
  }
  const unmatched = found.unmatched.slice(0, MOST_WORDS_NAMED).map((word) => shortened(word, LONGEST_WORD));
  const fitsBadly = found.fit < WEAK_FIT;
  const isReplaced = (word: string): boolean => found.replacements.some(({ written }) => written === word);
  const isOffTopic = fitsBadly && !found.unmatched.every(isReplaced);
  const findings = { ...site, ...found, unmatched, isWeak: fitsBadly || found.isStray, isOffTopic };
  const pageWarnings = await call.wait(store.read("pageWarnings", site.scope, call.signal));
  const relevant = pageWarnings.filter(({ url }) => mayAffectAnswer(findings, url));
  for (const warning of [...warningsOn(findings, request), ...warningsOnPages(relevant)]) call.warn(warning);
  for (const url of call.rendered)
    if (!found.passages.some((passage) => passage.url === url)) call.rendered.delete(url);
  return findings;
}
