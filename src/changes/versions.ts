// Two versions of a page as texts to compare, and what may differ in them without being a change.
import { originOf, pathStartOf, siteOf } from "../base/urls.ts";
import type { PageDocument, PageText } from "../content/document.ts";
import { documentOf } from "../content/document.ts";
import { isWebAddress } from "../content/markup/addresses.ts";
import { withoutAddresses } from "../content/plain.ts";
import { tidied, withoutFragment } from "../urls/names.ts";
import { buildNumbersIn, withoutBuilds, withoutDates } from "./text-stamps.ts";

const CACHE_PARAMETER =
  /^(?:(?:v|ver|version|rev|t|ts|time(?:stamp)?|_|cb|cache\w*|hash|h|itok|expires|signature|key-pair-id|x-(?:amz|goog)-[\w-]+)=|[\da-f.]+$)/i;
const NAMES_A_FILE = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i;
/** Beside a name or as a folder. One that is all of a file's name may be all that tells it from another. */
const HEX_DIGEST =
  /[-_.#](?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?=[-_./]|$)|\/(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,}(?=\/.)/g;
/** In the query of an image service: a file's name with a digest, or the id of a deployment. */
const DIGEST_IN_QUERY = /[-_.](?=\d*[a-f])[\da-f]{8,}(?=\.\w+(?:&|$))|(?<=(?:^|&)dpl=)[^&]*/g;
/** As Vite and its like write one. */
const BUNDLER_DIGEST =
  /(?<=\/(?:assets|_astro|_app|_nuxt|_next)\/.*)[-.](?=[\w-]{0,7}[A-Z])[\w-]{8}(?:_\w{5,8})?(?=\.\w+$)/;

/** An address without what only tells one build or one visit from another. On the page's own site, just its path. */
function plainAddress(url: string, ownSites: string[]): string {
  const [address, fragment] = [tidied(url), url.slice(withoutFragment(url).length)];
  if (!isWebAddress(address)) return url;
  const [path, query = ""] = address.slice(pathStartOf(address)).split(/\?(.*)/s);
  const kept = query
    .replace(DIGEST_IN_QUERY, "")
    .split("&")
    .filter((parameter) => parameter && !(NAMES_A_FILE.test(path) && CACHE_PARAMETER.test(parameter)));
  const origin = ownSites.includes(siteOf(originOf(address))) ? "" : originOf(address);
  const name = path.replace(HEX_DIGEST, "").replace(BUNDLER_DIGEST, "");
  return origin + name + (kept.length > 0 ? `?${kept.join("&")}` : "") + fragment.replace(HEX_DIGEST, "");
}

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

  /** What either version did not keep is left out of both. Links to the sites of `urls` are compared by path. */
  constructor(texts: [PageText, PageText], urls: string[]) {
    const documents = texts.map(documentOf);
    const ownSites = urls.map((url) => siteOf(originOf(url)));
    const hasAddresses = texts.every(({ isPlain }) => !isPlain);
    const hasButtons = documents.every(({ buttons }) => buttons);
    const [before, after] = documents.map((document) => {
      const { title, buttons = [] } = document;
      const content = hasAddresses
        ? withPlainAddresses(document, ownSites)
        : withoutAddresses({ ...document, sections: new Map() }).content;
      const labels = hasButtons ? buttons.map((label) => `Button: ${label}`) : [];
      return [...(title ? [`# ${title}`, ""] : []), ...content.split("\n"), ...labels];
    });
    this.#lines = [before, after];
    this.#hasStamps =
      documents.some(({ contentType }, i) => !texts[i].isPlain && /html|markdown|mdx|pdf/.test(contentType)) ||
      texts.every(({ isPlain }) => isPlain);
    this.isOfEarlierRelease = !documents[0].buttons;
  }

  #masked(line: string, passesBuilds: boolean): string {
    if (!this.#hasStamps) return line;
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
