import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { withoutAnchor } from "../../urls/names.ts";

const LONGEST_LABEL = 100;

/** Where a page names something, and with which text. The line is 0 if it is not known. */
export interface LinkPlace {
  line: number;
  label?: string;
}

/** The pages that name something, each with the first place where it does. */
export class Mentions<Holder> {
  /** As the first of them spells it, without the fragment. */
  readonly url: string;
  /** The holder, the line and the label of each place. A large site has too many places for an object each. */
  #places: (Holder | number | string)[] = [];

  /** `known` is a URL that is kept anyway, and mostly the same. */
  constructor(link: string, known?: string) {
    const url = withoutAnchor(link);
    this.url = url === known ? known : detached(url);
  }

  get count(): number {
    return this.#places.length / 3;
  }

  get holders(): Holder[] {
    return this.#places.filter((_, i) => i % 3 === 0) as Holder[];
  }

  /** Tells whether the holder is a new one. */
  add(holder: Holder, { line, label = "" }: LinkPlace): boolean {
    const places = this.#places;
    if (holder === places.at(-3)) return false;
    const [text, last] = [shortened(label, LONGEST_LABEL), places.at(-1)];
    // The pages of a site share one copy of a menu's label.
    const kept = text === last ? last : text && detached(text);
    // Most have one place, and an array that grows sets room aside for more.
    if (places.length === 0) this.#places = [holder, line, kept];
    else places.push(holder, line, kept);
    return true;
  }

  *places(): Generator<Required<LinkPlace> & { holder: Holder }> {
    for (let i = 0; i < this.#places.length; i += 3) {
      const [holder, line, label] = this.#places.slice(i, i + 3) as [Holder, number, string];
      yield { holder, line, label };
    }
  }
}
