// What readers of technical text look up besides words: flags, operators and keywords.

/** Common words that programming languages have taken for their own. */
const KEYWORD = "and|as|by|do|for|from|if|in|into|is|of|on|or|then|this|when|where|with";
const SYNTAX = "statement|keyword|clause|loop|operator|expression|block|directive";
const IS_KEYWORD = new RegExp(`^(?:${KEYWORD})$`);
const NAMED_KEYWORD = new RegExp(
  `^(?:what (?:is|does) )?(${KEYWORD})(?: do| mean)?\\??$|\\b(${KEYWORD})(?=["'”]? (?:${SYNTAX})s?\\b)|\`(${KEYWORD})\``,
  "gi",
);

/** The sources of expressions that a query and a text are both read with. */
export const SIGN = "[-?|<>=!&+*/%^~:.@#$]";
/** As in `--force`, `-f`, `.env`, `@media`, `$ref`, `#include`, `::before`, `!important` and `\copy`. */
export const BEFORE_WORD = String.raw`(?<![^\s\x60("'[|])(?:--?|::?|[.@$#!\\])(?=[a-zA-Z])`;
/** As in `a?.b`. Other signs between words are punctuation. */
export const BETWEEN_WORDS = String.raw`(?<=[\w)\]])(?:\?[?.]|::|[-=]>|\+\+)(?=[\w(;)])`;

const SIGNS = new RegExp(
  [
    String.raw`${BEFORE_WORD}[\w-]+`,
    String.raw`(?<=\x60)(?:${SIGN}{1,4}|${KEYWORD})(?=\x60)`,
    // Outside code, a single sign is punctuation, and these runs are Markdown or a prompt.
    String.raw`(?<![^\s\x60("'“])(?!(?:---|>>>|\*\*\*|~~~|##+)(?!\S))${SIGN}{2,4}(?![^\s\x60)"'”,])`,
    BETWEEN_WORDS,
  ].join("|"),
  "gi",
);

/** One spelling for each: `--dry-run` and `--dry_run` are the same flag. No word has such a spelling. */
export function signOf(written: string): string {
  const lower = written.toLowerCase();
  return IS_KEYWORD.test(lower) ? `\`${lower}` : lower.replace(/(?<=[a-z\d])[-_]+/g, "");
}

/** The flags, operators and keywords in Markdown, each as `signOf` spells it. */
export function signsIn(text: string): string[] {
  return (text.match(SIGNS) ?? []).map(signOf);
}

/** The words that a heading or a question names as keywords: "this", "The with statement". */
export function keywordsIn(name: string): string[] {
  return Array.from(name.matchAll(NAMED_KEYWORD), ([, alone, named, quoted]) =>
    (alone ?? named ?? quoted).toLowerCase(),
  );
}

export function isKeyword(word: string): boolean {
  return IS_KEYWORD.test(word);
}
