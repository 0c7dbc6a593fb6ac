// Chinese, Japanese and Korean fonts often name one of Adobe's character maps instead of holding it.
import { basename, join } from "node:path";

/** In the binary, the maps are assets beside the entry points. */
function pathOf(filename: string): string {
  return Bun.isStandaloneExecutable
    ? join(import.meta.dir, "cmaps", filename)
    : Bun.resolveSync(`pdfjs-dist/cmaps/${filename}`, import.meta.dir);
}

/** Where PDF.js gets a map when a font asks for it. Text needs none of its other data files. */
export class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl") throw new Error(`${filename} is not needed for text`);
    return Bun.file(pathOf(basename(filename))).bytes();
  }
}
