// The rules that choose URLs: as tools take them, and as answers show them applied.
import * as z from "zod";
import { momentOf } from "../base/dates/moments.ts";
import { MAX_PATTERN_LENGTH, MAX_PATTERNS } from "../base/limits.ts";

/** Matches `user:password@` in a pattern written as a URL. It is removed, because answers repeat the rules. */
const CREDENTIALS = /(?<=\/\/)(?:[^/*:@]*:[^/]*|[^/*:@]+)@|^[^/*:@]+:[^/]*@/g;

export function momentArgument(description: string): z.ZodOptional<z.ZodString> {
  const problem =
    "is no moment, or an ambiguous one; write it like 2026-03-01, 2026-03-01T12:00:00Z, yesterday, 36h, 7d or 2w";
  return z
    .string()
    .refine((text) => !Number.isNaN(momentOf(text, Date.now())), problem)
    .optional()
    .describe(description);
}

function patterns(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  const pattern = z
    .string()
    .max(MAX_PATTERN_LENGTH, { error: `the limit is ${MAX_PATTERN_LENGTH} characters`, abort: true })
    .overwrite((text) => text.replace(CREDENTIALS, ""))
    .min(1, "a pattern cannot be empty");
  return z.array(pattern).max(MAX_PATTERNS, `the limit is ${MAX_PATTERNS} patterns`).optional().describe(description);
}

export const filterRules = {
  include: patterns(
    'Keep only URLs that match a pattern, in any case: "/docs" (that path and below), "/blog/*/2024*", "*.{pdf,zip}", "pricing" (anywhere). * crosses slashes.',
  ),
  exclude: patterns("Drop URLs that match a pattern. Wins over include."),
  modified_since: momentArgument(
    "Keep entries dated at or after this: 2026-03-01 (UTC), yesterday, 36h, 7d. Drops undated ones.",
  ),
  sitemaps: patterns("Use only the sitemap files whose URL matches a pattern. Indexes are always followed."),
  trust_index_dates: z
    .boolean()
    .optional()
    .describe("Skip files that their index dates before modified_since. Faster, but those dates often lie."),
  same_site: z.boolean().optional().describe("Drop URLs outside the site's host, its www twin and its subdomains."),
  respect_robots: z.boolean().optional().meta({ description: "Drop URLs that robots.txt forbids.", default: true }),
  robots_agent: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe("The crawler name to judge robots.txt for, like Googlebot. By default our own."),
};

export const frontierRules = z.strictObject({
  ...filterRules,
  max_urls: z.int().min(1).optional().describe("A cap over all pages."),
  order: z
    .enum(["sitemap", "newest", "priority"])
    .optional()
    .meta({ description: "newest and priority read the whole site, and give its best max_urls.", default: "sitemap" }),
});

const WITH_DEFAULTS = { trust_index_dates: true, same_site: true, respect_robots: true, robots_agent: true } as const;

export const FilterRules = z.lazy(() =>
  z.object(filterRules).required(WITH_DEFAULTS).describe("The rules that choose URLs, with their defaults filled in."),
);
export type FilterRules = z.infer<typeof FilterRules>;

export const FrontierRules = z.lazy(() => frontierRules.required({ ...WITH_DEFAULTS, order: true }));
export type FrontierRules = z.infer<typeof FrontierRules>;
