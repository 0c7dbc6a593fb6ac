// Marks the parts of a warning or an error that each frontend words in its own way. A message stays a string, so that
// it can be joined with others, sent from a worker and stored as JSON. The marks are replaced as it leaves a call. The
// store holds marked warnings, so do not rename a kind of part.

/** The flags of the settings that messages name. */
export type Setting =
  | "allow-host"
  | "allow-private"
  | "browser"
  | "header"
  | "ignore-robots-txt"
  | "no-browser-sandbox"
  | "proxy-url"
  | "render"
  | "store"
  | "store-limit"
  | "timeout"
  | "user-agent";

/** How a frontend words each kind of part. It gives `undefined` for what its users cannot call. */
export interface Wording {
  option(path: string): string;
  optionOn(path: string): string;
  turnOff(path: string): string;
  setting(flag: Setting, value?: string): string;
  tool(name: string): string | undefined;
  robotsOverride(): string | undefined;
  shrinkOverride(): string;
}

/** The wording of an MCP server with all its tools. It is also used wherever a message becomes data. */
export const PLAIN_WORDING: Wording = {
  option: (path) => path,
  optionOn: (path) => `${path}: true`,
  turnOff: (path) => `turn ${path} off`,
  setting: (flag, value) => (value ? `--${flag} ${value}` : `--${flag}`),
  tool: (name) => name,
  robotsOverride: () => "the fetch prompt",
  shrinkOverride: () => "allow_shrink in track_changes, or --allow-shrink in the shell",
};

// A site cannot forge a mark: each is two lone surrogates, which neither decoding bytes nor cutting text can produce.
const [PART_START, PART_END, ADVICE_START, ADVICE_END] = [0, 1, 2, 3].map((n) =>
  String.fromCharCode(0xdc00, 0xdc00 + n),
);
const PART = new RegExp(`${PART_START}(${Object.keys(PLAIN_WORDING).join("|")}) (\\S*?) (\\S*?)${PART_END}`, "g");
const ADVICE = new RegExp(`( ?)${ADVICE_START}(.*?)${ADVICE_END}`, "gs");

function part(kind: keyof Wording, name = "", value = ""): string {
  return `${PART_START}${kind} ${name} ${value}${PART_END}`;
}

/** A tool's argument, such as `max_pages` or `rules.include`. */
export function option(path: string): string {
  return part("option", path);
}

/** An argument that is a switch, turned on. */
export function optionOn(path: string): string {
  return part("optionOn", path);
}

/** The words that tell a user to turn an argument off, in the middle of a sentence. */
export function turnOff(path: string): string {
  return part("turnOff", path);
}

export function setting(flag: Setting, value?: string): string {
  return part("setting", flag, value);
}

/** A tool's name. Use it inside `advice`, since a server may not offer the tool. */
export function tool(name: string): string {
  return part("tool", name);
}

/** The way for a person to read a page that robots.txt forbids. Use it inside `advice`. */
export function robotsOverride(): string {
  return part("robotsOverride");
}

/** The way to accept that a site has shrunk. */
export function shrinkOverride(): string {
  return part("shrinkOverride");
}

/** A sentence that is left out if it names a tool that is not served. */
export function advice(sentence: string): string {
  return ADVICE_START + sentence + ADVICE_END;
}

/** A message as a user reads it, without any mark. */
export function worded(message: string, wording = PLAIN_WORDING): string {
  if (message.isWellFormed()) return message;
  const word = (kind: string, name: string, value: string): string | undefined =>
    wording[kind as keyof Wording](name as Setting, value);
  const isOffered = (sentence: string): boolean =>
    sentence.matchAll(PART).every(([, kind, name, value]) => word(kind, name, value));
  return message
    .replace(ADVICE, (_, space, sentence) => (isOffered(sentence) ? space + sentence : ""))
    .replace(PART, (_, kind, name, value) => word(kind, name, value) ?? name)
    .toWellFormed();
}
