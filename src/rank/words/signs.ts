// What readers of technical text look up besides words: flags, operators and keywords.

/** Common words that programming languages have taken for their own. */
const KEYWORD = "and|as|by|do|for|from|if|in|into|is|of|on|or|then|this|when|where|with";
const SYNTAX = "statement|keyword|clause|loop|operator|expression|block|directive";
const IS_KEYWORD = new RegExp(`^(?:${KEYWORD})$`);
const NAMED_KEYWORD = new RegExp(
  `^(?:what (?:is|does) )?(${KEYWORD})(?: do| mean)?\\??$|\\b(${KEYWORD})(?=["'”]? (?:${SYNTAX})s?\\b)|\`(${KEYWORD})\``,
  "gi",
);

/** A sign before a word, as in `--force`, `-f`, `.env`, `@media` and `$ref`. */
const SIGNED_WORD = /(?<![^\s`("'[|])(?:--?|[.@$])[a-z][\w-]*/gi;
/** Two or three signs, or one as code. Stars, bars and dots among words are Markdown and punctuation. */
const OPERATOR =
  /(?<![^\s`])[-?|<>=!&+*/%^~:.]{2,3}(?![^\s`])|(?<=`)[-?|<>=!&+*/%^~:@](?=`)|(?<=[\w)\]])(?:\?[?.]|::|[-=]>|\+\+)(?=[\w(;)])/g;
const SIGNS = new RegExp(`${SIGNED_WORD.source}|${OPERATOR.source}|(?<=\`)(?:${KEYWORD})(?=\`)`, "gi");
const NO_OPERATOR = /^(?:---|>>>|\*\*\*|~~~)$/;

/** One spelling for each: `--dry-run` and `--dry_run` are the same flag. No word has such a spelling. */
export function signOf(written: string): string {
  const lower = written.toLowerCase();
  return IS_KEYWORD.test(lower) ? `\`${lower}` : lower.replace(/(?<=[a-z\d])[-_]+/g, "");
}

/** The flags, operators and keywords in Markdown, each as `signOf` spells it. */
export function signsIn(text: string): string[] {
  return (text.match(SIGNS) ?? []).filter((sign) => !NO_OPERATOR.test(sign)).map(signOf);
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
