import type { PathRule } from "./rule.ts";

/** A rule, filed under a text that every URL it matches must contain. */
interface FiledRule {
  key: string;
  rule: PathRule;
}

/** A node builds its children on its first visit, so a huge file costs only for the parts that URLs reach. */
interface TrieNode {
  unsorted: FiledRule[] | undefined;
  /** The rules to try for a URL that gets here. */
  rules: PathRule[];
  children: Record<number, TrieNode | undefined> | undefined;
  /** The last search that tried these rules; a key may occur many times in one URL. */
  triedIn: number;
}

/** Past this depth, trying a lone rule is quicker than walking the rest of its key. */
const LONE_RULE_DEPTH = 4;
/** Bounds the walk from each position of a URL. */
const LONGEST_INNER_KEY = 32;
/** With up to this many initials, native `indexOf` searches are faster than one loop over the URL. */
const FEW_INITIALS = 3;
const ASCII = 128;

/** Shortlists the rules whose texts all occur in a URL, in a time that hardly grows with the number of rules. */
export class RuleIndex {
  readonly #byHead: TrieNode;
  readonly #byFragment: TrieNode;
  /** The first characters of the inner keys. */
  readonly #initials: string[];
  /**
   * For each pair of ASCII characters, whether an inner key starts with it. Only built when there are many initials.
   */
  readonly #firstPairs: Uint8Array | undefined;
  #search = 0;
  #found: PathRule[] = [];

  constructor(rules: readonly PathRule[]) {
    const ruleCounts = new Map<string, number>();
    for (const text of rules.flatMap(textsOf)) ruleCounts.set(text, (ruleCounts.get(text) ?? 0) + 1);
    const filed = rules.map((rule) => ({ key: rarestText(rule, ruleCounts), rule }));
    const { heads = [], inner = [] } = Object.groupBy(filed, ({ key, rule }) =>
      key === rule.head ? "heads" : "inner",
    );
    this.#byHead = nodeOf(heads);
    this.#byFragment = nodeOf(inner.map(({ key, rule }) => ({ key: key.slice(0, LONGEST_INNER_KEY), rule })));
    this.#initials = [...new Set(inner.map(({ key }) => key[0]))];
    this.#firstPairs = this.#initials.length > FEW_INITIALS ? firstPairsOf(inner) : undefined;
  }

  /** The rules that may match the path and query, which begin at `start`. The list is valid until the next call. */
  shortlist(text: string, start: number): readonly PathRule[] {
    this.#search++;
    if (this.#found.length > 0) this.#found = [];
    this.#walk(this.#byHead, text, start, start);
    const firstPairs = this.#firstPairs;
    if (firstPairs) {
      for (let at = text.length - 1, following = 0; at >= start; at--) {
        const code = text.charCodeAt(at);
        if (firstPairs[code * ASCII + following]) this.#walk(this.#byFragment, text, start, at);
        following = code;
      }
      return this.#found;
    }
    for (const initial of this.#initials) {
      for (let at = text.indexOf(initial, start); at >= 0; at = text.indexOf(initial, at + 1)) {
        this.#walk(this.#byFragment, text, start, at);
      }
    }
    return this.#found;
  }

  #walk(root: TrieNode, text: string, start: number, keyStart: number): void {
    let node: TrieNode | undefined = root;
    for (let at = keyStart; node; at++) {
      if (node.unsorted) sortNode(node, node.unsorted, at - keyStart);
      if (node.rules.length > 0 && node.triedIn !== this.#search) {
        node.triedIn = this.#search;
        for (const rule of node.rules) if (occursIn(text, start, rule)) this.#found.push(rule);
      }
      node = at < text.length ? node.children?.[text.charCodeAt(at)] : undefined;
    }
  }
}

function occursIn(text: string, start: number, { head, fragments, tail }: PathRule): boolean {
  // A raw URL may have a `#` route after its query, so its end is not the query's end.
  const mayMatchTail = text.endsWith(tail) || text.includes("#");
  return (
    mayMatchTail &&
    text.startsWith(head, start) &&
    fragments.every((fragment) => text.includes(fragment, start + head.length))
  );
}

function textsOf({ head, fragments }: PathRule): string[] {
  return [head, ...fragments];
}

/** The text that the fewest other rules share, and of those the longest. */
function rarestText(rule: PathRule, ruleCounts: ReadonlyMap<string, number>): string {
  const count = (text: string): number => (text === "" || text === "/" ? Infinity : (ruleCounts.get(text) ?? 0));
  return textsOf(rule).reduce((best, text) => {
    const isBetter = count(text) === count(best) ? text.length > best.length : count(text) < count(best);
    return isBetter ? text : best;
  });
}

function firstPairsOf(filed: readonly FiledRule[]): Uint8Array {
  const firstPairs = new Uint8Array(ASCII * ASCII);
  for (const { key } of filed) {
    const row = key.charCodeAt(0) * ASCII;
    if (key.length > 1) firstPairs[row + key.charCodeAt(1)] = 1;
    else firstPairs.fill(1, row, row + ASCII);
  }
  return firstPairs;
}

function nodeOf(filed: FiledRule[]): TrieNode {
  return { unsorted: filed, rules: [], children: undefined, triedIn: 0 };
}

function sortNode(node: TrieNode, filed: FiledRule[], depth: number): void {
  const isLone = filed.length === 1 && depth >= LONE_RULE_DEPTH;
  const { here = [], below } = Object.groupBy(filed, ({ key }) => (isLone || key.length === depth ? "here" : "below"));
  node.unsorted = undefined;
  node.rules = here.map(({ rule }) => rule);
  if (!below) return;
  const byCharacter = Map.groupBy(below, ({ key }) => key.charCodeAt(depth));
  node.children = Object.fromEntries(Array.from(byCharacter, ([code, group]) => [code, nodeOf(group)]));
}
