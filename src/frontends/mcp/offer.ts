// What a server offers its clients: all of the catalog, or the part that `--tools` names.
import { CATALOG } from "../../tools/catalog.ts";

export type Offer = typeof CATALOG;

export const TOOL_NAMES = CATALOG.tools.map(({ name }) => name);

/** A model must not be sent to a tool that it cannot call, so each sentence that names one is left out. */
function sentencesFor(names: readonly string[], sentences: string[]): string {
  const absent = TOOL_NAMES.filter((name) => !names.includes(name));
  const namesAbsent = (sentence: string): boolean =>
    sentence.split(/[\s(),;:]|\.(?!\S)/).some((word) => absent.includes(word));
  return sentences.filter((sentence) => !namesAbsent(sentence)).join("");
}

const SENTENCE_END = /(?<=\. |\n)/;

/** A warning or an error without such advice. Its first sentence says what happened, and always stays. */
export function messageFor(names: readonly string[], message: string): string {
  const [first, ...advice] = message.split(SENTENCE_END);
  return (first + sentencesFor(names, advice)).trimEnd();
}

export function offerOf(names: readonly string[]): Offer {
  if (TOOL_NAMES.every((name) => names.includes(name))) return CATALOG;
  const trimmed = (text: string): string => sentencesFor(names, text.split(SENTENCE_END)).trim();
  const isServed = ({ name }: { name: string }): boolean => names.includes(name);
  return {
    instructions: trimmed(CATALOG.instructions),
    tools: CATALOG.tools.filter(isServed).map((tool) => ({ ...tool, description: trimmed(tool.description) })),
    prompts: CATALOG.prompts.filter(isServed),
  };
}
