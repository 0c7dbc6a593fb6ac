// What the store holds, site by site, as data and as text.

import { counted } from "../base/counted.ts";
import { MIB } from "../base/limits.ts";
import type { StoreSummary } from "../schemas/store.ts";
import type { Holding } from "./holdings.ts";

type SiteSummary = StoreSummary["sites"][number];

const iso = (time: number): string => new Date(time).toISOString();
const total = (holdings: Holding[], of: "bytes" | "count"): number => holdings.reduce((sum, each) => sum + each[of], 0);

export function sitesOf(holdings: Holding[]): SiteSummary[] {
  const sites = [...Map.groupBy(holdings, ({ url }) => url)].sort(([a], [b]) => (a < b ? -1 : 1));
  return sites.map(([url, all]) => {
    const cached = all.filter(({ kind }) => kind === "pages");
    const usedAt = Math.max(...cached.map(({ at }) => at));
    return {
      url,
      bytes: total(all, "bytes"),
      ...(cached.length > 0 && {
        pages: { count: total(cached, "count"), bytes: total(cached, "bytes"), used_at: iso(usedAt) },
      }),
      snapshots: all.flatMap(({ snapshot, at, count, bytes }) => {
        if (!snapshot) return [];
        const { id, name, hasText, isDelivered } = snapshot;
        return {
          id,
          ...(name && { name }),
          taken_at: iso(at),
          urls: count,
          bytes,
          has_text: hasText,
          delivered: isDelivered,
        };
      }),
    };
  });
}

function size(bytes: number): string {
  return bytes < MIB ? `${Math.ceil(bytes / 1024)} KB` : `${Number((bytes / MIB).toFixed(1))} MB`;
}

function line(what: string, time: string, amount: string, bytes: number, notes: unknown[] = []): string {
  const cells = [what.padEnd(17), time, amount.padStart(13), size(bytes).padStart(8)];
  return `  ${cells.join("  ")}  ${notes.filter(Boolean).join(", ")}`.trimEnd();
}

function drawSite({ url, bytes, pages, snapshots }: SiteSummary): string[] {
  return [
    "",
    `${url}  ${size(bytes)}`,
    ...(pages ? [line("page text", pages.used_at, counted(pages.count, "page"), pages.bytes)] : []),
    ...snapshots.map(({ id, name, taken_at, urls, bytes, has_text, delivered }) => {
      const notes = [
        name && `named ${JSON.stringify(name)}`,
        has_text && "with text",
        !delivered && "output not delivered",
      ];
      return line(id, taken_at, counted(urls, "URL"), bytes, notes);
    }),
  ];
}

export function drawSummary({ folder, bytes, limit_bytes, sites }: StoreSummary): string {
  if (sites.length === 0) return `The store in ${folder} is empty.\n`;
  return [
    `The store in ${folder} holds ${size(bytes)} of at most ${size(limit_bytes)}.`,
    ...sites.flatMap(drawSite),
    "",
  ].join("\n");
}
