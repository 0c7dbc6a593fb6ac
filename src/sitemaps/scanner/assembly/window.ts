// The part of the input being scanned, with a bitmap that marks each `<`, `>` and `&`.
import { AMPERSAND, GREATER_THAN, LESS_THAN, lanesOf, SLACK } from "./bytes";

export const WINDOW_SIZE: usize = 256 * 1024;

/**
 * A token is only started with this much input ahead, or at the end of the file, so no tag is split between windows. A
 * longer tag is treated as broken.
 */
export const LOOKAHEAD: usize = 16 * 1024;

export const WINDOW: usize = memory.data(i32(WINDOW_SIZE + SLACK), 16);
const MARKS: usize = memory.data(i32(WINDOW_SIZE / 8 + SLACK), 16);

/** Bits that one unaligned 64-bit load is sure to hold after its shift. */
const MARKS_PER_LOAD: usize = 56;

const BIT_OF_LANE = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);

/** Each marked byte's lane holds the bit that it will have in the bitmap. */
function marksOf(at: usize): v128 {
  const block = v128.load(at);
  // `<` and `>` differ in one bit, so one comparison finds both.
  const angles = lanesOf(v128.or(block, i8x16.splat(LESS_THAN ^ GREATER_THAN)), GREATER_THAN);
  return v128.and(v128.or(angles, lanesOf(block, AMPERSAND)), BIT_OF_LANE);
}

/** Merges each two neighbouring lanes of both vectors into one. This beats `bitmask` on ARM, which has no such instruction. */
function folded(left: v128, right: v128): v128 {
  const even = i8x16.shuffle(left, right, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  return v128.or(even, i8x16.shuffle(left, right, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31));
}

function marksOf64(at: usize): v128 {
  return folded(folded(marksOf(at), marksOf(at + 16)), folded(marksOf(at + 32), marksOf(at + 48)));
}

/** Marks the first `length` bytes, and writes a `<` after them as a sentinel that stops every search. */
export function markWindow(length: usize): void {
  memory.fill(WINDOW + length, 0, SLACK);
  store<u8>(WINDOW + length, LESS_THAN);
  for (let offset: usize = 0; offset <= length; offset += 128) {
    v128.store(MARKS + (offset >> 3), folded(marksOf64(WINDOW + offset), marksOf64(WINDOW + offset + 64)));
  }
}

/** The first `<`, `>` or `&` at or after `from`. */
export function nextMark(from: usize): usize {
  let offset = from - WINDOW;
  let bits = load<u64>(MARKS + (offset >> 3)) >> (offset & 7);
  while (bits === 0) {
    offset += MARKS_PER_LOAD;
    bits = load<u64>(MARKS + (offset >> 3)) >> (offset & 7);
  }
  return WINDOW + offset + usize(ctz(bits));
}

/** The first `<` or `>` at or after `from`. */
export function nextAngle(from: usize): usize {
  let at = nextMark(from);
  while (load<u8>(at) === AMPERSAND) at = nextMark(at + 1);
  return at;
}
