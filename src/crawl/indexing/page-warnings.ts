import { counted } from "../../base/counted.ts";
import { advice, tool } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";

const MOST_KINDS = 3;

/** What the text of stored pages lacks: one warning for each of the commonest kinds, which names one page. */
export function warningsOnPages(pages: { url: string; warnings: string[] }[]): string[] {
  const all = pages.flatMap(({ url, warnings }) => warnings.map((warning) => ({ url, warning })));
  // Warnings of one kind differ only in their numbers and addresses.
  const kinds = Map.groupBy(all, ({ warning }) => warning.replace(/\(.*?\)|https?:\S+|[\d,]+/g, ""));
  const commonest = [...kinds.values()].sort((a, b) => b.length - a.length);
  const warnings = commonest.slice(0, MOST_KINDS).map(([{ url, warning }, ...others]) => {
    const alike = others.length > 0 ? ` The same holds for ${counted(others.length, "other page")}.` : "";
    return `${shortened(url)}: ${warning}${alike}`;
  });
  const rest = new Set(commonest.slice(MOST_KINDS).flatMap((kind) => kind.map(({ url }) => url))).size;
  const more = rest > 0 ? ` The text of ${counted(rest, "page")} has other flaws.` : "";
  if (warnings.length > 0)
    warnings.push(`${warnings.pop()}${more} ${advice(`For more on a page, use ${tool("fetch")}.`)}`);
  return warnings;
}
