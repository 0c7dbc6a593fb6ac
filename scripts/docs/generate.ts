// Fills the generated blocks of the docs and of the library's types. With --check, fails if any is out of date.
import { join } from "node:path";
import { auditCodes } from "./audit-codes.ts";
import { declarations } from "./declarations.ts";
import { flagReference, toolReference } from "./reference.ts";

const BLOCKS = [
  { file: "src/frontends/library/shapes.ts", name: "types", content: declarations },
  { file: "docs/reference.md", name: "tools", content: toolReference },
  { file: "docs/reference.md", name: "flags", content: flagReference },
  { file: "docs/audit-codes.md", name: "codes", content: auditCodes },
];

for (const { file, name, content } of BLOCKS) {
  const page = Bun.file(join(import.meta.dir, "../..", file));
  const present = await page.text();
  const lead = file.endsWith(".ts") ? "// " : "";
  const [opening, closing] = [`${lead}<!-- generated:${name} -->`, `${lead}<!-- /generated:${name} -->`];
  const [start, end] = [present.indexOf(opening), present.indexOf(closing)];
  if (start < 0 || end < start) throw new Error(`${file} has no block ${opening}.`);
  const wanted = `${present.slice(0, start)}${opening}\n${content().trim()}\n${present.slice(end)}`;
  if (wanted === present) continue;
  if (process.argv.includes("--check")) {
    console.error(`The ${name} in ${file} are out of date: run \`make docs\`.`);
    process.exitCode = 1;
  } else {
    await page.write(wanted);
  }
}
