// Holds the source to the layers that docs/architecture.md draws.
import { expect, test } from "bun:test";
import { dirname, join, normalize } from "node:path";

const ROOT = join(import.meta.dir, "..");

test("a folder imports only from the rows below its own", async () => {
  const drawing = /```layers\n(.*?)```/s.exec(await Bun.file(join(ROOT, "docs/architecture.md")).text())?.[1] ?? "";
  const rows = drawing.split("\n").map((row) => row.split(/[\s·]+/));
  const rowOf = (file: string) => rows.findIndex((names) => names.includes(file.split("/")[0]));
  const upward: string[] = [];
  let imports = 0;
  for await (const file of new Bun.Glob("**/*.ts").scan(join(ROOT, "src"))) {
    // It is never run: it only lets tsc compare the entry point with the published types.
    if (file === "library/promise-kept.ts") continue;
    for (const [, path] of (await Bun.file(join(ROOT, "src", file)).text()).matchAll(
      /(?:from |import\()"(\.[^"]+\.ts)"/g,
    )) {
      const target = normalize(join(dirname(file), path));
      if (target.split("/")[0] === file.split("/")[0]) continue;
      imports++;
      if (rowOf(file) < 0 || rowOf(target) <= rowOf(file)) upward.push(`${file} -> ${target}`);
    }
  }
  expect(upward).toEqual([]);
  expect(imports).toBeGreaterThan(500);
});
