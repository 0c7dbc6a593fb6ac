import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { HashSet, hashOf } from "../../src/base/hash-set.ts";

test("behaves as a list of distinct members that can be truncated, even with collisions", () => {
  const member = fc.tuple(
    fc.nat(40).map((n) => n * 64),
    fc.nat(20),
  );
  const step = fc.oneof({ weight: 60, arbitrary: member }, fc.nat(400));
  const property = fc.property(fc.array(step, { minLength: 500, maxLength: 900 }), (steps) => {
    const [set, model] = [new HashSet(), [] as string[]];
    for (const each of steps) {
      if (typeof each === "number") {
        set.truncate(each);
        model.splice(each);
        continue;
      }
      const id = model.indexOf(each.join());
      expect([set.idOf(...each), set.add(...each)]).toEqual([id, id < 0]);
      if (id < 0) model.push(each.join());
    }
    expect(set.size).toBe(model.length);
  });
  fc.assert(property, { seed: 3, numRuns: 15 });
});

test("keeps its members across pages", () => {
  const set = new HashSet();
  for (let n = 0; n < 140_000; n++) set.add(...hashOf(`${n}`));
  set.truncate(70_000);
  expect([0, 65_535, 65_536, 69_999, 70_000].map((n) => set.idOf(...hashOf(`${n}`)))).toEqual([
    0, 65_535, 65_536, 69_999, -1,
  ]);
});
