// Percent-encodes non-ASCII bytes. Most unusual URLs need nothing else, and this is far cheaper than parsing them.
import { byteAt, PERCENT, SLACK } from "./bytes";
import { URL_ENDS } from "./urls";
import { WINDOW, WINDOW_SIZE } from "./window";

export const ENCODED: usize = heap.alloc(3 * WINDOW_SIZE + SLACK);
/** The escape of each byte from 0x80 on, in four bytes. */
const ESCAPES: usize = memory.data(128 * 4, 4);

for (let low = 0; low < 128; low++) {
  const digits = "0123456789ABCDEF".charCodeAt(8 + (low >> 4)) | ("0123456789ABCDEF".charCodeAt(low & 15) << 8);
  store<u32>(ESCAPES + (low << 2), PERCENT | (digits << 8));
}

/** Encodes the window's URLs into `ENCODED`, and returns their length. Their ends then count from `firstEncoded`. */
export function percentEncodeUrls(count: usize, firstByte: usize, firstEncoded: usize): usize {
  let at = WINDOW;
  let out = ENCODED;
  for (let place = URL_ENDS; place < URL_ENDS + (count << 2); place += 4) {
    const end = WINDOW + usize(load<u32>(place)) - firstByte;
    while (at < end) {
      const block = v128.load(at);
      const ascii = min(usize(ctz(i8x16.bitmask(block) | 0x10000)), end - at);
      v128.store(out, block);
      out += ascii;
      for (at += ascii; at < end && byteAt(at) >= 0x80; at++) {
        store<u32>(out, load<u32>(ESCAPES + (usize(byteAt(at) & 0x7f) << 2)));
        out += 3;
      }
    }
    store<u32>(place, u32(firstEncoded + out - ENCODED));
  }
  return out - ENCODED;
}
