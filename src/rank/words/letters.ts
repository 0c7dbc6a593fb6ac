/** What a UTF-16 unit is to a word. Scripts written without spaces, or with attached particles, are `Unspaced`. */
export enum LetterKind {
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

export function isUnspaced(text: string): boolean {
  return UNSPACED.test(text);
}

/** Tables that fold case, width and accents a UTF-16 unit at a time. They fill as characters are met. */
export class Letters {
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
