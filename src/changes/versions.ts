// Two versions of a page as texts to compare, and what may differ in them without being a change.
import { originOf, siteOf } from "../base/urls.ts";
import type { PageDocument, PageText } from "../content/document.ts";
import { documentOf } from "../content/document.ts";
import { withoutAddresses } from "../content/plain.ts";
import { plainAddress } from "./address-stamps.ts";
import { buildNumbersIn, withoutBuilds, withoutDates } from "./text-stamps.ts";

const FENCE = /^[ >]*(`{3,}|~{3,})/;

function withPlainAddresses({ content, links }: PageDocument, ownSites: string[]): string {
  let text = "";
  let done = 0;
  for (const { url, start, end } of links.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    text += content.slice(done, start) + plainAddress(url, ownSites);
    done = end;
  }
  return text + content.slice(done);
}

/** The lines between fences. */
function codeLinesIn(lines: string[]): string[] {
  let fence = "";
  return lines.filter((line) => {
    const mark = FENCE.exec(line)?.[1] ?? "";
    if (!fence) fence = mark;
    else if (mark.startsWith(fence)) fence = "";
    else return true;
    return false;
  });
}

export interface BuildNumber {
  /** With the word before it, as in "build 12". */
  number: string;
  /** The line that it stands in, without its stamps. */
  line: string;
}

export class Versions {
  /** An earlier release converted the first version, so the two may differ only in how they were converted. */
  readonly isOfEarlierRelease: boolean;
  readonly #lines: [string[], string[]];
  /** In a file that is no page, any edit counts. */
  readonly #hasStamps: boolean;
  /** Any edit of one of these counts too. */
  readonly #codeLines: Set<string>;

  /** What either version did not keep is left out of both. Links to the sites of `urls` are compared by path. */
  constructor(texts: [PageText, PageText], urls: string[]) {
    const documents = texts.map(documentOf);
    const ownSites = urls.map((url) => siteOf(originOf(url)));
    const hasAddresses = texts.every(({ isPlain }) => !isPlain);
    const areOfThisRelease = documents.every(({ buttons }) => buttons);
    const [before, after] = documents.map((document) => {
      const { buttons = [] } = document;
      const title = (areOfThisRelease && document.longTitle) || document.title;
      const content = hasAddresses
        ? withPlainAddresses(document, ownSites)
        : withoutAddresses({ ...document, sections: new Map() }).content;
      const labels = areOfThisRelease ? buttons.map((label) => `Button: ${label}`) : [];
      return [...(title ? [`# ${title}`, ""] : []), ...content.split("\n"), ...labels];
    });
    this.#lines = [before, after];
    this.#codeLines = new Set(this.#lines.flatMap(codeLinesIn));
    this.#hasStamps =
      documents.some(({ contentType }, i) => !texts[i].isPlain && /html|markdown|mdx|pdf/.test(contentType)) ||
      texts.every(({ isPlain }) => isPlain);
    this.isOfEarlierRelease = !documents[0].buttons;
  }

  #masked(line: string, passesBuilds: boolean): string {
    if (!this.#hasStamps || this.#codeLines.has(line)) return line;
    return passesBuilds ? withoutBuilds(withoutDates(line)) : withoutDates(line);
  }

  /** The earlier text as the later build would have stamped it, and the later text. */
  restamped(passesBuilds: boolean): [string, string] {
    const [before, after] = this.#lines;
    const stamped = Map.groupBy(after, (line) => this.#masked(line, passesBuilds));
    const renewed = (line: string): string => stamped.get(this.#masked(line, passesBuilds))?.shift() ?? line;
    return [before.map(renewed).join("\n"), after.join("\n")];
  }

  differ(passesBuilds: boolean): boolean {
    const [before, after] = this.#lines;
    return (
      before.length !== after.length ||
      before.some(
        (line, i) => line !== after[i] && this.#masked(line, passesBuilds) !== this.#masked(after[i], passesBuilds),
      )
    );
  }

  /** The build numbers of the later version that the earlier one does not have in the same line. */
  newBuilds(): BuildNumber[] {
    const [before, after] = this.#lines.map((lines) =>
      lines.flatMap((line) => buildNumbersIn(line).map((number) => ({ number, line: this.#masked(line, true) }))),
    );
    const earlier = new Set(before.map(({ number, line }) => `${number}\n${line}`));
    return after.filter(({ number, line }) => !earlier.has(`${number}\n${line}`));
  }
}
