// Reads the literal values in a script, such as a viewer's configuration. Nothing is run, and what is computed is unknown.

const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60?`;
/** A slash begins a regular expression where no value stands before it. */
const PATTERN = String.raw`/(?<=(?:[(,=:[!&|?;{]|\breturn)\s{0,20}/)(?![*/])(?:\\.|\[[^\]\n]{0,100}\]|[^/\n\\[]){1,300}/`;
const COMMENTS = new RegExp(String.raw`(${STRING}|${PATTERN})|//.*|/\*[^]*?(?:\*/|$)`, "g");
const TOKEN = new RegExp(
  String.raw`\s*(${STRING}|${PATTERN}|-?\d[\w.]*(?:(?<=e)[+-]\d+)?|[A-Za-z_$][\w$.]*|\|\||\?\?|\.\.\.|[^]|$)`,
  "y",
);
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", "\n": "" };
const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const MAX_DEPTH = 200;
/** Each costs a search of the script. */
const MAX_VARIABLES = 100;
/** Variables that hold one another can stand for a value without end. */
const MAX_SIZE = 64_000_000;
const MAX_JOINED_LENGTH = 4096;

function unquoted(token: string): string {
  return token.slice(1, -1).replace(ESCAPE, (_, long, unit, byte, character) => {
    return character === undefined
      ? String.fromCodePoint(Number.parseInt(long ?? unit ?? byte, 16))
      : (ESCAPED[character] ?? character);
  });
}

export function jsonIn(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}

export class Script {
  readonly #text: string;
  readonly #variables = new Map<string, { value?: unknown; size: number }>();
  /** The characters that have been read, with those of a variable at each use. */
  #size = 0;
  #at = 0;
  #token = "";
  #depth = 0;

  /** `url` is that of the page, which a script knows as `location`. */
  constructor(source: string, url: string) {
    const { origin, protocol, host, pathname } = new URL(url);
    this.#text = source.replace(COMMENTS, (_, kept = " ") => kept);
    this.#variables.set("location", { value: { origin, protocol, host, pathname }, size: url.length });
  }

  /** The value that follows the first match. */
  after(pattern: RegExp): unknown {
    return this.#from(pattern, () => this.#expression());
  }

  /** The arguments of the first call that matches, up to its opening bracket. */
  argumentsOf(pattern: RegExp): unknown[] {
    return this.#from(pattern, () => this.#list(")")) ?? [];
  }

  /** What is first assigned to a name such as `options.url`. */
  variable(path: string): unknown {
    const [name, ...keys] = path.replace(/^(?:window|document)\./, "").split(".");
    let variable = this.#variables.get(name);
    if (variable) this.#size += variable.size;
    else if (this.#variables.size < MAX_VARIABLES) {
      // It is entered first, since it may be defined by itself.
      variable = this.#variables.getOrInsert(name, { size: 0 });
      const before = this.#size;
      variable.value = this.after(new RegExp(`(?<![\\w$])${RegExp.escape(name)}\\s*=(?![=>])`));
      variable.size = this.#size - before;
    }
    if (this.#size > MAX_SIZE) return undefined;
    return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], variable?.value);
  }

  #from<T>(pattern: RegExp, read: () => T): T | undefined {
    const match = pattern.exec(this.#text);
    if (!match) return undefined;
    const before = [this.#at, this.#token] as const;
    this.#at = match.index + match[0].length;
    this.#take();
    const value = read();
    [this.#at, this.#token] = before;
    return value;
  }

  /** Gives the token in hand, and moves on. It is "" at the end. */
  #take(): string {
    const taken = this.#token;
    TOKEN.lastIndex = this.#at;
    this.#token = TOKEN.exec(this.#text)?.[1] ?? "";
    this.#at = this.#token ? TOKEN.lastIndex : this.#text.length;
    this.#size += taken.length;
    return taken;
  }

  #takes(token: string): boolean {
    return this.#token === token && this.#take() !== "";
  }

  #expression(): unknown {
    if (this.#depth === MAX_DEPTH) return undefined;
    this.#depth++;
    let value = this.#operand();
    while (["+", "||", "??"].includes(this.#token)) {
      const [operator, next] = [this.#take(), this.#operand()];
      if (operator !== "+") value ||= next;
      else
        value =
          typeof value === "string" && typeof next === "string" && value.length < MAX_JOINED_LENGTH
            ? value + next
            : undefined;
    }
    this.#depth--;
    return this.#token === "?" ? undefined : value;
  }

  #operand(): unknown {
    if (/^[,;()\]}]?$/.test(this.#token)) return undefined;
    const token = this.#take();
    if (token === "{") return this.#object();
    if (token === "[") return this.#list("]");
    if (token[0] === "`") return this.#filled(unquoted(token));
    if (/^["']/.test(token)) return unquoted(token);
    if (/^-?\d/.test(token)) return Number(token);
    if (CONSTANTS.has(token)) return CONSTANTS.get(token);
    // Minifiers write `true` as `!0`.
    if (token === "!") return /^[01]$/.test(this.#token) ? this.#take() === "0" : undefined;
    if (token === "function" || !/^[\w$]/.test(token)) return undefined;
    return this.#takes("(") ? resultOf(token, this.#list(")")) : this.variable(token);
  }

  #filled(template: string): string {
    let room = MAX_JOINED_LENGTH;
    return template.replace(/\$\{\s*([\w$.]+)\s*\}/g, (whole, name) => {
      const value = this.variable(name);
      if (typeof value !== "string") return whole;
      room -= value.length;
      return room < 0 ? whole : value;
    });
  }

  /** Passes what is left of an item, such as a function's body. Tells whether another item follows. */
  #nextItem(): boolean {
    for (let depth = 0, token = this.#take(); token; token = this.#take()) {
      if (token === "," && depth === 0) return true;
      if (token === "(" || token === "[" || token === "{") depth++;
      else if ((token === ")" || token === "]" || token === "}") && depth-- === 0) break;
    }
    return false;
  }

  #list(end: string): unknown[] {
    const items: unknown[] = [];
    do if (this.#token !== end) items.push(this.#expression());
    while (this.#nextItem());
    return items;
  }

  #object(): Record<string, unknown> {
    const object: Record<string, unknown> = Object.create(null);
    do {
      if (this.#takes("...")) Object.assign(object, objectsIn([this.#expression()])[0]);
      if (!/^["'\w$]/.test(this.#token)) continue;
      const token = this.#take();
      const key = /^["']/.test(token) ? unquoted(token) : token;
      object[key] = this.#takes(":") ? this.#expression() : this.#token === "(" ? undefined : this.variable(key);
    } while (this.#nextItem());
    return object;
  }
}

export function objectsIn(values: unknown[]): Record<string, unknown>[] {
  return values.filter((value): value is Record<string, unknown> => typeof value === "object" && value !== null);
}

/** Of the few functions that configurations pass through. */
function resultOf(name: string, values: unknown[]): unknown {
  if (name === "JSON.parse") return jsonIn(values[0]);
  if (name === "Object.assign") return Object.assign({}, ...objectsIn(values));
  return /url$/i.test(name) && values.length === 1 ? values[0] : undefined;
}
