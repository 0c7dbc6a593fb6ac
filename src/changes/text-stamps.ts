// The parts of a line that change without an edit: when the page was updated, ages, and a build's number.

/** A longer line is prose, in which a date or a number is about something else. */
const MAX_STAMP_LINE = 300;
/** Those of the words in `UPDATED` that write their months by name. */
const LANGUAGES = ["en", "en-GB", "de", "de-AT", "fr", "es", "pt", "it", "nl", "sv", "pl", "ru"];

const UPDATED =
  "updated?|modified|edited|revised|reviewed|changed|built|build date|generated|stand|aktualisiert|geändert|(?:letzte )?(?:aktualisierung|änderung)|(?:dernière )?(?:mise? à jour|modification)|(?:última )?(?:actualizaci[oó]n|atualização)|actualizado|atualizado|(?:ultimo )?aggiorna(?:to|mento)|(?:laatst )?bijgewerkt|(?:senast )?uppdaterad|ostatnia aktualizacja|обновлено|последнее обновление|最終更新日?|更新日|(?:最后|上次)更新(?:时间|于)?|최종 수정";
const SUBJECT = "(?:(?:this |the )?(?:page|site|document(?:ation)?|docs|article) (?:was )?|zuletzt )?";
const PUNCTUATION = "[^\\p{L}\\p{N}\\n]{0,8}";
/** In mid-sentence those words may be about anything, so they must begin a phrase or follow "last". */
const INTRODUCTION = `(?:(?:^|[.·•|] )${PUNCTUATION}${SUBJECT}|\\blast[ -])(?:${UPDATED})(?: (?:on|at|am|le|el|em|il|op)\\b| by [^\\d\\n]{1,40}? on\\b)?${PUNCTUATION}`;
const YEAR = "20\\d\\d(?!\\d)";
const DAY = "\\d{1,2}(?:st|nd|rd|th|er|\\.)?";
/** A version such as 4.17.21 is none. */
const NUMERIC_DATE = `${YEAR}[-/.年] ?\\d\\d?[-/.月] ?\\d\\d?日?|\\d\\d?[-/.]\\d\\d?[-/.]${YEAR}|\\d\\d?[-/]\\d\\d?[-/]\\d\\d|[0-3]\\d\\.[01]\\d\\.\\d\\d`;
const CLOCK = "\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|[A-Z]{2,3}T|UTC))?(?: ?[+-]\\d\\d:?\\d\\d)?";
/** After a date. The `date` command prints the year last. */
const TIME = `(?:T|,? (?:at |um |à |\\()?)${CLOCK}(?: ${YEAR})?`;
const INLINE_CODE = /(`[^`]*`)/;

const COUNT = "(?<![\\d.,])\\d{1,3}";
const AGE = new RegExp(
  [
    `\\b(?:about |over |almost |less than )?(?:${COUNT}|an?|one|a few) ?(?:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?|years?|[smhdwy]|mo) ago\\b`,
    "\\b(?:just now|(?:a )?moments? ago|yesterday)\\b",
    `\\bvor (?:${COUNT}|eine[mr]) (?:sekunde|minute|stunde|tag|woche|monat|jahr)\\w*`,
    `\\bil y a (?:${COUNT}|une?) (?:seconde|minute|heure|jour|semaine|mois|an)s?`,
    `\\b(?:hace|há) (?:${COUNT}|un[ao]?|uma?) (?:segundo|minuto|hora|d[ií]a|semana|m[eê]s|a[nñ]o)e?s?`,
    // With a particle it means "before", as in a deadline.
    `${COUNT} ?(?:秒|分钟?|時間|小时|日|天|週間|周|か月|个月|年)前(?!まで|から|より|以)`,
  ].join("|"),
  "gi",
);

/** A number straight after the word for it, and not one that merely shares its line. */
const BUILD_NUMBER =
  /\b((?:build|commit|revision|rev|(?:generated|rendered|built) in)(?: (?:id|number|no))?[^\w\n-]{1,5})v?(?:[\da-f]{7,40}|\d[\w.+-]*)(?:\]\([^)]*\))?/gi;

/** A pattern for the names of all months, or of all weekdays. */
function namesOf(part: "month" | "weekday"): string {
  // These are the firsts of the months, among which is every weekday.
  const dates = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 1));
  const formats = LANGUAGES.flatMap((language) =>
    ["long", "short"].map((length) => new Intl.DateTimeFormat(language, { [part]: length, day: "numeric" })),
  );
  const parts = formats.flatMap((format) => dates.flatMap((date) => format.formatToParts(date)));
  const names = parts.flatMap(({ type, value }) => (type === part && !/\d/.test(value) ? value.replace(".", "") : []));
  return `(?:${[...new Set(names)].join("|")})(?!\\p{L})\\.?`;
}

function compileDateStamp(): RegExp {
  const month = namesOf("month");
  const year = `,?[ -](?:de )?${YEAR}`;
  const dayAndMonth = `${DAY}[ -](?:de |of )?${month}|${month} +${DAY}(?!\\d)`;
  const written = `(?:${dayAndMonth})(?:${year})?|${month}${year}`;
  const date = `(?:${CLOCK},? (?:on )?)?(?:${namesOf("weekday")},? )?(?:${NUMERIC_DATE}|${written}|today)(?:${TIME})?`;
  return new RegExp(`(${INTRODUCTION})${date}`, "giu");
}

/** It is compiled at its first use, since most runs compare no text. */
let dateStamp: RegExp | undefined;

/** Inline code is left as it is, since a date there is an example. */
export function withoutDates(line: string): string {
  dateStamp ??= compileDateStamp();
  const stamps = line.length > MAX_STAMP_LINE ? undefined : dateStamp;
  const masked = (prose: string): string => {
    const ageless = prose.replace(AGE, "#");
    return stamps ? ageless.replace(stamps, "$1#") : ageless;
  };
  return line
    .split(INLINE_CODE)
    .map((part, i) => (i % 2 === 0 ? masked(part) : part))
    .join("");
}

export function withoutBuilds(line: string): string {
  return line.length > MAX_STAMP_LINE ? line : line.replace(BUILD_NUMBER, "$1#");
}

export function buildNumbersIn(line: string): string[] {
  return line.length > MAX_STAMP_LINE ? [] : (line.match(BUILD_NUMBER) ?? []);
}
