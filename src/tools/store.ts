import * as z from "zod";
import { counted } from "../base/counted.ts";
import { momentOf } from "../base/dates/moments.ts";
import { ScoutError } from "../base/errors.ts";
import { MIB } from "../base/limits.ts";
import { originOf } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { momentArgument } from "../schemas/rules.ts";
import { forgotten, storeSummary } from "../schemas/store.ts";
import type { Holding } from "../store/holdings.ts";
import { isUnder, meantBy } from "../store/holdings.ts";
import { drawSummary, sitesOf } from "../store/summary.ts";
import { urlArgument } from "./arguments.ts";
import { defineCommand } from "./tool.ts";

const MAX_NAMED = 5;

export const listStore = defineCommand({
  command: {
    name: "store",
    summary: "List the store's sites, snapshots and sizes",
    positionals: {},
    draw: drawSummary,
  },
  input: z.strictObject({}),
  output: storeSummary,

  async run(_, { services: { store }, call }) {
    const { holdings, bytes } = await store.read("contents", undefined, call.signal);
    const data = { folder: store.folder, bytes, limit_bytes: store.limitMb * MIB, sites: sitesOf(holdings) };
    return { data, source: store.folder };
  },
});

function named(holdings: Holding[]): string {
  return [...new Set(holdings.map(({ url }) => url))].slice(0, MAX_NAMED).join(", ");
}

export const forgetInStore = defineCommand({
  command: {
    name: "store forget",
    summary: "Remove a site from the store, or its older snapshots",
    positionals: { url: "URL" },
    flagHelp: { before: { value: "MOMENT" } },
    draw: ({ url, pages, snapshots }) =>
      `Forgot ${counted(snapshots, "snapshot")} and ${counted(pages, "page")} of ${url}\n`,
  },
  input: z.strictObject({
    url: urlArgument("A site as the store lists it, or a host or directory for all under it."),
    before: momentArgument("Remove only the snapshots taken before this moment, like 2026-03-01 or 30d."),
  }),
  output: forgotten,

  async run(args, { services: { store }, call }) {
    const { url } = parseTarget(args.url);
    const { holdings } = await store.read("contents", undefined, call.signal);
    const tracked = meantBy(
      url,
      holdings.flatMap((each) => (each.kind === "snapshot" ? each.url : [])),
    );
    const isMeant = (each: Holding): boolean =>
      each.kind === "snapshot" ? tracked.includes(each.url) : isUnder(each.url, url) || isUnder(url, each.url);
    const others = holdings.filter((each) => !isMeant(each) && isUnder(each.url, originOf(url)));
    if (!holdings.some(isMeant)) {
      const remedy =
        others.length > 0 ? `Of that host it holds ${named(others)}.` : "The command store lists what it holds.";
      throw new ScoutError("INVALID_INPUT", `The store in ${store.folder} holds nothing of ${url}. ${remedy}`);
    }
    const before = args.before === undefined ? undefined : momentOf(args.before, call.startedAt);
    const data = { url, ...(await store.write("forget", { url, before }, call.signal)) };
    const kept = others.filter((each) => isUnder(each.url, url));
    if (kept.length > 0) call.warn(`The snapshots of ${named(kept)} are kept. Forget each by its own URL.`);
    return { data, source: url };
  },
});
