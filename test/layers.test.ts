// Holds the source to the layers that docs/architecture.md draws.
import { expect, test } from "bun:test";
import { dirname, join, normalize } from "node:path";

const ROOT = join(import.meta.dir, "..");

/** For each source file, the files that it imports. */
async function importGraph() {
  const graph = new Map<string, string[]>();
  for await (const file of new Bun.Glob("**/*.ts").scan(join(ROOT, "src"))) {
    // It is never run: it only lets tsc compare the entry point with the published types.
    if (file === "frontends/library/api-typecheck.ts") continue;
    const imports = (await Bun.file(join(ROOT, "src", file)).text()).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g);
    graph.set(
      file,
      [...imports].map(([, path]) => normalize(join(dirname(file), path))),
    );
  }
  return graph;
}

const graph = await importGraph();

test("a folder imports only from the rows below its own", async () => {
  const drawing = /```layers\n(.*?)```/s.exec(await Bun.file(join(ROOT, "docs/architecture.md")).text())?.[1] ?? "";
  const rows = drawing.split("\n").map((row) => row.split(/[\s·]+/));
  const rowOf = (file: string) => rows.findIndex((names) => names.includes(file.split("/")[0]));
  const crossing = [...graph].flatMap(([file, targets]) =>
    targets.filter((target) => target.split("/")[0] !== file.split("/")[0]).map((target) => [file, target]),
  );
  expect(crossing.filter(([file, target]) => rowOf(file) < 0 || rowOf(target) <= rowOf(file))).toEqual([]);
  expect(crossing.length).toBeGreaterThan(400);
});

test("no file imports itself by way of others", () => {
  const circles: string[] = [];
  const cleared = new Set<string>();
  function visit(file: string, path: string[]) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    if (path.includes(file) || cleared.has(file)) return;
    for (const target of graph.get(file) ?? []) visit(target, [...path, file]);
    cleared.add(file);
  }
  for (const file of graph.keys()) visit(file, []);
  expect(circles).toEqual([]);
  expect(cleared.size).toBeGreaterThan(200);
});
