// Flags the unusual URLs in the window, so that only those need a URL parser. It also hashes the URLs.
import {
  byteAt,
  CASE_BIT,
  DOT,
  LOWER_A,
  LOWER_X,
  lanesBefore,
  lanesOf,
  matchesAt,
  PERCENT,
  SLASH,
  SPACE,
  sameBytes,
} from "./bytes";
import { MIXER } from "./names";
import { WINDOW } from "./window";

/** As `UrlFlag` in the wrapper. */
enum UrlFlag {
  /** The text before the path differs from that of the URL before. */
  NewOrigin = 1,
  /** The URL standard might write the path or query another way. */
  Abnormal = 2,
  /** Holds spaces, control characters or the remains of markup. */
  Doubtful = 4,
  /** Has `.xml` or `.txt` in it. */
  FileName = 8,
  /** Has an escape that may stand for ASCII. */
  AsciiEscape = 16,
}

export const MAX_URLS: usize = 8192;
/** In: where each URL's line feed ends, counted from `firstByte`. Out: one byte of flags and eight of hash for each. */
export const URL_ENDS: usize = memory.data(i32(MAX_URLS * 4), 8);
export const URL_FLAGS: usize = memory.data(i32(MAX_URLS));
export const URL_HASHES: usize = memory.data(i32(MAX_URLS * 8), 8);

// A byte is plain if its low nibble's entry has the bit of its high nibble. Not plain: controls, the space,
// " # ' < > \ ^ ` { | } and all that is not ASCII.
const PLAIN_BY_LOW_NIBBLE = i8x16(-72, -4, -8, -8, -4, -4, -4, -8, -4, -4, -4, 124, 84, 124, -44, 124);
const BIT_OF_HIGH_NIBBLE = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);

/** Lanes that hold a byte that is not plain, or that begin what may be a dot segment: `/.` or `/%`. */
function abnormalLanes(at: usize): v128 {
  const block = v128.load(at);
  const low = i8x16.swizzle(PLAIN_BY_LOW_NIBBLE, v128.and(block, i8x16.splat(0x0f)));
  const high = i8x16.swizzle(BIT_OF_HIGH_NIBBLE, i8x16.shr_u(block, 4));
  const next = v128.load(at, 1);
  const encodedDot = v128.and(lanesOf(next, PERCENT), lanesOf(v128.load(at, 2), 0x32));
  const dotSegment = v128.and(lanesOf(block, SLASH), v128.or(lanesOf(next, DOT), encodedDot));
  return v128.or(lanesOf(v128.and(low, high), 0), dotSegment);
}

/** Lanes with a control character, a space, an angle bracket or the lead byte of U+0080 to U+00BF. */
function doubtfulLanes(at: usize): v128 {
  const block = v128.load(at);
  const controls = v128.or(i8x16.le_u(block, i8x16.splat(SPACE)), lanesOf(block, 0x7f));
  const angles = lanesOf(v128.or(block, i8x16.splat(2)), 0x3e);
  return v128.or(v128.or(controls, angles), lanesOf(block, 0xc2));
}

/** Lanes that begin `.xm` or `.tx`, in any case. */
function fileNameLanes(at: usize): v128 {
  const first = v128.or(v128.load(at, 1), i8x16.splat(CASE_BIT));
  const second = v128.or(v128.load(at, 2), i8x16.splat(CASE_BIT));
  const xml = v128.and(lanesOf(first, LOWER_X), lanesOf(second, 0x6d));
  const txt = v128.and(lanesOf(first, 0x74), lanesOf(second, LOWER_X));
  return v128.and(lanesOf(v128.load(at), DOT), v128.or(xml, txt));
}

/** Lanes that begin an escape below `%80`, or `%C4` or `%E2`, which can begin a letter whose lower case is ASCII. */
function asciiEscapeLanes(at: usize): v128 {
  const first = v128.or(v128.load(at, 1), i8x16.splat(CASE_BIT));
  const second = v128.load(at, 2);
  const folding = v128.or(
    v128.and(lanesOf(first, 0x63), lanesOf(second, 0x34)),
    v128.and(lanesOf(first, 0x65), lanesOf(second, 0x32)),
  );
  return v128.and(lanesOf(v128.load(at), PERCENT), v128.or(i8x16.lt_u(first, i8x16.splat(0x38)), folding));
}

