// https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag

/** Before a colon, any other word names a crawler. */
const RULE_WITH_VALUE = /^(?:max-[\w-]+|unavailable_after)$/;

/** Whether the value of a robots meta tag or an `X-Robots-Tag` header has this rule for every crawler, or for Google's. */
export function forbids(rules: string, wanted: "noindex" | "nofollow"): boolean {
  let crawler = "googlebot";
  return rules
    .toLowerCase()
    .split(",")
    .some((part) => {
      const [, label, rule] = /^\s*(?:([a-z][\w-]*)\s*:)?(.*)/s.exec(part) as RegExpExecArray;
      if (RULE_WITH_VALUE.test(label ?? "")) return false;
      crawler = label ?? crawler;
      return crawler === "googlebot" && (rule.split(/[\s;]/).includes(wanted) || rule.trim() === "none");
    });
}
