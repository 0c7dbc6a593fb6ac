// Where the text of pages waits to be compared: in the store for a snapshot, and in memory where nothing is stored.

import type { Call } from "../base/call.ts";
import type { PageText } from "../content/document.ts";
import type { PageMemory } from "../crawl/page/reader.ts";
import type { Step } from "../crawl/page/record.ts";
import type { Store } from "../store/store.ts";

export interface ScanTexts {
  /** Rough memory held. */
  readonly bytes: number;
  get(digests: number[], call: Call): Promise<(PageText | undefined)[]>;
}

export function storedTexts(store: Store): ScanTexts {
  return { bytes: 0, get: (digests, call) => store.read("textsOf", digests, call.signal) };
}

export class MemoryTexts implements ScanTexts, PageMemory<PageText> {
  bytes = 0;
  readonly #texts = new Map<number, PageText>();

  async recall(): Promise<undefined> {}

  keep(step: Step<PageText>): void {
    const text = "to" in step ? undefined : step.content;
    if (!text || this.#texts.has(text.digest)) return;
    this.#texts.set(text.digest, text);
    this.bytes += text.bytes.length;
  }

  async get(digests: number[]): Promise<(PageText | undefined)[]> {
    return digests.map((digest) => this.#texts.get(digest));
  }
}
