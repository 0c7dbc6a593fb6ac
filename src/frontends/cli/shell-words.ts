// Messages speak of tools and arguments. A person at a shell knows them as commands and flags.
import { NAME } from "../../base/product.ts";
import { TOOLS } from "../../tools/table.ts";
import type { Command } from "../../tools/tool.ts";
import { type ArgumentFlag, argumentFlagsOf } from "./argument-flags.ts";

/** Only whole words outside quotes are replaced, so that a URL or a site's text stays as it is. */
function replacer(phrase: string, replacement: string): (text: string) => string {
  const pattern = new RegExp(`"[^"]*"|(?<=^|[\\s(])${phrase}(?=$|\\s|[,.:;)](?:\\s|$))`, "g");
  return (text) => text.replace(pattern, (found) => (found.startsWith('"') ? found : replacement));
}

/** A name like `limit` is also a plain word, so it counts only in a phrase that makes it an argument. */
function phrasesOf({ path, name, isNegated }: ArgumentFlag): [phrase: string, replacement: string][] {
  const [argument, flag] = [path[path.length - 1], `--${name}`];
  const word = `(?:the rule |rules\\.)?${argument}`;
  const off = isNegated ? `give ${flag}` : `leave out ${flag}`;
  return [
    [`(?<=^|\\. )${path.join("\\.")}(?:\\.\\d+)?(?=:)`, flag],
    [`turn ${word} off`, off],
    [`Turn ${word} off`, off[0].toUpperCase() + off.slice(1)],
    [`(?<=[Ss]et )${argument}(?= to )`, flag],
    [`(?<=\\bas |apply with )${argument}`, flag],
    [argument.includes("_") ? word : `(?:the rule |rules\\.)${argument}`, flag],
  ];
}

/** Gives the function that rewords a command's warnings and errors. */
export function shellWordsOf(command: Command): (message: string) => string {
  const commands = TOOLS.filter(({ name }) => name.includes("_")).map((tool) => [
    tool.name,
    `${NAME} ${tool.command.name}`,
  ]);
  const phrases = [
    ...argumentFlagsOf(command).flatMap(phrasesOf),
    ...commands,
    ["the fetch prompt", "--ignore-robots-txt"],
  ];
  const replacers = phrases.map(([phrase, replacement]) => replacer(phrase, replacement));
  return (message) => replacers.reduce((text, replace) => replace(text), message);
}
