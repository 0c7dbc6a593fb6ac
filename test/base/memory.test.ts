import { expect, test } from "bun:test";
import { join } from "node:path";

const MODULE = JSON.stringify(join(import.meta.dir, "../../src/base/memory.ts"));

/** Whether an object that was dropped after the process had grown by `megabytes` is gone after one check. */
function collects(megabytes: number, isAllowed: boolean) {
  const script = `
    const { allowCollection, collectIfGrown } = await import(${MODULE});
    if (${isAllowed}) allowCollection();
    globalThis.held = Buffer.alloc(${megabytes} * 2 ** 20, 1);
    Bun.gc(true);
    const refs = Array.from({ length: 100 }, () => new WeakRef({}));
    await new Promise(setImmediate);
    collectIfGrown();
    console.log(refs.some((ref) => !ref.deref()));`;
  return JSON.parse(Bun.spawnSync([process.execPath, "-e", script]).stdout.toString());
}

test("garbage is collected only in a large process, and never on the main thread of a library's caller", () => {
  expect([collects(150, true), collects(1, true), collects(150, false)]).toEqual([true, false, false]);
});
