import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { manifestOf } from "../scripts/release/manifest.ts";
import { noticesOf } from "../scripts/release/notices.ts";
import { PLATFORMS } from "../scripts/release/platforms.ts";
import { temporaryFolder } from "./support/folders.ts";

test("the notices hold the licences of packages, and of the data in them", async () => {
  const root = join(import.meta.dir, "..");
  const notices = noticesOf(root);
  for (const file of ["zod/LICENSE", "pdfjs-dist/cmaps/LICENSE"]) {
    expect(notices.includes((await Bun.file(join(root, "node_modules", file)).text()).trim())).toBe(true);
  }
});

test("the notices name every package that the sources import", async () => {
  const root = join(import.meta.dir, "..");
  const entrypoints = [...new Bun.Glob("src/**/{main,worker}.ts").scanSync({ cwd: root, absolute: true })];
  const { metafile } = await Bun.build({ entrypoints, target: "bun", splitting: true, metafile: true });
  const bundled = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  const notices = noticesOf(root);
  expect(bundled).toContain("unpdf");
  expect(bundled.filter((name) => !notices.includes(`=\n\n${name} `))).toEqual([]);
});

test.each([
  "Bun statically links JavaScriptCore",
  "GNU LIBRARY GENERAL PUBLIC LICENSE",
  "by Murrough Foley",
  "CC BY 4.0",
  "Copyright (c) 2020 Scrapinghub",
])("the notices say %p", (words) => {
  expect(noticesOf(join(import.meta.dir, "..")).includes(words)).toBe(true);
});

test.if(process.platform !== "win32")("a bundle starts though it was unpacked without execute bits", () => {
  using folder = temporaryFolder();
  writeFileSync(join(folder.path, "the scout"), '#!/bin/sh\necho "$@"', { mode: 0o600 });
  const platform = PLATFORMS.find(({ system }) => system === "darwin");
  const { command, args } = manifestOf(platform, "the scout").server.mcp_config;
  const filled = args.map((word) => word.replace(/\$\{__dirname\}/, folder.path));
  expect(Bun.spawnSync([command, ...filled]).stdout.toString()).toBe("--stdio\n");
});
