const BRANCHES = 128;

/** A trie of ASCII words, each with some bits. It finds them, in any case, without cutting them out of their text. */
export class WordTree {
  static readonly NOWHERE: number = 0;
  static readonly ROOT: number = 1;
  readonly #branches: Uint16Array;
  readonly #bits = [0, 0];

  /** The words are in lower case. */
  constructor(words: (readonly [word: string, bits: number])[]) {
    this.#branches = new Uint16Array(words.reduce((nodes, [word]) => nodes + word.length, 2) * BRANCHES);
    for (const [word, bits] of words) {
      let node = WordTree.ROOT;
      for (const character of word) {
        const [lower, upper] = [character, character.toUpperCase()].map((form) => node * BRANCHES + form.charCodeAt(0));
        node = this.#branches[lower] || this.#bits.push(0) - 1;
        this.#branches[lower] = this.#branches[upper] = node;
      }
      this.#bits[node] |= bits;
    }
  }

  /** The node that a part of `text` leads to from another. */
  follow(from: number, text: string, start: number, end: number): number {
    let node = from;
    for (let at = start; at < end && node; at++) {
      const code = text.charCodeAt(at);
      node = code < BRANCHES ? this.#branches[node * BRANCHES + code] : WordTree.NOWHERE;
    }
    return node;
  }

  /** Those of the word that ends there, if one does. */
  bitsAt(node: number): number {
    return this.#bits[node];
  }
}
