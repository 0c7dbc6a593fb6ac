// Takes the endings off words, by Snowball's stemmer for their language.

import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stem as english } from "porter2";

/** The languages in Latin letters, each with common words that tell its texts from the others'. */
const LATIN = {
  en: { stem: english, marks: "the and of to is for with that this are you it as be or not from by can" },
  de: {
    stem: german,
    marks: "der die das und ist nicht mit von den dem des ein eine für auf zu im werden wird sind sie",
  },
  es: { stem: spanish, marks: "el los las de la del y en que una un para por con es se su al como más" },
  fr: { stem: french, marks: "le les des de la du et est une un pour dans que qui sur vous sont avec au en pas" },
  it: { stem: italian, marks: "il di che la della delle dei e è per una un non con sono gli le del nel si" },
  nl: { stem: dutch, marks: "het een van de en is voor niet met zijn op dat je te worden wordt" },
  pt: { stem: portuguese, marks: "de da dos das que não uma um para com são é em ao você na as se" },
  sv: { stem: swedish, marks: "och att det som är för på med av inte ett till en har" },
  tr: { stem: turkish, marks: "ve bir bu için ile olarak daha gibi veya değil olan çok" },
};

export type Language = keyof typeof LATIN;
export const LANGUAGES = Object.keys(LATIN) as Language[];

const MARKED = Map.groupBy(
  LANGUAGES.flatMap((language, place) => LATIN[language].marks.split(" ").map((word) => ({ word, place }))),
  ({ word }) => word,
);
const SAMPLE_LENGTH = 1500;

/** Pages often lack a `lang`, or keep their theme's. A wrong guess costs only the endings: whole words match anyway. */
export function languageOf(text: string): Language {
  const votes = LANGUAGES.map(() => 0);
  for (const word of new Set(text.slice(0, SAMPLE_LENGTH).toLowerCase().split(/[ \n]/))) {
    for (const { place } of MARKED.get(word) ?? []) votes[place]++;
  }
  return LANGUAGES[votes.indexOf(Math.max(...votes))];
}

/** A word in another script than Latin has one stemmer, whatever the text around it. */
export function hasOwnScript(word: string): boolean {
  return /[\u0400-\u04ff\u0600-\u06ff]/.test(word);
}

/** `word` is in lower case, with or without its accents. */
export function stemOf(word: string, language: Language): string {
  if (hasOwnScript(word)) return /[\u0400-\u04ff]/.test(word) ? russian(word.replaceAll("ё", "е")) : arabic(word);
  const isOfLanguage = language === "en" ? /^[a-z]+$/.test(word) : /^\p{sc=Latin}+$/u.test(word);
  // The v of a version is no part of its number.
  return isOfLanguage ? LATIN[language].stem(word) : word.replace(/^v(?=\d+\.\d)/, "");
}
