export const STAR = Symbol("*");

/** Literal text, a star, or the choices of a `{a,b}` group. */
export type Part = string | typeof STAR | Glob[];
export type Glob = Part[];

/** Braces that are unpaired or hold no comma are literal, like every other character. */
export function parseGlob(pattern: string): Glob {
  const open: Glob[][] = [];
  let choices: Glob[] = [[]];
  const append = (parts: Glob): void => {
    choices[choices.length - 1].push(...parts);
  };
  const close = (end: string): void => {
    const group = choices;
    choices = open.pop() ?? [[]];
    if (end && group.length > 1) append([group.map(joinText)]);
    else append(["{", ...group.flatMap((choice, index) => (index ? [",", ...choice] : choice)), end]);
  };
  for (const character of pattern) {
    if (character === "{") {
      open.push(choices);
      choices = [[]];
    } else if (character === "," && open.length) choices.push([]);
    else if (character === "}" && open.length) close("}");
    else append([character === "*" ? STAR : character]);
  }
  while (open.length) close("");
  return joinText(choices[0]);
}

/** Joins neighbouring texts, and neighbouring stars. */
function joinText(parts: Glob): Glob {
  const joined: Glob = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "string" && typeof last === "string") joined[joined.length - 1] = last + part;
    else if (part !== "" && !(part === STAR && last === STAR)) joined.push(part);
  }
  return joined;
}

function hasStar(part: Part): boolean {
  return part === STAR || (Array.isArray(part) && part.some((choice) => choice.some(hasStar)));
}

/** Few enough to try one by one. Groups multiply, so a short pattern can stand for more texts than fit in memory. */
const MOST_SPELLINGS = 512;

/** Every text that a glob stands for; undefined if it has a star or there are too many. */
export function spellings(glob: Glob): string[] | undefined {
  return glob.some(hasStar) || countSpellings(glob) > MOST_SPELLINGS ? undefined : spell(glob);
}

function countSpellings(glob: Glob): number {
  const groups = glob.filter((part) => Array.isArray(part));
  return groups.reduce((count, group) => count * group.reduce((sum, choice) => sum + countSpellings(choice), 0), 1);
}

function spell(glob: Glob): string[] {
  let texts = [""];
  for (const part of glob) {
    const endings = Array.isArray(part) ? part.flatMap(spell) : [String(part)];
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts;
}

const MOST_ALTERNATIVES = 32;

/**
 * Globs that together mean the same, with two kinds of group opened while they stay few: a leading one, as each of its
 * choices may be a path or not, and one that holds a star.
 */
export function alternatives(glob: Glob): Glob[] {
  const opened = openGroups(glob, (group, index) => index === 0 || hasStar(group));
  const starsRemainInGroups = opened.some((parts) => parts.some((part) => part !== STAR && hasStar(part)));
  // Opening only some of them would just multiply the work.
  return starsRemainInGroups ? openGroups(glob, (_, index) => index === 0) : opened;
}

function openGroups(glob: Glob, shouldOpen: (group: Part, index: number) => boolean): Glob[] {
  const done: Glob[] = [];
  const waiting = [glob];
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const at = next.findIndex((part, index) => Array.isArray(part) && shouldOpen(part, index));
    const [before, group, after] = [next.slice(0, at), next[at], next.slice(at + 1)];
    if (!Array.isArray(group) || done.length + waiting.length >= MOST_ALTERNATIVES) done.push(next);
    else waiting.push(...group.map((choice) => joinText([...before, ...choice, ...after])));
  }
  return done;
}
