import { type ConvertedPage, convertPage, type PageSource } from "../../src/content/convert.ts";

export const ORIGIN = "https://plot.test";

export function convert(body: string | Uint8Array, source: Partial<PageSource> = {}): Promise<ConvertedPage> {
  const bytes = typeof body === "string" ? new TextEncoder().encode(body) : body;
  return convertPage({ bytes, contentType: "text/html", url: `${ORIGIN}/a/b`, form: "markdown", ...source });
}

export function fixture(name: string): Promise<string> {
  return Bun.file(new URL(`../../fixtures/pages/${name}`, import.meta.url)).text();
}
