// Counts the pages that a browser drew, and warns of those that were read but may lack a part.

import { MAX_LOADING_ROUNDS } from "../../base/limits.ts";
import { setting } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { PageRecord } from "../page/record.ts";

const DOUBTS_NAMED = 3;

export class DrawingDoubts {
  rendered = 0;
  readonly #named: string[] = [];
  readonly #withMore = { count: 0, first: "" };

  note({ rendered, warning, facts }: PageRecord, url: string): void {
    if (rendered) this.rendered++;
    if (warning && this.#named.length < DOUBTS_NAMED) this.#named.push(`${shortened(url)}: ${warning}`);
    if (facts.signals.hasMore && this.#withMore.count++ === 0) this.#withMore.first = shortened(url);
  }

  warnings(): string[] {
    const { count, first } = this.#withMore;
    if (count === 0) return this.#named;
    const pages = count === 1 ? `${first} has` : `${count} pages, such as ${first}, have`;
    const remedy = `With ${setting("render", "always")}, a browser loads it for up to ${MAX_LOADING_ROUNDS} rounds.`;
    return [...this.#named, `${pages} more to load, by scripts, scrolling or a button, than was read. ${remedy}`];
  }
}
