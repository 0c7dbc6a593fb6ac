import { runBinary } from "../../support/binary.ts";
import type { Json } from "../../support/scout.ts";
import { htmlPage } from "../../support/site.ts";

/** Runs the command, and parses what it prints in its usual format. */
export async function pages(args: string[], options?: Parameters<typeof runBinary>[1]) {
  const outcome = await runBinary(["pages", ...args], options);
  const lines = outcome.stdout.split("\n").filter(Boolean);
  const records: Json[] = args.includes("--format") ? [] : lines.map((line) => JSON.parse(line));
  return { ...outcome, lines, records };
}

export function page(title: string, links: string[] = [], { head = "", body = "" } = {}) {
  const menu = links.map((href) => `<a href="${href}">Go</a>`).join(" ");
  return htmlPage(
    `<nav>${menu}</nav><main><h1>${title}</h1><p>All that is known of ${title} is told here.</p>${body}</main>`,
    `<title>${title}</title>${head}`,
  );
}

export const canonical = (href: string) => ({ head: `<link rel="canonical" href="${href}">` });
