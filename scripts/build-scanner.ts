// Compiles the scanner to WebAssembly. With --check, fails if the committed file is not what the source gives.
import { join } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const FOLDER = join(import.meta.dir, "../src/sitemaps/scanner");
const FLAGS = [
  "-O3",
  "--noAssert",
  "--enable",
  "simd",
  "--runtime",
  "stub",
  "--use",
  "abort=",
  "--disableWarning",
  "112",
];
const INLINE_LIMIT = 400;

async function compile(): Promise<Uint8Array> {
  let compiled: Uint8Array = new Uint8Array();
  const { error } = await asc.main(["assembly/index.ts", "--baseDir", FOLDER, "--outFile", "scanner.wasm", ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_name: string, contents: Uint8Array | string): void => {
      compiled = contents as Uint8Array;
    },
  });
  // The compiler has already printed what is wrong.
  if (error) process.exit(1);
  return compiled;
}

/** The source is many small functions, and the compiler's own inlining stops short of the hot loop's. */
function inlineMore(compiled: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(compiled);
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(INLINE_LIMIT);
  module.optimize();
  return module.emitBinary();
}

const target = Bun.file(join(FOLDER, "scanner.wasm"));
const built = inlineMore(await compile());
if (!process.argv.includes("--check")) {
  await target.write(built);
} else if (!Buffer.from(built).equals(await target.bytes())) {
  console.error("scanner.wasm is not what its source compiles to: run `make scanner` and commit the result.");
  process.exit(1);
}
