// Finds out whether the URL given is itself a sitemap.
import { ScoutError } from "../../base/errors.ts";
import { originOf } from "../../base/urls.ts";
import { sleep } from "../../base/waiting.ts";
import type { RobotsTxt } from "../../http/robots-txt.ts";
import type { Visit } from "../../http/visit.ts";
import { isNamedLikeSitemap } from "../../sitemap/location.ts";
import { FileFailure, type FileSource, type Opened } from "./files.ts";

const HOME_PATIENCE_MS = 3000;
const TEXT_PAGE = /^\/$|\.(?:mdx?|markdown)$/i;

/** By its content, any Markdown page with links could be an llms.txt. As a seed, it stands for its site. */
function unlessPage(opened: Opened): Opened | FileFailure {
  const isText = opened.file?.format === "llms" || opened.file?.format === "text";
  if (!isText || !TEXT_PAGE.test(new URL(opened.url).pathname)) return opened;
  return new FileFailure(new ScoutError("PARSE_ERROR", "It is a page.", { reason: "not_a_sitemap" }), opened.url);
}

async function hasEvidentSitemap(origin: string, robots: RobotsTxt, visit: Visit, files: FileSource): Promise<boolean> {
  if (robots.file.sitemaps.length > 0) return true;
  const usual = `${origin}/sitemap.xml`;
  if (!robots.file.forAgent(visit.services.userAgent).allows(usual)) return false;
  return !((await files.open(usual, { glance: true, isGuess: true }).catch(ScoutError.from)) instanceof ScoutError);
}

/** The seed as a sitemap, or why it is none. A slow home page is not waited for if the site shows a sitemap without it. */
export async function probeSeed(
  seed: string,
  glance: boolean,
  robots: Promise<RobotsTxt>,
  visit: Visit,
  files: FileSource,
): Promise<Opened | FileFailure> {
  const origin = originOf(seed);
  const probe = files
    .open(seed, { glance, isGuess: !isNamedLikeSitemap(seed) })
    .then(unlessPage, (error: FileFailure) => error);
  if (seed !== `${origin}/`) return probe;
  const answered = new AbortController();
  const giveUp = async (): Promise<Opened | FileFailure> => {
    await sleep(Math.min(HOME_PATIENCE_MS, visit.call.remainingMs / 2), answered.signal);
    if (!(await hasEvidentSitemap(origin, await robots, visit, files))) return probe;
    return new FileFailure(new ScoutError("TIMEOUT", "The home page is slow to answer.", { reason: "slow" }), seed);
  };
  return Promise.race([probe, giveUp()]).finally(() => answered.abort());
}
