// Compiles the one executable. Usage: build.ts [OUTFILE [TARGET]]
import { join, resolve } from "node:path";
import { CATALOG } from "../src/tools/catalog.ts";

const SOURCE = join(import.meta.dir, "../src");
const ENTRY_POINTS = ["main.ts", "sitemaps/parse/worker.ts", "content/worker.ts", "store/worker.ts"];

function replacing(filter: RegExp, contents: string): Bun.BunPlugin {
  return { name: filter.source, setup: (build) => void build.onLoad({ filter }, () => ({ contents, loader: "js" })) };
}

const QUICKER_START = [
  // The catalog's value in place of its code, so that the server can list its tools without loading them.
  replacing(/src.tools.catalog\.ts$/, `export const CATALOG = ${JSON.stringify(CATALOG)};`),
  // The SDK loads Ajv for a default that our server overrides.
  replacing(/sdk.dist.esm.validation.ajv-provider\.js$/, "export const AjvJsonSchemaValidator = undefined;"),
];

export async function compile(outfile: string, target?: string): Promise<void> {
  await Bun.build({
    entrypoints: ENTRY_POINTS.map((name) => join(SOURCE, name)),
    format: "esm",
    minify: true,
    bytecode: true,
    splitting: true,
    plugins: QUICKER_START,
    compile: {
      outfile: resolve(outfile),
      ...(target && { target: target as Bun.Build.CompileTarget }),
      assets: [join(import.meta.dir, "../node_modules/pdfjs-dist/cmaps")],
      // Or the binary would run code that a bunfig.toml names, and read .env, wherever it is started.
      autoloadBunfig: false,
      autoloadDotenv: false,
      execArgv: ["--use-system-ca"],
      // Drops the runtime's unused APIs, two fifths of the file. Locales stay: search names any language in itself.
      trim: true,
      // Start-up code runs once, so compiling it only costs. main.ts sets this back.
      jitPolicy: 32,
    },
  });
}

if (import.meta.main) await compile(process.argv[2] ?? "dist/sitemap-scout", process.argv[3]);
