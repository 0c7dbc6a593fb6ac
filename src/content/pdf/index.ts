import { basename, join } from "node:path";
import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { ScoutError } from "../../base/errors.ts";
import { collectIfGrown } from "../../base/memory.ts";
import { type Link, listLinks } from "../links.ts";
import { linksIn } from "../text.ts";
import type { FormatResult, Heading, PageSection, PageSource, Structured } from "../types.ts";
import { PdfMonitor } from "./monitor.ts";
import { MONITOR_PLUGIN } from "./monitor-plugin.ts";

// The build has applied it to the executable's PDF.js. Otherwise that is loaded with the first PDF.
if (!Bun.isStandaloneExecutable) Bun.plugin(MONITOR_PLUGIN);

/** In the binary, the maps are assets beside the folder of this worker's entry point. */
function pathOf(filename: string): string {
  return Bun.isStandaloneExecutable
    ? join(Bun.main, "../../cmaps", filename)
    : Bun.resolveSync(`pdfjs-dist/cmaps/${filename}`, import.meta.dir);
}

/**
 * Chinese, Japanese and Korean fonts often name one of Adobe's character maps instead of holding it. PDF.js gets those
 * maps here. Text needs none of its other data files.
 */
class CharacterMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== "cMapUrl") throw new Error(`${filename} is not needed for text`);
    return Bun.file(pathOf(basename(filename))).bytes();
  }
}

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

/** A step down the page of this many text heights, or more, starts a paragraph. */
const PARAGRAPH_STEP = 1.7;
const MAX_PAGES_NAMED = 10;

/** `value` is absent where the page could not be read at all. */
interface PageResult<T> {
  value?: T;
  isDamaged: boolean;
}

export async function readPdf({ bytes, url, form }: PageSource): Promise<FormatResult> {
  const { VerbosityLevel } = await getResolvedPDFJS();
  using monitor = new PdfMonitor();
  const pdf = await open(bytes, VerbosityLevel.INFOS).finally(() => monitor.throwIfTooLarge());
  try {
    const title = await titleOf(pdf);
    if (form === "links") {
      const pages = await eachPage(pdf, monitor, pageLinks);
      const listed = listLinks(
        pages.flatMap(({ value }) => value ?? []),
        url,
      );
      return { ...listed, title, warnings: [...listed.warnings, ...damagedPages(pages)] };
    }
    const pages = await eachPage(pdf, monitor, pageText);
    const paged = joinPages(pages.map(({ value }) => value ?? ""));
    if (!paged.content) {
      const cause = pages.some(({ isDamaged }) => isDamaged)
        ? "its pages are damaged. Look for another copy."
        : "it is probably scanned. Read it with an OCR tool.";
      throw new ScoutError("PARSE_ERROR", `The PDF holds no text that can be extracted: ${cause}`);
    }
    const warnings = [...damagedPages(pages), ...emptyPages(pages)];
    if (form === "raw") warnings.push("A PDF has no raw text form, so this is its extracted text.");
    return { ...paged, title, warnings };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** Each page with text is a section, with the anchor that PDF viewers know (RFC 8118). */
function joinPages(texts: string[]): Omit<Structured, "links"> {
  const [headings, sections] = [[] as Heading[], new Map<string, PageSection>()];
  let content = "";
  for (const [index, text] of texts.entries()) {
    if (!text) continue;
    content += content ? `\n\n${text}` : text;
    const [title, anchor, start] = [`Page ${index + 1}`, `page=${index + 1}`, content.length - text.length];
    headings.push({ title, level: 1, start, anchor, isUnwritten: true });
    sections.set(anchor, { title, start, end: content.length });
  }
  return { content, headings, sections };
}

async function open(bytes: Uint8Array, verbosity: number): Promise<Pdf> {
  try {
    // PDF.js takes the buffer away from its caller.
    return await getDocumentProxy(new Uint8Array(bytes), {
      verbosity,
      useSystemFonts: true,
      BinaryDataFactory: CharacterMaps,
    });
  } catch (error) {
    const { name, message } = error as Error;
    throw new ScoutError(
      "PARSE_ERROR",
      name === "PasswordException"
        ? "The PDF is encrypted and needs a password. Open it in a PDF reader, or look for an unprotected copy."
        : `The PDF is damaged (${message.replace(/\.$/, "")}). Look for another copy.`,
    );
  }
}

async function titleOf(pdf: Pdf): Promise<string | undefined> {
  const { Title } = (await pdf.getMetadata()).info as { Title?: string };
  return Title?.trim() || undefined;
}

/** One page at a time, to bound memory. A damaged page spoils no other. */
async function eachPage<T>(
  pdf: Pdf,
  monitor: PdfMonitor,
  read: (page: PdfPage) => Promise<T>,
): Promise<PageResult<T>[]> {
  const results: PageResult<T>[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const damagesBefore = monitor.damages;
    const reading = pdf.getPage(number).then((page) => read(page).finally(() => page.cleanup()));
    const value = await reading.catch(() => undefined);
    monitor.throwIfTooLarge();
    collectIfGrown();
    results.push({ value, isDamaged: value === undefined || monitor.damages > damagesBefore });
  }
  return results;
}

async function pageText(page: PdfPage): Promise<string> {
  let text = "";
  let baseline = 0;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    if (item.str.trim()) {
      if (text.endsWith("\n") && baseline - item.transform[5] > item.height * PARAGRAPH_STEP) text += "\n";
      baseline = item.transform[5];
    }
    text += item.hasEOL ? `${item.str}\n` : item.str;
  }
  return text.trim();
}

async function pageLinks(page: PdfPage): Promise<Link[]> {
  const annotations: { url?: string }[] = await page.getAnnotations();
  return [...annotations.map(({ url }) => ({ href: url ?? "", label: "" })), ...linksIn(await pageText(page))];
}

/** Like "2 of the PDF's 9 pages (3, 4)", or "" for none. */
function namePages<T>(pages: PageResult<T>[], isMeant: (page: PageResult<T>) => boolean): string {
  const numbers = pages.flatMap((page, index) => (isMeant(page) ? [index + 1] : []));
  const named = numbers.slice(0, MAX_PAGES_NAMED).join(", ") + (numbers.length > MAX_PAGES_NAMED ? ", …" : "");
  return named && `${numbers.length} of the PDF's ${pages.length} pages (${named})`;
}

function damagedPages(pages: PageResult<unknown>[]): string[] {
  const named = namePages(pages, ({ isDamaged }) => isDamaged);
  return named ? [`Text may be missing from ${named}, where the file is damaged. Look for another copy.`] : [];
}

function emptyPages(pages: PageResult<string>[]): string[] {
  const named = namePages(pages, ({ value, isDamaged }) => !value && !isDamaged);
  return named ? [`No text was found on ${named}: they are blank or scanned. An OCR tool can read scanned pages.`] : [];
}
