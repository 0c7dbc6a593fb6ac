import { expect, test } from "bun:test";
import { checkHandle, Decompressor } from "../../src/base/bytes/decompressor.ts";

test("a runtime whose zlib handle differs is named as the cause", () => {
  const miscounts = { step: (input: Uint8Array) => ({ written: 0, rest: input }) };
  const isGone = {
    step(): never {
      throw new TypeError("undefined is not an object");
    },
  };
  for (const probe of [miscounts, isGone]) expect(() => checkHandle(probe)).toThrow(`Bun ${Bun.version}`);
  expect(() => checkHandle(Decompressor.open("raw"))).not.toThrow();
});
