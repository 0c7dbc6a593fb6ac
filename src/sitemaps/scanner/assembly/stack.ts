// The open elements. A closing tag also closes whatever was left open inside its element.
import { Name } from "./names";
import { tag } from "./tag";

const MAX_DEPTH: i32 = 32;
const KEYS: usize = memory.data(MAX_DEPTH * 8, 8);
const NAMES: usize = memory.data(MAX_DEPTH * 4, 4);

export let depth: i32 = 0;

/** Elements nested deeper than any sitemap's are not tracked. */
export function pushTag(): void {
  if (depth === MAX_DEPTH) return;
  store<u64>(KEYS + (usize(depth) << 3), tag.key);
  store<i32>(NAMES + (usize(depth) << 2), tag.name);
  depth++;
}

export function popTo(level: i32): void {
  depth = level;
}

export function nameAt(level: i32): Name {
  return level >= 0 && level < depth ? load<i32>(NAMES + (usize(level) << 2)) : Name.Unknown;
}

/** The level of the innermost open element that the current tag names, or -1. */
export function levelOfTag(): i32 {
  let level = depth - 1;
  while (level >= 0 && load<u64>(KEYS + (usize(level) << 3)) !== tag.key) level--;
  return level;
}

export function isInside(name: Name): bool {
  for (let level = 0; level < depth; level++) if (nameAt(level) === name) return true;
  return false;
}
