// Fits the model that picks out main content. Usage: fit.ts FOLDER [--check]
//
// Each folder in FOLDER holds pages of one type: ID.html.gz, and a truth.json of {ID: {url, text}} with their main text.
// --check writes nothing, and scores each page with a model that has seen no page of its site.

import { join } from "node:path";
import { check } from "./check.ts";
import { labelledPages, readSamples } from "./pages.ts";
import { FOLDS, foldOf, train } from "./train.ts";

const TREES = join(import.meta.dir, "../../src/content/extract/model/trees.json");

const [folder, option] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of labelled pages.");
const samples = await readSamples(folder);
const pages = labelledPages(samples);
if (option === "--check")
  check(
    samples,
    FOLDS.map((fold) => train(pages.filter((page) => foldOf(page) !== fold))),
  );
else await Bun.write(TREES, `${JSON.stringify(train(pages)).replaceAll('{"features"', '\n{"features"')}\n`);
