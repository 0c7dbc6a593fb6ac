// A cursor is a run's numbers as variable-length bytes, sealed with a checksum that includes the question.
import { ScoutError } from "../base/errors.ts";
import { shortHash } from "../base/hash-set.ts";
import { MAX_INDEX_DEPTH } from "../base/limits.ts";
import { MAX_REMEMBERED, newBookmark } from "../sources/sitemaps/bookmark.ts";
import type { Run } from "../urls/paging.ts";

const FORMAT = 1;
const MAX_CURSOR_LENGTH = 1024;

function toBytes(numbers: number[]): Buffer {
  const bytes: number[] = [];
  for (let number of numbers) {
    for (; number >= 128; number = Math.floor(number / 128)) bytes.push((number % 128) + 128);
    bytes.push(number);
  }
  return Buffer.from(bytes);
}

function toNumbers(bytes: Buffer): number[] {
  const numbers: number[] = [];
  let [number, scale] = [0, 1];
  for (const byte of bytes) {
    number += (byte % 128) * scale;
    scale *= 128;
    if (byte >= 128) continue;
    numbers.push(number);
    [number, scale] = [0, 1];
  }
  return numbers;
}

export function newRun(startedAt: number): Run {
  return { id: crypto.getRandomValues(new Uint32Array(1))[0], returned: 0, bookmark: newBookmark(startedAt) };
}

export function encodeCursor({ id, returned, bookmark }: Run, question: string): string {
  const { startedAt, read, failed, cut, found, trail, junctions, missed, position } = bookmark;
  const steps = position.flatMap(({ row, version, before, at }) => [row, version, before, at]);
  const lists = [junctions, missed, steps].flatMap((list) => [list.length, ...list]);
  const numbers = [FORMAT, shortHash(question), id, returned, startedAt, read, failed, cut, found, trail, ...lists];
  return toBytes([shortHash(numbers.join()), ...numbers]).toString("base64url");
}

function badCursor(problem: string): ScoutError {
  return new ScoutError("INVALID_INPUT", `${problem}, or leave it out to start again.`, { reason: "bad_cursor" });
}

export function decodeCursor(cursor: string, question: string): Run {
  const [checksum, ...numbers] = toNumbers(Buffer.from(cursor.slice(0, MAX_CURSOR_LENGTH), "base64url"));
  const damaged = badCursor("The cursor is not one of ours. Pass meta.pagination.next_cursor exactly as it came");
  if (checksum !== shortHash(numbers.join()) || numbers[0] !== FORMAT || !numbers.every(Number.isSafeInteger))
    throw damaged;
  const [, asked, id, returned, startedAt, read, failed, cut, found, trail, ...rest] = numbers;
  if (asked !== shortHash(question))
    throw badCursor("The cursor belongs to other arguments. Repeat the first call's URL and rules with it");
  const takeList = (most: number): number[] => {
    const length = rest.shift() ?? Infinity;
    if (length > Math.min(most, rest.length)) throw damaged;
    return rest.splice(0, length);
  };
  const [junctions, missed, steps] = [MAX_REMEMBERED + 1, MAX_REMEMBERED + 1, 4 * (MAX_INDEX_DEPTH + 2)].map(takeList);
  const position = Array.from({ length: steps.length >> 2 }, (_, level) => {
    const [row, version, before, at] = steps.slice(4 * level);
    return { row, version, before, at };
  });
  return { id, returned, bookmark: { position, startedAt, read, failed, cut, found, trail, junctions, missed } };
}
