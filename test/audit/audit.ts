import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Settings } from "../../src/tools/services.ts";
import { temporaryFolder } from "../support/folders.ts";
import { type Json, openScout } from "../support/scout.ts";
import { type Listed, type Route, serveSite, urlset } from "../support/site.ts";

export const ROBOTS = "User-agent: *\nDisallow: /private\nSitemap: {origin}/sitemap.xml\n";

const PREFIXES = [
  'xmlns:xhtml="http://www.w3.org/1999/xhtml"',
  'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"',
  'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"',
  'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"',
].join(" ");

/** A urlset that declares Google's extensions. */
export const extended = (listed: Listed[]): string => urlset(listed).replace("<urlset", `<urlset ${PREFIXES}`);

export const alternate = (tag: string, path: string): string =>
  `<xhtml:link rel="alternate" hreflang="${tag}" href="{origin}${path}"/>`;

/** Elements of one prefix, from nested objects. */
export function elements(prefix: string, fields: object): string {
  const write = ([name, value]: [string, unknown]): string =>
    value === undefined
      ? ""
      : `<${prefix}:${name}>${typeof value === "object" ? elements(prefix, value as object) : value}</${prefix}:${name}>`;
  return Object.entries(fields).map(write).join("");
}

/** Each code with its count. */
export const countsOf = ({ data }: Json): Record<string, number> =>
  Object.fromEntries(data.findings.map(({ code, count }: Json) => [code, count]));

/** Most pages of these tests have no title, so that is left out unless a test gives `checksTitles`. */
export const withoutTitles = ({ checksTitles, ...args }: Json): Json =>
  checksTitles ? args : { ...args, ignore: ["title_missing", ...(args.ignore ?? [])] };

/** Audits a site whose robots.txt declares /sitemap.xml. */
export async function audit(routes: Record<string, Route>, args: Json = {}, settings: Partial<Settings> = {}) {
  using site = await serveSite({ "/robots.txt": ROBOTS, ...routes });
  using scout = openScout(settings);
  const envelope = await scout.ok("audit_sitemaps", { ...withoutTitles(args), url: site.origin + (args.url ?? "") });
  const examples = (code: string): Json[] => envelope.data.findings.find((each: Json) => each.code === code).examples;
  return { ...envelope, site, examples, counts: countsOf(envelope) };
}

/** One link a line. */
export const linksTo = (links: string[]): string => links.map((link) => `<a href="${link}">Link</a>`).join("\n");

/** A built site in a temporary folder, where `{origin}` stands for https://tea.test. Use with `using`. */
export function builtSite(files: Record<string, string | Uint8Array>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder.path, name)), { recursive: true });
    const filled = typeof content === "string" ? content.replaceAll("{origin}", "https://tea.test") : content;
    writeFileSync(join(folder.path, name), filled);
  }
  return folder;
}
