// What a server offers its clients: all of the catalog, or the part that `--tools` names.
import { CATALOG } from "../../tools/catalog.ts";

export type Offer = typeof CATALOG;

export const TOOL_NAMES = CATALOG.tools.map(({ name }) => name);

/** Drops each sentence that names a tool which is not served, so that a model is not sent to it. */
function withoutAbsentTools(names: readonly string[], text: string): string {
  const absent = TOOL_NAMES.filter((name) => !names.includes(name));
  const namesAbsent = (sentence: string): boolean =>
    sentence.split(/[\s(),;:]|\.(?!\S)/).some((word) => absent.includes(word));
  const sentences = text.split(/(?<=\. |\n)/);
  return sentences.filter((sentence) => !namesAbsent(sentence)).join("");
}

export function offerOf(names: readonly string[]): Offer {
  if (TOOL_NAMES.every((name) => names.includes(name))) return CATALOG;
  const trimmed = (text: string): string => withoutAbsentTools(names, text).trim();
  const isServed = ({ name }: { name: string }): boolean => names.includes(name);
  return {
    instructions: trimmed(CATALOG.instructions),
    tools: CATALOG.tools.filter(isServed).map((tool) => ({ ...tool, description: trimmed(tool.description) })),
    prompts: CATALOG.prompts.filter(isServed),
  };
}
