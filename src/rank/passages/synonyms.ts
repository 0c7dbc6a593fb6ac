import { EQUIVALENTS } from "../words/word-lists.ts";
import { type Term, termOf } from "./terms.ts";

/** Words that a question has where running text has another. */
const IN_PROSE =
  "delete remove drop, stop kill cancel terminate abort, folder directory dir, argument parameter param arg, " +
  "asynchronous async, synchronous sync, configuration config, environment env, authentication auth, " +
  "maximum max, minimum min, initialize init, application app, documentation docs, repository repo, " +
  "number num, temporary temp tmp, information info, library lib, specification spec, administrator admin, " +
  "start launch, run execute, get retrieve fetch, save store persist, create make, change modify alter, " +
  "die dying dead, fail failure, error exception, large big, quick fast, show display, undo revert reverse, " +
  "dictionary dict, function func, string str, integer int, boolean bool, variable var";

let groups: Term[][] | undefined;

export function synonymsOf(term: Term): Term[] {
  groups ??= `${EQUIVALENTS}, ${IN_PROSE}`.split(", ").map((group) => group.split(" ").map(termOf));
  return [...new Set(groups.filter((group) => group.includes(term)).flat())].filter((other) => other !== term);
}
