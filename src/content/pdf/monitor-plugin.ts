// Edits PDF.js as it is loaded or bundled, so that it reports to monitor.ts. Replacing the globals that it uses would
// be simpler, but they are read-only in an executable of machine code.
import { join } from "node:path";

function monitored(source: string): string {
  const monitor = JSON.stringify(join(import.meta.dir, "monitor.ts"));
  return [
    `import { allocate as __allocate, report as __report } from ${monitor};`,
    // Without the native decompressor it uses its own, whose buffers are counted.
    "const DecompressionStream = undefined;",
    source.replace(/\bnew (Uint8Array|Int8Array)\(/g, "__allocate($1,").replace(/\bconsole\.\w+\(/g, "__report("),
  ].join("\n");
}

export const MONITOR_PLUGIN: Bun.BunPlugin = {
  name: "PDF monitor",
  setup(build): void {
    build.onLoad({ filter: /unpdf.dist.pdfjs\.mjs$/ }, async ({ path }) => ({
      contents: monitored(await Bun.file(path).text()),
      loader: "js",
    }));
  },
};
