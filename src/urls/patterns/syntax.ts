// Parses a pattern into text, stars and `{a,b}` groups.

export const STAR = Symbol("*");

/** Literal text, a star, or the choices of a `{a,b}` group. */
export type GlobPart = string | typeof STAR | Glob[];
export type Glob = GlobPart[];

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

export function hasStar(part: GlobPart): boolean {
  return part === STAR || (Array.isArray(part) && part.some((choice) => choice.some(hasStar)));
}

/** The number of combinations of choices. Groups multiply, so even a short pattern can have too many to try. */
export function countChoices(glob: Glob): number {
  const groups = glob.filter((part) => Array.isArray(part));
  return groups.reduce((count, group) => count * group.reduce((sum, choice) => sum + countChoices(choice), 0), 1);
}

/** Expands the groups that `expands` picks into separate globs. Returns `undefined` if that makes more than `most`. */
export function expandGroups(
  glob: Glob,
  most: number,
  expands: (group: GlobPart, index: number) => boolean,
): Glob[] | undefined {
  const done: Glob[] = [];
  const waiting = [glob];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const at = next.findIndex((part, index) => Array.isArray(part) && expands(part, index));
    const before = next.slice(0, at);
    const group = next[at];
    const after = next.slice(at + 1);
    if (Array.isArray(group)) waiting.push(...group.map((choice) => joinText([...before, ...choice, ...after])));
    else done.push(next);
    if (done.length + waiting.length > most) return undefined;
  }
  return done;
}
