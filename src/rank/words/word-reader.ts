import { LetterKind, Letters } from "./letters.ts";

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