/** U+2000 to U+203F, U+3000 to U+303F and U+FEC0 to U+FEFF hold the invisible characters that get pasted in. */
function mayEndInvisibly(start: usize, end: usize): bool {
  if (end - start < 3) return false;
  const lead = load<u16>(end - 3);
  return lead === 0x80e2 || lead === 0x80e3 || lead === 0xbbef;
}

let base: usize = 0;
/** The index of the URL in which the last flagged block begins. It only moves forward. */
let flagged: usize = 0;

/** Where a URL ends, which is where its line feed was. */
function endOf(index: usize): usize {
  return WINDOW + usize(load<u32>(URL_ENDS + (index << 2))) - base - 1;
}

/** Flags the URLs in which the set lanes of the block at `at` lie. */
function flagLanes(lanes: v128, at: usize, end: usize, flag: UrlFlag): void {
  let bits = i8x16.bitmask(v128.and(lanes, lanesBefore(at, end)));
  for (let index = flagged; bits !== 0; bits &= -1 << i32(min(endOf(index) + 1 - at, 16))) {
    while (endOf(index) < at + ctz(bits)) index++;
    store<u8>(URL_FLAGS + index, load<u8>(URL_FLAGS + index) | flag);
  }
}

/** The length of `scheme://host/`, or 0 if the URL does not begin that way. */
function originLength(start: usize, end: usize): usize {
  if (!matchesAt(start, "http://") && !matchesAt(start, "https://")) return 0;
  for (let at = start + "https://".length; at < end; at++) if (byteAt(at) === SLASH) return at + 1 - start;
  return 0;
}

function mix(state: u64, word: u64): u64 {
  const product = (state ^ word) * MIXER;
  const folded = (product ^ (product >> 32)) * MIXER;
  return folded ^ (folded >> 29);
}

function hashOf(start: usize, end: usize): u64 {
  let state = mix(MIXER, u64(end - start));
  let at = start;
  for (; at + 8 <= end; at += 8) state = mix(state, load<u64>(at));
  return mix(state, load<u64>(at) & ((u64(1) << (u64(end - at) << 3)) - 1));
}

/** The checks that go URL by URL. Each line feed becomes a letter, so that the other checks can run across them. */
function inspectEach(count: usize, withHashes: bool): void {
  let start = WINDOW;
  let origin = WINDOW;
  let length: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const end = endOf(index);
    let flags = mayEndInvisibly(start, end) ? UrlFlag.Doubtful : 0;
    if (length === 0 || end - start < length || !sameBytes(origin, start, length)) {
      flags |= UrlFlag.NewOrigin;
      origin = start;
      length = originLength(start, end);
    }
    store<u8>(URL_FLAGS + index, flags);
    if (withHashes) store<u64>(URL_HASHES + (index << 3), hashOf(start, end));
    store<u8>(end, LOWER_A);
    start = end + 1;
  }
}

/** Without `normalizes`, there are no hashes and no `Abnormal` or `AsciiEscape` flags. */
export function inspectUrls(count: usize, firstByte: usize, normalizes: bool): void {
  base = firstByte;
  inspectEach(count, normalizes);
  const end = endOf(count - 1);
  flagged = 0;
  for (let at = WINDOW; at < end; at += 16) {
    const doubtful = doubtfulLanes(at);
    const fileNames = fileNameLanes(at);
    const abnormal = normalizes ? abnormalLanes(at) : i8x16.splat(0);
    const escapes = normalizes ? asciiEscapeLanes(at) : i8x16.splat(0);
    if (!v128.any_true(v128.or(v128.or(doubtful, fileNames), v128.or(abnormal, escapes)))) continue;
    while (endOf(flagged) < at) flagged++;
    flagLanes(doubtful, at, end, UrlFlag.Doubtful);
    flagLanes(fileNames, at, end, UrlFlag.FileName);
    flagLanes(abnormal, at, end, UrlFlag.Abnormal);
    flagLanes(escapes, at, end, UrlFlag.AsciiEscape);
  }
}
