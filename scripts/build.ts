// Compiles the one executable. Usage: build.ts [--no-aot] [OUTFILE [TARGET]]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { MONITOR_PLUGIN } from "../src/content/pdf/monitor-plugin.ts";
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

/** Bun compiles to machine code only for the platform that it runs on, and we test that only on Linux. */
function canCompileAhead(target: string | undefined): boolean {
  return process.platform === "linux" && (target === undefined || target === `bun-linux-${process.arch}`);
}

/** Without `aot`, the executable holds bytecode and a JIT compiler. */
export async function compile(outfile: string, target?: string, aot = canCompileAhead(target)): Promise<void> {
  await Bun.build({
    entrypoints: ENTRY_POINTS.map((name) => join(SOURCE, name)),
    root: SOURCE,
    format: "esm",
    minify: !aot,
    bytecode: !aot,
    splitting: true,
    plugins: [...QUICKER_START, MONITOR_PLUGIN],
    compile: {
      outfile: resolve(outfile),
      ...(target && { target: target as Bun.Build.CompileTarget }),
      // Start-up code runs once, so a JIT compiler only costs there. main.ts sets its policy back.
      ...(aot ? { aot } : { jitPolicy: 32 }),
      assets: [join(import.meta.dir, "../node_modules/pdfjs-dist/cmaps")],
      // Or the binary would run code that a bunfig.toml names, and read .env, wherever it is started.
      autoloadBunfig: false,
      autoloadDotenv: false,
      execArgv: ["--use-system-ca"],
      // Drops the runtime's unused APIs, two fifths of the file. Locales stay: search names any language in itself.
      trim: true,
    },
  });
}

if (import.meta.main) {
  const { values, positionals } = parseArgs({ options: { "no-aot": { type: "boolean" } }, allowPositionals: true });
  const [outfile = "dist/sitemap-scout", target] = positionals;
  await compile(outfile, target, values["no-aot"] ? false : undefined);
}
