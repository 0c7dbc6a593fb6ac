import type { Freshness, LastmodTrust, Outline } from "../../schemas/outline.ts";

const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const LONGEST_BAR = 24;

const AGES: Record<keyof Freshness, string> = {
  future: "in the future",
  last_week: "last 7 days",
  last_month: "8 to 30 days",
  last_year: "31 to 365 days",
  older: "older",
  undated: "no date",
};

const TRUST: Record<LastmodTrust, string> = {
  plausible: "the dates look plausible",
  uniform: "nearly all dates are the same, so they do not tell what changed",
  future: "many dates lie in the future, so they cannot be trusted",
  absent: "the URLs have no dates",
};

interface Row {
  label: string;
  count: number;
  note?: string;
}

/** An outline for a terminal `columns` wide: sections as a tree with bars, and freshness as a histogram. */
export function drawOutline(outline: Outline, columns: number): string {
  const { path, total_urls: total, languages, hosts, freshness, lastmod_trust: trust } = outline;
  const lines = [`${path}  ${formatCount(total)} ${total === 1 ? "URL" : "URLs"}`];
  if (total > 0) {
    const ages = (Object.keys(AGES) as (keyof Freshness)[])
      .filter((age) => freshness[age] > 0 || (age !== "future" && age !== "undated"))
      .map((age) => ({ label: `  ${AGES[age]}`, count: freshness[age] }));
    lines.push(...drawRows(treeRows(outline), columns), "", ...wrapped(`Freshness: ${TRUST[trust]}`, columns));
    if (trust !== "absent") lines.push(...drawRows(ages, columns));
    lines.push("");
    if (languages.length > 0) {
      lines.push(
        ...wrapped(`Languages: ${languages.map(({ code, urls }) => withCount(code, urls)).join(", ")}`, columns),
      );
    }
    lines.push(...wrapped(`Hosts: ${hosts.map(({ host, urls }) => withCount(host, urls)).join(", ")}`, columns));
  }
  return `${lines.map((line) => cut(line, columns).trimEnd()).join("\n")}\n`;
}

function treeRows({ path, sections, other_urls: otherUrls, other }: Outline): Row[] {
  const rows = sections.flatMap((section, index): Row[] => {
    const isLast = index === sections.length - 1 && otherUrls === 0;
    const inner = (section.subsections ?? []).map((subsection, place, all) => ({
      label: `${isLast ? "   " : "│  "}${branch(place === all.length - 1)}${subsection.path.slice(section.path.length)}`,
      count: subsection.urls,
    }));
    const name = section.path.startsWith(path) ? section.path.slice(path.length) : section.path;
    return [{ label: branch(isLast) + name, count: section.urls, note: section.template }, ...inner];
  });
  if (otherUrls > 0) rows.push({ label: `${branch(true)}(other)`, count: otherUrls, note: other?.template });
  return rows;
}

function drawRows(rows: Row[], columns: number): string[] {
  const most = Math.max(...rows.map(({ count }) => count));
  const countWidth = formatCount(most).length;
  const labelWidth = Math.min(Math.max(...rows.map(({ label }) => Bun.stringWidth(label))), Math.floor(columns * 0.4));
  const barWidth = Math.max(1, Math.min(LONGEST_BAR, Math.floor(columns / 5), columns - labelWidth - countWidth - 4));
  return rows.map(({ label, count, note = "" }) => {
    const cells = [padded(cut(label, labelWidth), labelWidth), formatCount(count).padStart(countWidth)];
    return [...cells, padded(bar(count / most, barWidth), barWidth), note].join("  ");
  });
}

/** Any share above zero shows at least an eighth of a character. */
function bar(share: number, width: number): string {
  const eighths = share > 0 ? Math.max(1, Math.round(share * width * 8)) : 0;
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}

function branch(isLast: boolean): string {
  return isLast ? "└─ " : "├─ ";
}

function withCount(name: string, count: number): string {
  return `${name} (${formatCount(count)})`;
}

function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - Bun.stringWidth(text)));
}

function cut(text: string, width: number): string {
  const trimmed = text.trimEnd();
  // One column short, since a wide character that straddles the edge is kept.
  return Bun.stringWidth(trimmed) <= width ? trimmed : Bun.sliceAnsi(trimmed, 0, width - 1, "…");
}

function wrapped(text: string, columns: number): string[] {
  return Bun.wrapAnsi(text, columns).split("\n");
}
