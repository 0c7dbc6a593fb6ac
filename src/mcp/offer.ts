// What a server offers its clients: all of the catalog, or the part that `--tools` names.
import { CATALOG } from "../tools/catalog.ts";

export type Offer = typeof CATALOG;

export const TOOL_NAMES = CATALOG.tools.map(({ name }) => name);

/** A model must not be sent to a tool that it cannot call, so each sentence that names one is left out. */
export function offerOf(names: readonly string[]): Offer {
  const absent = TOOL_NAMES.filter((name) => !names.includes(name));
  if (absent.length === 0) return CATALOG;
  const naming = new RegExp(`\\b(?:${absent.join("|")})\\b`);
  const trimmed = (text: string): string =>
    text
      .split(/(?<=\. |\n)/)
      .filter((sentence) => !naming.test(sentence))
      .join("")
      .trim();
  const isServed = ({ name }: { name: string }): boolean => names.includes(name);
  return {
    instructions: trimmed(CATALOG.instructions),
    tools: CATALOG.tools.filter(isServed).map((tool) => ({ ...tool, description: trimmed(tool.description) })),
    prompts: CATALOG.prompts.filter(isServed),
  };
}
