import type { Rule } from "./rule.ts";

/** A rule, filed under a text that every URL it matches must contain. */
interface FiledRule {
  key: string;
  rule: Rule;
}

/** It is sorted into children on its first visit, so a huge file costs only what URLs reach. */
interface TrieNode {
  unsorted: FiledRule[] | undefined;
  /** The rules to try for a URL that gets here. */
  rules: Rule[];
  children: Map<number, TrieNode> | undefined;
  /** The last search that tried these rules; a key may occur many times in one URL. */
  triedIn: number;
}

/** Past this depth, trying a lone rule is quicker than walking the rest of its key. */
const LONE_RULE_DEPTH = 4;
/** Bounds the walk from each position of a URL. */
const LONGEST_INNER_KEY = 32;
/** So many characters of an inner key are looked for by an expression, which is quicker than walking the trie. */
const OPENING_LENGTHS = [8, 3, 1];
const MOST_OPENINGS = 24;

/** Shortlists the rules whose texts all occur in a URL, in a time that hardly grows with the number of rules. */
export class RuleIndex {
  readonly #byHead: TrieNode;
  readonly #byFragment: TrieNode;
  /** Finds where an inner key may begin. */
  readonly #openings: RegExp | undefined;
  #search = 0;

  constructor(rules: readonly Rule[]) {
    const sharers = new Map<string, number>();
    for (const text of rules.flatMap(textsOf)) sharers.set(text, (sharers.get(text) ?? 0) + 1);
    const filed = rules.map((rule) => ({ key: rarestText(rule, sharers), rule }));
    const { heads = [], inner = [] } = Object.groupBy(filed, ({ key, rule }) =>
      key === rule.head ? "heads" : "inner",
    );
    this.#byHead = nodeOf(heads);
    this.#byFragment = nodeOf(inner.map(({ key, rule }) => ({ key: key.slice(0, LONGEST_INNER_KEY), rule })));
    this.#openings = inner.length > 0 ? openingsOf(inner) : undefined;
  }

  /** Adds the rules for a canonical path and query to `shortlist`. */
  collect(target: string, shortlist: Rule[]): void {
    this.#search++;
    this.#walk(this.#byHead, target, 0, shortlist);
    const openings = this.#openings;
    while (openings?.test(target)) this.#walk(this.#byFragment, target, openings.lastIndex - 1, shortlist);
  }

  #walk(root: TrieNode, target: string, start: number, shortlist: Rule[]): void {
    let node: TrieNode | undefined = root;
    for (let at = start; node; at++) {
      if (node.unsorted) sortNode(node, node.unsorted, at - start);
      if (node.rules.length > 0 && node.triedIn !== this.#search) {
        node.triedIn = this.#search;
        for (const rule of node.rules) if (occursIn(target, rule)) shortlist.push(rule);
      }
      node = at < target.length ? node.children?.get(target.charCodeAt(at)) : undefined;
    }
  }
}

function occursIn(target: string, { head, fragments }: Rule): boolean {
  return target.startsWith(head) && fragments.every((fragment) => target.includes(fragment, head.length));
}

function textsOf({ head, fragments }: Rule): string[] {
  return [head, ...fragments];
}

/** The text that the fewest other rules share, and of those the longest. */
function rarestText(rule: Rule, sharers: ReadonlyMap<string, number>): string {
  const count = (text: string): number => (text === "" || text === "/" ? Infinity : (sharers.get(text) ?? 0));
  return textsOf(rule).reduce((best, text) => {
    const isBetter = count(text) === count(best) ? text.length > best.length : count(text) < count(best);
    return isBetter ? text : best;
  });
}

/** Each match is a key's first character alone, so that keys may overlap. */
function openingsOf(filed: readonly FiledRule[]): RegExp {
  const starts = OPENING_LENGTHS.map((length) => [...new Set(filed.map(({ key }) => key.slice(0, length)))]);
  const few = starts.find(({ length }) => length <= MOST_OPENINGS) ?? starts[starts.length - 1];
  return new RegExp(few.map((text) => `${RegExp.escape(text[0])}(?=${RegExp.escape(text.slice(1))})`).join("|"), "g");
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
  node.children = new Map(Array.from(byCharacter, ([code, group]) => [code, nodeOf(group)]));
}
