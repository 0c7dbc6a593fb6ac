// Encodes and decodes cursors. A "run" here is one client's progress through all the pages of a listing.
import { ScoutError } from "../base/errors.ts";
import { shortHash } from "../base/hash-set.ts";
import type { Position } from "./source.ts";

const FORMAT = 2;
const MAX_CURSOR_LENGTH = 2048;

export interface ListingRun {
  id: number;
  startedAt: number;
  /** Entries returned so far. */
  returned: number;
  /** The size and digest of the set of URLs returned so far. A process checks its own set against them. */
  seen: { size: number; digest: number };
  /** Entries have been passed over because the site changed. */
  hasSkipped: boolean;
  /** Absent before the first page. */
  position: Position | undefined;
}

export function newRun(startedAt: number): ListingRun {
  const [id] = crypto.getRandomValues(new Uint32Array(1));
  return { id, startedAt, returned: 0, seen: { size: 0, digest: 0 }, hasSkipped: false, position: undefined };
}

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
  let number = 0;
  let scale = 1;
  for (const byte of bytes) {
    number += (byte % 128) * scale;
    scale *= 128;
    if (byte >= 128) continue;
    numbers.push(number);
    number = 0;
    scale = 1;
  }
  return numbers;
}

/** Encodes a run as varints with a checksum. `question` identifies the arguments, so that the cursor fits no others. */
export function cursorOf(
  { id, startedAt, returned, seen, hasSkipped, position = [] }: ListingRun,
  question: string,
): string {
  const counts = [returned, seen.size, seen.digest, Number(hasSkipped)];
  const numbers = [FORMAT, shortHash(question), id, startedAt, ...counts, ...position];
  return toBytes([shortHash(numbers.join()), ...numbers]).toString("base64url");
}

function badCursor(problem: string): ScoutError {
  return new ScoutError("INVALID_INPUT", `${problem}, or leave it out to start again.`, { reason: "bad_cursor" });
}

export function runOf(cursor: string, question: string): ListingRun {
  const [checksum, ...numbers] = toNumbers(Buffer.from(cursor.slice(0, MAX_CURSOR_LENGTH), "base64url"));
  if (checksum !== shortHash(numbers.join()) || numbers[0] !== FORMAT || !numbers.every(Number.isSafeInteger))
    throw badCursor("The cursor is not one of this version's. Pass meta.pagination.next_cursor exactly as it came");
  const [, asked, id, startedAt, returned, size, digest, hasSkipped, ...position] = numbers;
  if (asked !== shortHash(question))
    throw badCursor("The cursor belongs to other arguments. Repeat the first call's URL and rules with it");
  const run = { id, startedAt, returned, seen: { size, digest }, hasSkipped: hasSkipped > 0 };
  return { ...run, position: position.length > 0 ? position : undefined };
}
