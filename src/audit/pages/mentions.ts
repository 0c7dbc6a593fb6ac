import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { withoutAnchor } from "../../urls/names.ts";

const LONGEST_LABEL = 100;

/** Where a page names something, and with which text. The line is 0 if it is not known. */
export interface Spot {
  line: number;
  label?: string;
}

/** The pages that name something, each with the first place where it does. */
export class Mentions<Holder> {
  /** As the first of them spells it, without the fragment. */
  readonly url: string;
  readonly holders: Holder[] = [];
  /** The line of each holder. Its label stands before that only where it differs from the last, as a menu's never does. */
  readonly #spots: (number | string)[] = [];
  readonly #most: number;
  #label = "";

  constructor(link: string, most = Number.POSITIVE_INFINITY) {
    this.url = detached(withoutAnchor(link));
    this.#most = most;
  }

  get count(): number {
    return this.holders.length;
  }

  /** Tells whether the place was kept. */
  add(holder: Holder, { line, label = "" }: Spot): boolean {
    if (this.count === this.#most || holder === this.holders.at(-1)) return false;
    this.holders.push(holder);
    // Those who keep only a few places ask which pages link, and not with which words.
    if (this.#most === Number.POSITIVE_INFINITY && label !== this.#label) {
      this.#label = detached(shortened(label, LONGEST_LABEL));
      this.#spots.push(this.#label);
    }
    this.#spots.push(line);
    return true;
  }

  *places(): Generator<Required<Spot> & { holder: Holder }> {
    let [index, label] = [0, ""];
    for (const spot of this.#spots) {
      if (typeof spot === "string") label = spot;
      else yield { holder: this.holders[index++], line: spot, label };
    }
  }
}
