/** What a UTF-16 unit is to a word. Scripts written without spaces, or with attached particles, are `Unspaced`. */
enum LetterKind {
  Unknown,
  Lower,
  Digit,
  Upper,
  Unspaced,
  Separator,
  Ignored,
}

const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
// Accents, Hebrew and Arabic vowel points, the soft hyphen and joiners.
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u00ad|\u200c|\u200d/g;

// Sites write these letters in slugs either as they are or in plain Latin, so both are read as Latin.
const ROMANISED =
  "ß:ss æ:ae œ:oe ø:o đ:d ð:d ł:l þ:th ı:i ς:σ а:a б:b в:v г:g ґ:g д:d е:e ё:e є:ye ж:zh з:z и:i і:i ї:yi й:y к:k л:l " +
  "м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:h ц:c ч:ch ш:sh щ:shch ъ: ы:y ь: э:e ю:yu я:ya";

let segmenter: Intl.Segmenter | undefined;

export function isUnspaced(text: string): boolean {
  return UNSPACED.test(text);
}

/** Cuts a run of Chinese or Japanese into its words. */
export function wordsOfRun(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

const ESCAPE = /\\(?=[!-/:-@[-`{-~])/g;
/** Ruby is written as a reading in brackets after its characters. */
const READING = /([\u3400-\u9fff])[(（]([\p{L}\p{M} ]{1,24})[)）]/gu;

/** Markdown without what would cut a word: escapes go, as in `us\-east\-2`, and readings move to the end. */
export function withoutMarkup(markdown: string): string {
  let readings = "";
  const text = markdown.includes("\\") ? markdown.replace(ESCAPE, "") : markdown;
  if (!/[\u3400-\u9fff]/.test(text)) return text;
  const joined = text.replace(READING, (_, character, reading) => {
    readings += ` ${reading}`;
    return character;
  });
  return joined + readings;
}

/** Tables that fold case, width and accents a UTF-16 unit at a time. They fill as characters are met. */
class Letters {
  readonly kinds = new Uint8Array(0x10000);
  /** A unit's folded form where that is one unit, else 0: see `spellings`. */
  readonly folded = new Uint16Array(0x10000);
  readonly spellings = new Map<number, string>();
  private readonly romanised = new Map(ROMANISED.split(" ").map((pair) => pair.split(":") as [string, string]));

  learn(unit: number): LetterKind {
    const character = String.fromCharCode(unit);
    const spelling = this.fold(character);
    if (spelling.length === 1) this.folded[unit] = spelling.charCodeAt(0);
    else this.spellings.set(unit, spelling);
    this.kinds[unit] = kindOf(character, spelling);
    return this.kinds[unit];
  }

  private fold(character: string): string {
    const lower = character.toLowerCase();
    const plain = this.romanised.get(lower) ?? lower.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC");
    return plain.toLowerCase().replaceAll(" ", "");
  }
}

function kindOf(character: string, spelling: string): LetterKind {
  if (!/[\p{L}\p{N}\p{M}\u00ad]/u.test(character)) return LetterKind.Separator;
  if (spelling === "") return LetterKind.Ignored;
  if (/^\d$/.test(spelling)) return LetterKind.Digit;
  if (isUnspaced(character) && !/^[a-z]/.test(spelling)) return LetterKind.Unspaced;
  return character === character.toLowerCase() ? LetterKind.Lower : LetterKind.Upper;
}

const LONGEST_WORD = 256;
const [HASH, PLUS, DOT] = [35, 43, 46];

/** Names whose signs are part of them. Each is read as addresses spell it out, and given here with its bare letters. */
export const SIGNED_NAMES: ReadonlyMap<string, string> = new Map([
  ["cpp", "c"],
  ["gpp", "g"],
  ["csharp", "c"],
  ["fsharp", "f"],
  ["dotnet", "net"],
]);
const SIGNED_NAME = /[cCgG]\+\+|[cCfF]#(?![a-z\d])|\.NET|(?<![\w.*])\.[nN]et/y;
const SIGN_NAMES: Record<string, string> = { "+": "p", "#": "sharp", ".": "dot" };

/**
 * Cuts text into folded words without making strings. Words end at punctuation, at a change of script and at the humps
 * of camelCase. A dotted number (`1.5.2`) is one word, and so is a run of Chinese or Japanese, which is searched inside.
 */
export class WordReader {
  /** The word last read is the first `length` units. The slack takes the longest folded character. */
  readonly units = new Uint16Array(LONGEST_WORD + 32);
  length = 0;
  /** Where it begins in the text. */
  start = 0;
  private readonly letters = new Letters();

  /** Reads the next word in `text[from, to)` and returns where it stopped. `length` is 0 if there was none. */
  read(text: string, from: number, to: number): number {
    const { units } = this;
    const { kinds, folded } = this.letters;
    let length = 0;
    let previous = LetterKind.Separator;
    let at = from;
    for (; at < to && length < LONGEST_WORD; at++) {
      const unit = text.charCodeAt(at);
      const kind: LetterKind = kinds[unit] || this.letters.learn(unit);
      if (kind > LetterKind.Digit || previous === LetterKind.Unspaced) {
        if (kind === LetterKind.Ignored) continue;
        if (kind === LetterKind.Separator) {
          if (length === 0) continue;
          if (unit !== DOT || previous !== LetterKind.Digit || this.kindAt(text, at + 1, to) !== LetterKind.Digit)
            break;
        } else if (length > 0 && this.beginsWord(previous, kind, text, at, to)) break;
      }
      if (length === 0) this.start = at;
      previous = kind;
      if (folded[unit] !== 0) units[length++] = folded[unit];
      else length = this.spell(unit, length);
    }
    this.length = length;
    const after = length === 1 && at < to ? text.charCodeAt(at) : 0;
    if (after === PLUS || after === HASH) return this.readSignedName(text, this.start) ?? at;
    const followsDot = length === 3 && this.start > from && text.charCodeAt(this.start - 1) === DOT;
    return (followsDot ? this.readSignedName(text, this.start - 1) : undefined) ?? at;
  }

  private readSignedName(text: string, start: number): number | undefined {
    SIGNED_NAME.lastIndex = start;
    const [name] = SIGNED_NAME.exec(text) ?? [];
    if (!name) return undefined;
    const spelling = name.toLowerCase().replace(/[+#.]/g, (sign) => SIGN_NAMES[sign]);
    for (let i = 0; i < spelling.length; i++) this.units[i] = spelling.charCodeAt(i);
    [this.start, this.length] = [start, spelling.length];
    return start + name.length;
  }

  /** Every word of a short text, as written and folded. */
  cut(text: string): { written: string; text: string }[] {
    const words = [];
    for (let at = 0; at < text.length; ) {
      at = this.read(text, at, text.length);
      const folded = String.fromCharCode(...this.units.subarray(0, this.length));
      if (folded) words.push({ written: text.slice(this.start, at), text: folded });
    }
    return words;
  }

  words(text: string): string[] {
    return this.cut(text).map((word) => word.text);
  }

  private beginsWord(previous: LetterKind, kind: LetterKind, text: string, at: number, to: number): boolean {
    if (kind === LetterKind.Unspaced || previous === LetterKind.Unspaced) return kind !== previous;
    if (previous === LetterKind.Lower) return true;
    // The S of HTTPServer, but not the I of APIs.
    return (
      this.kindAt(text, at + 1, to) === LetterKind.Lower &&
      (text[at + 1] !== "s" || this.kindAt(text, at + 2, to) === LetterKind.Lower)
    );
  }

  private kindAt(text: string, at: number, to: number): LetterKind {
    if (at >= to) return LetterKind.Separator;
    const unit = text.charCodeAt(at);
    return this.letters.kinds[unit] || this.letters.learn(unit);
  }

  private spell(unit: number, from: number): number {
    const spelling = this.letters.spellings.get(unit) as string;
    for (let i = 0; i < spelling.length; i++) this.units[from + i] = spelling.charCodeAt(i);
    return from + spelling.length;
  }
}
