// Finds out whether the URL given is itself a sitemap.

import { ScoutError } from "../../base/errors.ts";
import { originOf } from "../../base/urls.ts";
import { sleep } from "../../base/waiting.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import type { RobotsTxt } from "../../net/robots/robots-txt.ts";
import { isNamedLikeSitemap } from "../../urls/normal-form.ts";
import { type FileOutcome, type FileSource, failed, type SeedAnswer } from "./files.ts";

const HOME_WAIT_MS = 3000;
const TEXT_PAGE = /^\/$|\.(?:mdx?|markdown)$/i;

/** Any Markdown page with links looks like an llms.txt. As a seed it is treated as a page, so its site is searched. */
function unlessPage(opened: FileOutcome): FileOutcome {
  const isText = opened.kind === "file" && (opened.file.format === "llms" || opened.file.format === "text");
  if (!isText || !TEXT_PAGE.test(new URL(opened.url).pathname)) return opened;
  return failed(opened.url, new ScoutError("PARSE_ERROR", "It is a page.", { reason: "not_a_sitemap" }));
}

async function hasEvidentSitemap(
  origin: string,
  robots: RobotsTxt,
  context: RequestContext,
  files: FileSource,
): Promise<boolean> {
  if (robots.file.sitemaps.length > 0) return true;
  const usual = `${origin}/sitemap.xml`;
  if (!robots.file.forAgent(context.services.userAgent).allows(usual)) return false;
  return (await files.open(usual, { typeOnly: true, isGuess: true })).kind === "file";
}

/** Opens the seed as a sitemap. It stops waiting for a slow home page if the site clearly has a sitemap elsewhere. */
export async function probeSeed(
  seed: string,
  typeOnly: boolean,
  robots: Promise<RobotsTxt>,
  context: RequestContext,
  files: FileSource,
  answers: SeedAnswer[],
): Promise<FileOutcome> {
  const onAnswer = (answer: SeedAnswer): number => answers.push(answer);
  const origin = originOf(seed);
  const probe = files.open(seed, { typeOnly, isGuess: !isNamedLikeSitemap(seed), onAnswer }).then(unlessPage);
  if (seed !== `${origin}/`) return probe;
  const answered = new AbortController();
  const giveUp = async (): Promise<FileOutcome> => {
    await sleep(Math.min(HOME_WAIT_MS, Math.max(context.call.remainingMs, 0) / 2), answered.signal);
    if (!(await hasEvidentSitemap(origin, await robots, context, files))) return probe;
    return failed(seed, new ScoutError("TIMEOUT", "The home page is slow to answer.", { reason: "slow" }));
  };
  return Promise.race([probe, giveUp()]).finally(() => answered.abort());
}
