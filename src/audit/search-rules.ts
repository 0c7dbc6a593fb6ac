// What a robots.txt allows Google's crawlers.
// https://developers.google.com/search/docs/crawling-indexing/google-common-crawlers
import type { AgentRules, RobotsFile } from "../net/robots/rules.ts";

export type SearchRules = Record<"page" | "image" | "video", AgentRules>;

export function searchRulesOf(file: RobotsFile): SearchRules {
  const [anyone, page] = [file.forAgent("*"), file.forAgent("Googlebot")];
  // A crawler that has no group of its own obeys Googlebot's before the one for everybody.
  const rulesFor = (crawler: string): AgentRules => (file.forAgent(crawler) === anyone ? page : file.forAgent(crawler));
  return { page, image: rulesFor("Googlebot-Image"), video: rulesFor("Googlebot-Video") };
}
