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
const DOT = 46;

/**
 * Cuts text into folded words without making strings. Words end at punctuation, at a change of script and at the humps
 * of camelCase. A dotted number (`1.5.2`) is one word, and so is a run of Chinese or Japanese, which is searched inside.
 */
export class WordReader {
  /** The word last read is the first `length` units. The slack takes the longest folded character. */
  readonly units = new Uint16Array(LONGEST_WORD + 32);
  length = 0;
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
      previous = kind;
      if (folded[unit] !== 0) units[length++] = folded[unit];
      else length = this.spell(unit, length);
    }
    this.length = length;
    return at;
  }

  /** Every word of a short text. */
  words(text: string): string[] {
    const words: string[] = [];
    for (let at = 0; at < text.length; ) {
      at = this.read(text, at, text.length);
      if (this.length > 0) words.push(String.fromCharCode(...this.units.subarray(0, this.length)));
    }
    return words;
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
