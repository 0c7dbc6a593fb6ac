import { FIRM } from "./similarity.ts";
import { FIRST_SERIAL, type Vocabulary } from "./vocabulary.ts";

/** One way in which a word of the site answers part of a query. */
export interface Hit {
  /** The terms answered: more than one where the word runs them together. */
  first: number;
  last: number;
  quality: number;
  /** Whether it is enough to make a page a match. */
  isFirm: boolean;
  /** How much of the word it accounts for: less than 1 in a run of Chinese. */
  share: number;
  /** Words that must come next, where the site writes the term as several. */
  followers: readonly number[] | undefined;
  /** The same word's next hit. */
  next: Hit | undefined;
}

/** The hits of one query, by word. */
export class Hits {
  /** For each word, the place in `chains` of its hits; 0 for none. */
  private readonly places: Uint32Array;
  private readonly chains: (Hit | undefined)[] = [undefined];
  private readonly serials = new Map<number, Hit>();
  /** For each term, roughly how many pages have it. */
  readonly frequencies: Float64Array;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly fillers: readonly boolean[],
  ) {
    this.places = new Uint32Array(vocabulary.size);
    this.frequencies = new Float64Array(fillers.length);
  }

  /** The first of a word's hits. */
  of(word: number): Hit | undefined {
    if (word < FIRST_SERIAL) return this.chains[this.places[word]];
    return this.serials.size === 0 ? undefined : this.serials.get(word);
  }

  add(
    word: number,
    first: number,
    quality: number,
    more: Partial<Pick<Hit, "last" | "share" | "followers">> = {},
  ): void {
    if (word < 0 || quality === 0) return;
    const { last = first, share = 1, followers } = more;
    const isFirm = quality >= FIRM && (last > first || !this.fillers[first]);
    const hit = { first, last, quality, isFirm, share, followers, next: this.of(word) };
    if (word >= FIRST_SERIAL) this.serials.set(word, hit);
    else if (this.places[word] === 0) this.places[word] = this.chains.push(hit) - 1;
    else this.chains[this.places[word]] = hit;
    if (quality < FIRM) return;
    let count = this.vocabulary.countOf(word);
    for (const follower of followers ?? []) count = Math.min(count, this.vocabulary.countOf(follower));
    for (let term = first; term <= last; term++) this.frequencies[term] += count * quality ** 2;
  }
}
