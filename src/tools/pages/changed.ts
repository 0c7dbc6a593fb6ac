// `pages --changed`: the records by which a reader catches up with a scan like that of `changes --content`.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import { nextReceipt, type Update } from "../../changes/receipts.ts";
import { filterBy } from "../../changes/request.ts";
import { storedTexts } from "../../changes/scan-texts.ts";
import { Tracker } from "../../changes/track.ts";
import { documentOf, type PageText } from "../../content/document.ts";
import { DEFAULT_MAX_PAGES } from "../../schemas/crawl.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { Chunk, PageEntry } from "../../schemas/pages.ts";
import type { Services } from "../services.ts";
import { chunksOf } from "./chunks.ts";
import { entryOf } from "./entry.ts";
import { ScannedPages } from "./scanned-pages.ts";
import type { Give, PagesRequest } from "./source.ts";

export interface ChangedRequest extends PagesRequest {
  name: string;
  chunkSize: number | undefined;
  allowsShrink: boolean | undefined;
}

async function entryFor(
  { url, held, wanted }: Update,
  text: PageText | undefined,
  pages: ScannedPages,
  call: Call,
): Promise<PageEntry> {
  if (!wanted.digest) return { change: "removed", url };
  const page = text && (await pages.read(url, text));
  return { change: held[0].digest ? "changed" : "added", url, ...(page && entryOf(page, (own) => own, call)) };
}

/** Removes every chunk that the reader may have and should not, and adds every one that it may lack. */
function chunksFor({ url, held, wanted }: Update, texts: (PageText | undefined)[]): Chunk[] {
  const [now, ...before] = [wanted, ...held].map(({ chunkSize = 0 }, i) => {
    const text = texts[i];
    const chunks = text ? chunksOf(url, documentOf(text), chunkSize) : [];
    return new Map(chunks.map((chunk) => [JSON.stringify(chunk), chunk]));
  });
  const removed = [...new Map(before.flatMap((chunks) => [...chunks]))].filter(([key]) => !now.has(key));
  const added = [...now].filter(([key]) => !before.every((chunks) => chunks.has(key)));
  return [
    ...removed.map(([, chunk]): Chunk => ({ change: "removed", ...chunk })),
    ...added.map(([, chunk]): Chunk => ({ change: "added", ...chunk })),
  ];
}

export async function giveChanges(
  request: ChangedRequest,
  services: Services,
  give: Give,
  call: Call,
): Promise<{ coverage: Coverage; commit(): Promise<void> }> {
  const { target, rules, crawl = "always", maxPages = DEFAULT_MAX_PAGES, chunkSize, allowsShrink } = request;
  const name = `${chunkSize ? "chunks" : "pages"}:${request.name}`;
  const { passes, hints } = filterBy(rules);
  const plan = { target, rules, crawl, maxPages, passes, allowsShrink, name, content: true, forRecords: true };
  const tracker = await Tracker.open(services, { ...plan, key: crypto.randomUUID() }, call);
  const taken = await tracker.takeSnapshot(call);
  const { history, snapshot, baseline, coverage } = taken;
  const [pages, texts] = [new ScannedPages(taken, call), storedTexts(services.store)];
  await pages.gather({ withTraits: !chunkSize });
  for (const hint of hints()) call.warn(hint);
  if (pages.table.count() === 0 && coverage.complete)
    call.markIncomplete(`No page was found under ${shortened(snapshot.facts.directory ?? target.url)}. Check the URL.`);

  const present = { ...snapshot, table: pages.table };
  const receipt = await nextReceipt({ history, baseline, present, passes, texts, chunkSize }, call);
  const forgotten: string[] = [];
  for (const update of receipt.updates) {
    await call.giveWay();
    const digests = [update.wanted, ...(chunkSize ? update.held : [])].map(({ digest }) => digest);
    const versions = await texts.get(digests, call);
    if (digests.some((digest, i) => digest && !versions[i])) forgotten.push(update.url);
    await give(chunkSize ? chunksFor(update, versions) : [await entryFor(update, versions[0], pages, call)]);
  }
  if (forgotten.length > 0)
    call.markIncomplete(
      `The store has forgotten a text of ${counted(forgotten.length, "page")}, such as ${shortened(forgotten[0])}, so records are missing. Start anew under another ${option("name")}.`,
    );
  // The receipt was stored last, and so is the baseline. It goes first, since the scan alone would pass for one.
  const commit = (): Promise<void> => history.deliver(receipt.id, call).then(() => history.deliver(snapshot.id, call));
  return { coverage, commit };
}
