// Two versions of a page as texts to compare, and what may differ in them without being a change.
import { originOf, pathStartOf, siteOf } from "../base/urls.ts";
import type { PageDocument, PageText } from "../content/document.ts";
import { documentOf } from "../content/document.ts";
import { isWebAddress } from "../content/markup/addresses.ts";
import { withoutAddresses } from "../content/plain.ts";
import { tidied, withoutFragment } from "../urls/names.ts";

const MAX_STAMP_LINE = 300;
const MONTH = "\\p{L}{3,10}\\.?";
const DAY = "\\d{1,2}(?:st|nd|rd|th|er|\\.)?";
const DATE =
  `(?:\\p{L}{2,10},? )??(?:\\d{4}[-/.年] ?\\d\\d?[-/.月] ?\\d\\d?日?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}|${DAY}[ -](?:de )?${MONTH},?[ -](?:de )?\\d{4}|${MONTH} +(?:${DAY},? )?\\d{4}|yesterday|today)` +
  `(?:(?:T|,? (?:at |um |à )?)\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|[A-Z]{2,3}T|UTC))?(?: ?[+-]\\d\\d:?\\d\\d)?)?`;
const UPDATED =
  "updated?|modified|edited|revised|reviewed|changed|built|build date|generated|stand|aktualisiert|geändert|(?:letzte )?(?:aktualisierung|änderung)|(?:dernière )?(?:mise? à jour|modification)|(?:última )?(?:actualizaci[oó]n|atualização)|actualizado|atualizado|(?:ultimo )?aggiorna(?:to|mento)|(?:laatst )?bijgewerkt|(?:senast )?uppdaterad|ostatnia aktualizacja|обновлено|последнее обновление|最終更新日?|更新日|(?:最后|上次)更新(?:时间|于)?|최종 수정";
const SUBJECT = "(?:(?:this |the )?(?:page|site|document(?:ation)?|docs|article) (?:was )?|zuletzt )?";
/** The words that say when a page was updated or built, and that date. In mid-sentence they may be about anything. */
const DATE_STAMP = new RegExp(
  `((?:(?:^|[.·•|] )[^\\p{L}\\p{N}\\n]{0,8}${SUBJECT}|\\blast[ -])(?:${UPDATED})(?: (?:on|at|am|le|el|em|il|op)\\b| by [^\\d\\n]{1,40}? on\\b)?[^\\p{L}\\p{N}\\n]{0,8})${DATE}`,
  "giu",
);
const AGE =
  /\b(?:about |over |almost |less than )?(?:\d+|an?|one|a few) ?(?:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?|years?|[smhdwy]|mo) ago\b|\bjust now\b|\bvor (?:\d+|eine[mr]) (?:sekunde|minute|stunde|tag|woche|monat|jahr)\w*|\bil y a (?:\d+|une?) (?:seconde|minute|heure|jour|semaine|mois|an)s?|\b(?:hace|há) (?:\d+|un[ao]?|uma?) (?:segundo|minuto|hora|d[ií]a|semana|m[eê]s|a[nñ]o)e?s?|\d+ ?(?:秒|分钟?|時間|小时|日|天|週間|周|か月|个月|年)前/gi;
/** A number straight after the word for it, and not one that merely shares its line. */
const BUILD_NUMBER =
  /\b((?:build|commit|revision|rev|(?:generated|rendered|built) in)(?: (?:id|number|no))?[^\w\n-]{1,5})v?(?:[\da-f]{7,40}|\d[\w.+-]*)(?:\]\([^)]*\))?/gi;

const CACHE_PARAMETER =
  /^(?:(?:v|ver|version|rev|t|ts|time(?:stamp)?|_|cb|cache\w*|hash|h|itok|expires|signature|key-pair-id|x-(?:amz|goog)-[\w-]+)=|[\da-f.]+$)/i;
const NAMES_A_FILE = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i;
/** Beside a name or as a folder. One that is all of a file's name may be all that tells it from another. */
const HEX_DIGEST =
  /[-_.#](?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?=[-_./]|$)|\/(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,}(?=\/.)/g;
/** As Vite and its like write one. */
const BUNDLER_DIGEST =
  /(?<=\/(?:assets|_astro|_app|_nuxt|_next)\/.*)[-.](?=[\w-]{0,7}[A-Z])[\w-]{8}(?:_\w{5,8})?(?=\.\w+$)/;

/** An address without what only tells one build or one visit from another. On the page's own site, just its path. */
function plainAddress(url: string, ownSites: string[]): string {
  const [address, fragment] = [tidied(url), url.slice(withoutFragment(url).length)];
  if (!isWebAddress(address)) return url;
  const [path, query = ""] = address.slice(pathStartOf(address)).split(/\?(.*)/s);
  const kept = query
    .split("&")
    .filter((parameter) => parameter && !(NAMES_A_FILE.test(path) && CACHE_PARAMETER.test(parameter)));
  const origin = ownSites.includes(siteOf(originOf(address))) ? "" : originOf(address);
  const name = path.replace(HEX_DIGEST, "").replace(BUNDLER_DIGEST, "");
  return origin + name + (kept.length > 0 ? `?${kept.join("&")}` : "") + fragment.replace(HEX_DIGEST, "");
}

function withPlainAddresses({ content, links }: PageDocument, ownSites: string[]): string {
  let [text, done] = ["", 0];
  for (const { url, start, end } of links.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    text += content.slice(done, start) + plainAddress(url, ownSites);
    done = end;
  }
  return text + content.slice(done);
}

function withoutDates(line: string): string {
  const ageless = line.replace(AGE, "#");
  return line.length > MAX_STAMP_LINE ? ageless : ageless.replace(DATE_STAMP, "$1#");
}

function withoutBuilds(line: string): string {
  return line.length > MAX_STAMP_LINE ? line : line.replace(BUILD_NUMBER, "$1#");
}

export class Versions {
  /** An earlier release converted the earlier one, so the two may differ in that alone. */
  readonly isOfEarlierRelease: boolean;
  readonly #lines: [string[], string[]];
  /** In a file that is no page, any edit counts. */
  readonly #hasStamps: boolean;

  /** What either version did not keep is left out of both. Links to the sites of `urls` are compared by path. */
  constructor(texts: [PageText, PageText], urls: string[]) {
    const documents = texts.map(documentOf);
    const ownSites = urls.map((url) => siteOf(originOf(url)));
    const [hasAddresses, hasButtons] = [
      texts.every(({ isPlain }) => !isPlain),
      documents.every(({ buttons }) => buttons),
    ];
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

  get hasNewBuildNumber(): boolean {
    const [before, after] = this.#lines.map((lines) =>
      lines.flatMap((line) => (line.length > MAX_STAMP_LINE ? [] : (line.match(BUILD_NUMBER) ?? []))).join(),
    );
    return before !== after && before !== "" && after !== "";
  }
}
