// The pages of a scan that `pages --changed` can give. A snapshot has more: every address that is listed, with those
// that redirect, copies and data files.

import type { Call } from "../../base/call.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import { traitsOf } from "../../changes/page-traits.ts";
import type { TakenSnapshot } from "../../changes/track.ts";
import type { PageText } from "../../content/document.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { FOUND, SnapshotTable } from "../../store/snapshots/table.ts";
import { pathKeyOf, tidied } from "../../urls/names.ts";
import { Scope } from "../../urls/scope.ts";
import type { ReadPage } from "./source.ts";

const WAYS: Record<number, ReadPage["foundBy"]> = {
  [FOUND.feed]: "feed",
  [FOUND.link]: "link",
  [FOUND.sitemap]: "sitemap",
};

export class ScannedPages {
  /** By their names, once `gather` has run. */
  readonly table: SnapshotTable;
  readonly #taken: TakenSnapshot;
  readonly #call: Call;

  constructor(taken: TakenSnapshot, call: Call) {
    this.table = new SnapshotTable(taken.snapshot.table.numbers);
    this.#taken = taken;
    this.#call = call;
  }

  /** Chunks have nothing of a page but its text, so they need no traits. */
  async gather({ withTraits }: { withTraits: boolean }): Promise<void> {
    const { snapshot, baseline, scan } = this.#taken;
    const trustsScan = !this.#mayBeDown();
    const [{ table }, { numbers, found, texts }] = [this, snapshot.table];
    const scope = snapshot.facts.directory && new Scope(snapshot.facts.directory);
    for (const id of found.keys().filter((each) => this.#hasText(each))) {
      const url = numbers.urlOf(id);
      if (trustsScan && scan.isGone(url)) continue;
      const page = await this.#storedAt(url);
      // Without its whole record in the store, as while it fails, a page stays as the reader has it.
      if (!page?.facts.metadata) {
        if (baseline?.table.found[id]) table.fit(1).takeEntry(id, baseline.table);
        continue;
      }
      const name = await this.#nameOf(page);
      const named = numbers.idOf(name);
      if (!page.isPage || (scope && !scope.has(name)) || (named !== id && this.#hasText(named))) continue;
      table.fit(1).found[named] = found[id];
      table.texts[named] = texts[id];
      table.setDate(named, Number.NaN, "");
      // While the site may be down, what the reader has is not overwritten.
      const held = trustsScan ? undefined : baseline?.table.traits.get(named);
      if (withTraits) table.setTraits(named, held ?? traitsOf(page.facts));
    }
    table.fit();
  }

  /** The page with that name, and the text that the snapshot has of it. */
  async read(url: string, content: PageText): Promise<ReadPage | undefined> {
    const [page, { found, numbers }] = [await this.#storedAt(url), this.table];
    return page && { url, asked: url, page: { ...page, content }, foundBy: WAYS[found[numbers.idOf(url)]] };
  }

  /** A scan in which no page loads does not get to most of them, and so may never seem to have shrunk. */
  #mayBeDown(): boolean {
    const { snapshot, scan, settled } = this.#taken;
    if (settled.isHeldBack || scan.stop) return true;
    const { found, numbers } = snapshot.table;
    const hasLoaded = (id: number): boolean =>
      this.#hasText(id) && scan.log.endingOf(numbers.urlOf(id))?.outcome === "ok";
    return settled.carried.count > 0 && !found.keys().some(hasLoaded);
  }

  #hasText(id: number): boolean {
    const { found, texts } = this.#taken.snapshot.table;
    return found[id] > FOUND.nowhere && texts[id] !== 0;
  }

  /** The page that an address led to when it last answered. */
  async #storedAt(address: string): Promise<PageRecord<PageText> | undefined> {
    for (let [url, hops] = [address, 0]; hops <= MAX_REDIRECTS; hops++) {
      const answer = await this.#taken.pages?.latest(url, this.#call);
      if (!answer || "facts" in answer)
        return answer && !answer.error ? { ...answer, url, outcome: "ok", redirects: [] } : undefined;
      url = tidied(answer.url);
    }
    return undefined;
  }

  /** As in a crawl, it folds into a canonical address that differs only in its spelling or query, and has the same text. */
  async #nameOf({ url, facts, fingerprint }: PageRecord): Promise<string> {
    const canonical = tidied(facts.signals.canonicals[0] ?? url);
    const mayFold =
      canonical !== url && pathKeyOf(canonical) === pathKeyOf(url) && this.#hasText(this.table.numbers.idOf(canonical));
    return mayFold && (await this.#storedAt(canonical))?.fingerprint === fingerprint ? canonical : url;
  }
}
