// Turns the pages of a source into records, in the form that was asked for.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageEntry } from "../../schemas/pages.ts";
import { chunksOf } from "./chunks.ts";
import { documentIn, entryOf } from "./entry.ts";
import { LinkGraph } from "./link-graph.ts";
import { folderSource, listSource } from "./local-sources.ts";
import { siteSource } from "./site-source.ts";
import { SitemapPages } from "./sitemap.ts";
import type { Alias, Give, ReadPage, RecordSource } from "./source.ts";

const FAULTS_NAMED = 3;
const ROWS_AT_ONCE = 1000;

export type Form = "records" | "table" | "sitemap" | { chunkSize: number };

type Steps = AsyncIterable<ReadPage | Alias>;

export const SOURCES = { site: siteSource, folder: folderSource, list: listSource };

function isWanted(step: ReadPage | Alias): step is ReadPage {
  return "page" in step && !step.isLeftOut;
}

/** A site that asks for a longer pause than we wait ends the run, and what was read still counts. */
async function* stepsOf(source: RecordSource, call: Call): Steps {
  try {
    yield* source.steps(call);
  } catch (error) {
    if (!(error instanceof ScoutError && error.code === "RATE_LIMITED")) throw error;
    call.markIncomplete(`Reading stopped early. ${error.marked}`);
  }
}

async function giveRecords(steps: Steps, { shown }: RecordSource, give: Give, call: Call): Promise<void> {
  let broken = 0;
  for await (const step of steps) {
    if (!isWanted(step)) continue;
    const fault = step.page.outcome === "ok" && step.page.facts.metadata?.jsonLdFault;
    if (fault && ++broken <= FAULTS_NAMED)
      call.warn(`${shortened(shown(step.url))} has a block of JSON-LD that ${fault}, so json_ld lacks it.`);
    await give([entryOf(step, shown, call)]);
  }
  if (broken > FAULTS_NAMED) call.warn(`JSON-LD could not be read on ${counted(broken - FAULTS_NAMED, "more page")}.`);
}

async function giveChunks(steps: Steps, { shown }: RecordSource, give: Give, size: number, call: Call): Promise<void> {
  const absent = { count: 0, first: "" };
  for await (const step of steps) {
    if (!isWanted(step)) continue;
    const document = documentIn(step.page);
    if (document) await give(chunksOf(shown(step.url), document, size));
    // No record tells of it here. The run itself warns of those that failed.
    else if (step.foundBy === "list" && ["missing", "forbidden"].includes(step.page.outcome) && ++absent.count === 1)
      absent.first = step.asked;
  }
  if (absent.count > 0)
    call.warn(
      `${counted(absent.count, "URL")} of the list gave no chunk, such as ${shortened(absent.first)}: missing, or forbidden by robots.txt.`,
    );
}

/** A page's links from others are known only at the end, so the rows wait for it. */
async function giveTable(steps: Steps, source: RecordSource, give: Give, call: Call): Promise<void> {
  const [graph, rows] = [new LinkGraph(source), [] as [number, PageEntry][]];
  for await (const step of steps) {
    graph.add(step);
    if (!isWanted(step)) continue;
    const { markdown, links, json_ld, ...row } = entryOf(step, source.shown, call);
    rows.push([graph.numberOf(step.url), row]);
  }
  const countsOf = await graph.counts(call);
  while (rows.length > 0)
    await give(rows.splice(0, ROWS_AT_ONCE).map(([page, row]) => ({ ...row, ...countsOf(page) })));
}

async function giveSitemap(steps: Steps, source: RecordSource, give: Give, call: Call): Promise<void> {
  const pages = new SitemapPages(source);
  for await (const step of steps) if (isWanted(step)) pages.add(step);
  await give(pages.finish(call));
}

export async function givePages(source: RecordSource, form: Form, give: Give, call: Call): Promise<Coverage> {
  const steps = stepsOf(source, call);
  if (typeof form === "object") await giveChunks(steps, source, give, form.chunkSize, call);
  else await { records: giveRecords, table: giveTable, sitemap: giveSitemap }[form](steps, source, give, call);
  return source.finish(call);
}
