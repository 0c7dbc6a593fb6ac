// The ISO codes of languages, scripts and countries. All are given in lower case.
import languages from "iso-639-1";
import { iso31661 } from "iso-3166/1.js";
import { iso15924 } from "iso-15924";

export const LANGUAGES: ReadonlySet<string> = new Set(languages.getAllCodes());
export const SCRIPTS: ReadonlySet<string> = new Set(iso15924.map(({ code }) => code.toLowerCase()));
export const COUNTRIES: ReadonlySet<string> = new Set(iso31661.map(({ alpha2 }) => alpha2.toLowerCase()));
